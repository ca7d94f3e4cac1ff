import type { Allowance, Ask } from "./ask.ts";
import type { Emit, Observer } from "./events.ts";
import type { Failure } from "./failure.ts";
import type { FeatureLog, Todo } from "./feature-log.ts";
import type { Phrase } from "./language.ts";
import type { Project } from "./project.ts";
import type { Settings } from "./settings/schema.ts";
import type { Caller, Guard, Image, Tool, ToolOutcome } from "./tool.ts";

/**
 * A part of kcode that plugs into the model loop, such as the file tools or the workflow. Every member is optional.
 * A feature is made in app/features.ts, and lives until the user leaves the project.
 */
export interface Feature {
  /** For `model`, the tools that are worth offering now. For `anyone`, all that can be called. */
  tools?(audience: "model" | "anyone"): readonly Tool[] | Promise<readonly Tool[]>;
  /** Runs before an execution's or a sub-agent's first request. Unlike `tools`, it may wait. */
  prepare?(signal: AbortSignal): Promise<void>;
  guards?: readonly Guard[];
  /** Runs before all other guards, an agent's too, so that they judge whatever it makes of a call. */
  outermostGuard?: Guard;
  commands?: readonly SlashCommand[];
  /** Commands that are slow to find. Asked only for listing, or for a name that no built-in command has. */
  moreCommands?: { list(): Promise<SlashCommand[]>; find(name: string): Promise<SlashCommand | undefined> };
  /** Sees each line that the user typed, commands too, just before it runs. */
  onInput?(line: string): void;
  /** Sees what the user says to an execution that is already running. */
  onSteer?(text: string): void;
  /** Runs before `onSteer`. It keeps the words from the model by throwing a Failure. */
  checkSteer?(text: string): Promise<void>;
  /** Is offered each line that is no command, before the model. True means that the feature has dealt with it. */
  takePrompt?(line: string, turn: Turn): Promise<boolean>;
  /** Part of the system prompt. It should not change within a conversation. */
  instructions?(): Promise<string | undefined>;
  /** The files that it has given to the model as instructions, for /context. */
  listInstructionFiles?(): string[];
  /** The agent that the user chose, for prompts that name none. */
  agent?(): Promise<Agent | undefined>;
  notes?(): Promise<readonly Note[]>;
  afterStep?: StepHook;
  /** Gives a hook for the steps of one sub-agent. */
  watchSubagent?(): Promise<StepHook>;
  observer?: Observer;
  /** What a person should know as the conversation opens, such as an unfinished run. */
  welcome?(): Promise<Phrase | undefined>;
  /** A few words for the status line, such as the run's phase. It must be cheap. */
  badge?(): Phrase | undefined;
  /** The phases of the work that the feature leads, for a view that draws them. It must be cheap. */
  phases?(): readonly Todo[];
  /** Model calls that the feature makes by itself, for /usage. */
  usage?(): { name: string; message: Phrase; data: object } | undefined;
  /** A conversation was deleted, expired, or ended without being kept. Whatever was stored for it must go too. */
  onConversationErased?(id: string): Promise<void>;
  close?(): Promise<void>;
}

/**
 * Text for the model, asked for before every request. It is appended unless the history's last note with this key
 * says the same, so a feature just states what holds now, and it survives compaction and failed executions.
 */
export interface Note {
  key: string;
  text: string;
}

/** One reply of the model, with the tool calls that it made. With no calls, the model has stopped. */
export interface ModelStep {
  text: string;
  calls: readonly { name: string; args: unknown; outcome: ToolOutcome }[];
}

/** What happens after a step: `continue` adds text and makes another request, and `end` stops in success. */
export type StepDecision =
  { action: "continue"; text: string } | { action: "end" } | { action: "fail"; failure: Failure };

/** Runs after each step of an agent. With no decision, the model goes on or stops as it would have. */
export type StepHook = (step: ModelStep, signal: AbortSignal) => Promise<StepDecision | undefined>;

/** Who the model is for one execution. An agent can only narrow what is permitted. */
export interface Agent {
  name: string;
  instructions?: string;
  model?: string;
  maxModelCalls?: number;
  /** A tool that this refuses is neither offered nor callable. */
  permits?(tool: Tool): boolean;
  /** Runs before the other guards. */
  guard?: Guard;
}

export interface Prompt {
  text: string;
  images?: readonly Image[];
  agent?: Agent;
}

/** What a command or a feature can do while it handles one line of the user's. To fail, it throws a Failure. */
export interface Turn {
  signal: AbortSignal;
  /** Pictures that the user attached to the line. */
  images?: readonly Image[];
  /** Keeps an attached file out of the prompt, where the command has read it by itself. The path is absolute. */
  dropAttachment?(path: string): void;
  /** Shows the result: `message` to people, `data` to scripts. */
  report(message: Phrase, data?: unknown): void;
  /** Lets the model work in the conversation, and gives its last answer. */
  execute(prompt: Prompt): Promise<string>;
  /** Adds text to the history with no request, so that the model sees it next time. */
  remember(text: string): void;
}

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  hint?: string;
  description: Phrase;
  /** Words that may follow the name, for completion. */
  subcommands?: readonly string[];
  /** While an execution runs: answer at once (it must only read), wait in the queue, or by default refuse. */
  whileBusy?(args: string): "now" | "queue" | "refuse";
  /** `args` is the raw text after the name. Under `kcode run`, `split` gives it again as the shell split it. */
  run(args: string, turn: Turn, split?: { typed: string; words: readonly string[] }): Promise<void>;
}

/** A question that the model answers by calling the one tool that it is offered. */
export interface Consultation {
  instructions: string;
  question: string;
  tool: Pick<Tool, "name" | "description" | "parameters">;
}

/** A file's text as the user's editor has it, saved or not. Undefined where the editor cannot say. */
export type ReadBuffer = (path: string, signal: AbortSignal) => Promise<string | undefined>;

/** What the app gives a feature when it makes it: the project, and ways to reach the user, the tools and the model. */
export interface Host {
  project: Project;
  emit: Emit;
  /** Absent where there is nobody to ask. */
  ask: Ask | undefined;
  allowed: ReadonlySet<Allowance>;
  /** Present where the user works in an editor that offers its buffers. */
  readBuffer?: ReadBuffer;
  /** The model in use, which /model may have changed, and the environment that its key is in. */
  model(): { choice: Settings; env: NodeJS.ProcessEnv };
  /** The log of the open conversation. */
  conversation(): FeatureLog;
  /** Calls a tool through the guards. It never throws: see the outcome's state. */
  callTool(name: string, args: unknown, caller: Caller, agent?: Agent): Promise<ToolOutcome>;
  /** Makes one request with none of the conversation, which counts in /usage. Gives the arguments of the tool's call. */
  consult(consultation: Consultation, signal: AbortSignal): Promise<unknown>;
  /** Runs a sub-agent with a fresh context in a child process, and gives its last answer. */
  delegate(prompt: Prompt & { agent: Agent }, signal: AbortSignal): Promise<string>;
}
