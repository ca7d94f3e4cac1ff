// What a tool is. To add one, copy src/tools/search/find-tool.ts, and add a line to the list in src/tools/list.ts.
//
// A call takes one path (src/runtime/toolbox.ts): its arguments are checked against `parameters`, the guards judge what
// `needs` returns, `run` does the work, and secrets are masked in the result.
import type { Phrase } from "./language.ts";
import type { Evidence } from "./profile.ts";
import type { Reason } from "./reasons.ts";
import type { Schema } from "./schema.ts";

/**
 * The most that a tool can do: `read` changes nothing, `write` changes files, and `execute` runs programs.
 * The `read` calls of one reply run at the same time, and the others one after another.
 */
export type Effect = "read" | "write" | "execute";

/** A tool is declared once. The model, `kcode tool`, `kcode mcp`, `/tools` and the reference docs all come from this. */
export interface Tool<Args = unknown> {
  /** The name by which the model calls it, such as "find". Users can call it too if the name begins with `kd_`. */
  name: string;
  /** Tells the model what it does, in English. Keep it short, since it is sent with every request. */
  description: string;
  /** Its arguments, built with `obj`, `str`, `opt` and the rest of schema.ts. `run` gets only arguments that fit. */
  parameters: Schema<Args>;
  effect: Effect;
  /**
   * A few words on what it is for, such as "read a URL". Set this for a new tool, unless nearly every task uses it.
   * Requests then hold only these words until the model asks for the description and the parameters. It can call the
   * tool at any time.
   */
  onDemand?: string;
  /** Set this for a tool that talks to the user, so that no sub-agent gets it. */
  mainAgentOnly?: boolean;
  /** The MCP server that it comes from, if any. */
  server?: string;
  /**
   * Mends arguments that are slightly wrong, such as a misspelt path, before the guards see the call. The note tells
   * the model what was mended. It returns undefined where there is nothing to mend.
   */
  correct?(args: Args): { args: Args; note: Phrase } | undefined;
  /**
   * Lists what a call would touch, such as `[{ kind: "read", path }]`. The rules about paths and commands, the
   * settings' and an agent's alike, and the questions to the user go by this list alone. So every path, command or
   * address that comes from the arguments must be in it. A tool that goes through a folder must itself leave out the
   * files that may not be read, as `admits` of `resolveSearchScope` (src/tools/search/scope.ts) tells them.
   */
  needs?(args: Args, caller: Caller): Need[];
  /** A few words for the call's line on screen, such as the path or the command. */
  subject?(args: Args): string;
  /** Does the work, once every guard has agreed. For bad input it throws a `Failure`, whose text the caller gets. */
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}

/** Returns the tool as it is. It exists so that the type of the arguments is inferred from `parameters`. */
export const defineTool = <Args>(tool: Tool<Args>): Tool<Args> => tool;

/** One thing that a call would touch. A path is as the caller spelt it, and the guards resolve it against the project. */
export type Need =
  | { kind: "read"; path: string }
  /** `preview` gives the diff that the user is shown, or throws where the write cannot be made. */
  | { kind: "write"; path: string; preview(): Promise<string> }
  | CommandNeed
  | { kind: "web"; url: string }
  /** A tool whose effects kcode cannot see: an MCP server's, or a library user's. */
  | { kind: "external"; tool: string };

/** Whether a need changes no file and runs no program. */
export const onlyLooks = ({ kind }: Need): boolean => kind === "read" || kind === "web";

export interface CommandNeed {
  /** A `shell` command may be proved read-only. A `build` runs the project's own code, so it never is. */
  kind: "shell" | "build";
  command: string;
  /** The call asks to run outside the sandbox. */
  outside?: boolean;
}

/** The terms on which the permission guard lets a command, a build or a download go ahead. The tool must keep to them. */
export interface Clearance {
  /** The command, written out again from the words that the guard checked. Where this is set, run it instead. */
  script?: string;
  /** The command was proved only to read. */
  readOnly?: boolean;
  /** The command must run in the sandbox. */
  sandboxed?: boolean;
  /** The user typed this web address, so it may be a private one. */
  typedAddress?: boolean;
  /** Asks the user about a host that a sandboxed build wants to reach. */
  approveHost?(host: string, port: number): Promise<boolean>;
}

