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

/** A line that starts with a space is never a command, so that a prompt can start with a path. */
export function parseSlashCommand({ text, words }: InputLine) {
  const [, name, rest = ""] = text.match(/^\/(\S+)(.*)$/s) ?? [];
  if (!name) return undefined;
  const typed = rest.trim();
  return {
    name,
    args: getWholeText({ text: typed, words }).trim(),
    split: words?.length ? { typed, words } : undefined,
  };
}

/** Whether the line is meant for the model, and is no command, shell line or typed tool call. */
export function isPrompt(line: InputLine): boolean {
  const text = getWholeText(line);
  return !parseSlashCommand(line) && !text.startsWith("!") && parseToolLine(text.trim())?.bare.length !== 0;
}

/** Control commands come first, so that nothing can replace one. */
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
  const slash = parseSlashCommand(line);
  const typed = parseToolLine(text.trim());
  const host = { project: session.project, callTool: session.registry.callTool };
  let unsent = [...(line.attachments ?? [])];
  const turn: Turn = {
    ...createTurn(session, slash?.name ?? typed?.name ?? "input", signal),
    images: line.images,
    dropAttachment(dropped) {
      unsent = unsent.filter(({ path }) => !path || resolve(session.project.dir, path) !== dropped);
    },
  };
  if (unsent.length > 0) {
    turn.execute = async (prompt) =>
      executePrompt(session, await attachAll(host, prompt, unsent.splice(0), signal), signal);
  }
  if (!text.trim() && !line.images?.length) throw new Failure("invalid_call", m.emptyInput);
  const { features } = session.registry;
  for (const feature of features) feature.onInput?.(text);
  if (slash) return (await findCommand(slash.name, builtIn, session)).run(slash.args, turn, slash.split);
  // "kd_check 怎么用" is a question about a tool, not a call.
  if (typed?.bare.length === 0) return runTypedToolCall(typed, turn, session);
  // Inner features first: "@check" is for the supervisor, even while the workflow waits for an answer.
  for (const feature of features.toReversed()) if (await feature.takePrompt?.(text, turn)) return;
  const paths = [...text.matchAll(MENTION)].map(({ groups }) => groups?.quoted ?? groups?.bare ?? "");
  await turn.execute(await attachFiles(host, { text, images: line.images }, paths, signal));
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
