// Decides what a line of the user's is, and hands it to whatever runs that.
import { resolve } from "node:path";
import { Failure } from "../core/failure.ts";
import type { SlashCommand, Turn } from "../core/feature.ts";
import { MENTION } from "../core/mentions.ts";
import { findNearest } from "../core/nearest.ts";
import type { Image } from "../core/tool.ts";
import { type Attachment, attachAll, attachFiles } from "../runtime/attach.ts";
import { parseToolLine } from "../runtime/tool-line.ts";
import { m } from "./messages.ts";
import type { ProjectSession } from "./session.ts";
import { executePrompt } from "./work/execute.ts";

/** What the user typed. `words` are further shell arguments of `kcode run`. */
export interface InputLine {
  text: string;
  words?: readonly string[];
  images?: readonly Image[];
  /** They go with the first prompt that the line leads to. */
  attachments?: readonly Attachment[];
}

export const getWholeText = ({ text, words = [] }: InputLine): string => [text, ...words].join(" ");

interface TypedSlashCommand {
  name: string;
  args: string;
  /** Under `kcode run`, the same arguments as the shell split them. */
  split: { typed: string; words: readonly string[] } | undefined;
}

/** "/model glm" gives the name "model" and the args "glm". After a space, as in " /usr/bin is empty", it is no command. */
export function parseSlashCommand({ text, words }: InputLine): TypedSlashCommand | undefined {
  const [, name, rest = ""] = text.match(/^\/(\S+)(.*)$/s) ?? [];
  if (!name) return undefined;

  const typed = rest.trim();
  const args = getWholeText({ text: typed, words }).trim();
  return { name, args, split: words?.length ? { typed, words } : undefined };
}

/** "kd_check path=src" is a call. "kd_check 怎么用" has a word that is no argument, and is a question for the model. */
function parseTypedToolCall(text: string) {
  const call = parseToolLine(text.trim());
  return call?.bare.length === 0 ? call : undefined;
}

/** Whether the line is meant for the model, and is no command, shell line or typed tool call. */
export function isPrompt(line: InputLine): boolean {
  const text = getWholeText(line);
  return !parseSlashCommand(line) && !text.startsWith("!") && !parseTypedToolCall(text);
}

/** The commands that are part of kcode. They come before the user's own, so that nothing can replace one. */
export const listControlCommands = (builtIn: readonly SlashCommand[], { registry }: ProjectSession): SlashCommand[] => [
  ...registry.features.flatMap((feature) => feature.commands ?? []),
  ...builtIn,
];

export async function listAllCommands(
  builtIn: readonly SlashCommand[],
  session: ProjectSession,
): Promise<SlashCommand[]> {
  const control = listControlCommands(builtIn, session);
  const more = await session.registry.gather((feature) => feature.moreCommands?.list());
  return [...control, ...more.filter(({ name }) => !control.some((command) => command.name === name))];
}

export const createTurn = (session: ProjectSession, name: string, signal: AbortSignal): Turn => ({
  signal,
  report: (message, data = {}) => session.emit({ type: "command", name, data, message }),
  execute: (prompt) => executePrompt(session, prompt, signal),
  remember: (text) => session.log.add({ type: "note", text }),
});

/** Runs one line: a slash command, a typed tool call or a prompt. */
export async function dispatchLine(
  line: InputLine,
  builtIn: readonly SlashCommand[],
  session: ProjectSession,
  signal: AbortSignal,
) {
  const text = getWholeText(line);
  if (!text.trim() && !line.images?.length) throw new Failure("invalid_call", m.emptyInput);

  const slash = parseSlashCommand(line);
  const toolCall = parseTypedToolCall(text);
  const turn = createTurnForLine(line, session, slash?.name ?? toolCall?.name ?? "input", signal);
  const { features, callTool } = session.registry;
  for (const feature of features) feature.onInput?.(text);

  if (slash) {
    const command = await findCommand(slash.name, builtIn, session);
    return command.run(slash.args, turn, slash.split);
  }
  if (toolCall) return runTypedToolCall(toolCall, turn, session);

  // The last features are asked first: "@check" is for the supervisor, even while the workflow waits for an answer.
  for (const feature of features.toReversed()) {
    if (await feature.takePrompt?.(text, turn)) return;
  }

  const mentioned = [...text.matchAll(MENTION)].map(({ groups }) => groups?.quoted ?? groups?.bare ?? "");
  const host = { project: session.project, callTool };
  await turn.execute(await attachFiles(host, { text, images: line.images }, mentioned, signal));
}

/** A turn that has the line's pictures, and sends its attachments with the first prompt that it executes. */
function createTurnForLine(line: InputLine, session: ProjectSession, name: string, signal: AbortSignal): Turn {
  const { project, registry } = session;
  let unsent = [...(line.attachments ?? [])];

  return {
    ...createTurn(session, name, signal),
    images: line.images,
    dropAttachment(dropped) {
      unsent = unsent.filter(({ path }) => !path || resolve(project.dir, path) !== dropped);
    },
    async execute(prompt) {
      if (unsent.length === 0) return executePrompt(session, prompt, signal);
      const withAttachments = await attachAll(
        { project, callTool: registry.callTool },
        prompt,
        unsent.splice(0),
        signal,
      );
      return executePrompt(session, withAttachments, signal);
    },
  };
}

/** What users of OpenCode, Claude Code and Pi type by habit, and what does that here. */
const OTHER_AGENTS_COMMANDS = new Map([
  ["new", ["clear"]],
  ["reset", ["clear"]],
  ["connect", ["model setup"]],
  ["login", ["model setup"]],
  ["summarize", ["compact"]],
  ["continue", ["resume", "retry"]],
  ["cost", ["usage"]],
  ["rewind", ["undo"]],
  ["plan", ["agent plan", "kd"]],
  ["q", ["quit"]],
]);

async function findCommand(
  name: string,
  builtIn: readonly SlashCommand[],
  session: ProjectSession,
): Promise<SlashCommand> {
  const control = listControlCommands(builtIn, session);
  let found = control.find((command) => command.name === name);
  for (const feature of session.registry.features) found ??= await feature.moreCommands?.find(name);
  if (found) return found;

  const known = (await listAllCommands(builtIn, session)).map((command) => command.name);
  const near = OTHER_AGENTS_COMMANDS.get(name) ?? findNearest(name, known);
  throw new Failure("unknown_command", m.unknownCommand(name, near));
}

async function runTypedToolCall(
  { name, args }: { name: string; args: object },
  turn: Turn,
  { registry }: ProjectSession,
) {
  const outcome = await registry.callTool(name, args, { origin: "user", signal: turn.signal });
  turn.signal.throwIfAborted();
  if (outcome.reason) throw new Failure(outcome.reason, outcome.summary ?? outcome.text);
  turn.report(outcome.text, outcome.data);
  if (outcome.failed) throw new Failure("not_passed", outcome.summary);
}