/** Who makes a call, and in what circumstances. */
export interface Caller {
  /** `user` typed this very call. `kcode` makes it for a feature: the goal command, a template's file or shell span. */
  origin: "model" | "user" | "kcode";
  /** Aborts when the user cancels. Pass it on to whatever takes time. */
  signal: AbortSignal;
  /** The sub-agent that calls. It is absent for the main agent. */
  agent?: string;
  /** The same for all calls in one reply of the model, which wrote them before it saw the result of any. */
  replyId?: string;
  /** How many bytes of the result fit the model's window. A tool that has pages should end one within this. */
  maxResultBytes?: number;
  /** The user has already said yes to exactly this call, as they do to a plan's files and command. */
  approved?: boolean;
  /** Extra variables for a command. Text that is passed this way is data, and never becomes part of the command. */
  env?: Record<string, string>;
  /** The command is a check, so a failure anywhere in a pipeline fails it. */
  pipefail?: boolean;
}

/** What `run` gets besides its arguments. */
export interface ToolContext extends Caller {
  clearance?: Clearance;
  /** Tells the user what a slow call is doing. */
  progress(text: Phrase): void;
  /** Shows whole lines that a running command has printed. They must be masked already. */
  output(text: string): void;
}

export interface Image {
  /** The image's bytes, in base64. */
  data: string;
  mimeType: string;
}

/** What `run` returns. Most tools need only `text` and `summary`. A `Phrase` is a string, or a `say(zh, en)` pair. */
export interface ToolResult {
  /** The whole result. The model gets the English, and a person who called the tool gets their own language. */
  text: Phrase;
  /** One line for the screen, such as "3 files". */
  summary?: Phrase;
  /** A unified diff of what the call changed, for the screen. */
  diff?: string;
  /** Images for the model to see. */
  images?: Image[];
  /** The result for programs. `--json` prints it. */
  data?: object;
  /** The tool worked, and its answer is no: a command's non-zero exit, findings that are errors, nothing found. */
  failed?: boolean;
  /** A command's exit code. */
  exitCode?: number;
  /** Files that the call wrote, relative to the project, with forward slashes. */
  changed?: string[];
  /**
   * Set this to a key, such as a skill's name, to keep the result when the conversation is compacted into a summary.
   * A later result with the same key replaces it.
   */
  lasting?: string;
  /** Set where an interrupted call cannot say what became of its work. */
  unsettled?: "write_result_unknown" | "cleanup_incomplete";
  /** What the call has shown, for the gates of a run. */
  evidence?: Evidence;
}

// The types below are for the runtime and for guards. A tool does not use them.

/** How a call ended: the tool's result, or what stands in for it where the call was denied or threw. */
export interface ToolOutcome extends ToolResult {
  state: "done" | "denied" | "failed" | "cancelled";
  reason?: Reason;
  /** The tool's effect and the call's subject, masked. It is absent where there is no tool of that name. */
  call?: { effect: Effect; subject?: string };
}

/** A call on its way through the guards. */
export interface ToolCall extends Caller {
  /** The id that the call's events have. */
  id?: string;
  tool: Tool;
  /** The arguments, already checked against the tool's schema. */
  args: unknown;
  needs: readonly Need[];
  /**
   * What a permission rule or a hook has said. With `allow` the user is not asked, and with `ask` they are, whatever
   * else allows the call. Neither opens a gate of the workflow.
   */
  ruling?: { action: "allow" | "ask"; reason?: Phrase };
  /** Set by the permission guard. */
  clearance?: Clearance;
}

/** Wraps a call as middleware wraps a request. It agrees by calling `next`, and denies by throwing a `Failure`. */
export type Guard = (call: ToolCall, next: (call: ToolCall) => Promise<ToolResult>) => Promise<ToolResult>;
