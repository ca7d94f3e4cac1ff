// Prompt commands as slash commands: listing, running and previewing them.
import { Failure } from "../core/failure.ts";
import type { SlashCommand, Turn } from "../core/feature.ts";
import { mapPhrase } from "../core/language.ts";
import { findNearest } from "../core/nearest.ts";
import { shortenToLine } from "../core/shorten.ts";
import { createExecutionAgent } from "./agents/agent.ts";
import { requireAgent } from "./agents/load.ts";
import { describeUsage, type PromptCommand, summariseCommand } from "./command.ts";
import type { CommandsContext } from "./context.ts";
import { m } from "./messages.ts";
import { buildCommandPrompt } from "./prompt.ts";
import { findCommand, findPromptServer, listCommands } from "./registry.ts";
import { type CommandArguments, parseArguments, skipArguments } from "./template/arguments.ts";

/** Arguments that a shell has already split, as in `kcode run /fix "two words"`. */
type SplitArguments = Parameters<SlashCommand["run"]>[2];

export async function listSlashCommands(context: CommandsContext): Promise<SlashCommand[]> {
  for (const server of context.setup.servers) server.passOver();
  return (await listCommands(context.setup)).map((command) => ({
    ...createSlashCommand(context, command.name, async () => command),
    hint: shortenToLine(describeUsage(command), 100) || undefined,
    description: mapPhrase(summariseCommand(command), (text) => shortenToLine(text, 160)),
  }));
}

export async function findSlashCommand(context: CommandsContext, name: string): Promise<SlashCommand | undefined> {
  // A server is waited for only while the command runs, where the user can cancel.
  if (findPromptServer(context.setup, name))
    return createSlashCommand(context, name, (signal) => requireCommand(context, name, signal));
  const command = await findCommand(context.setup, name);
  return command && createSlashCommand(context, name, async () => command);
}

/** `/preview NAME ARGUMENTS`. */
export async function previewCommand(
  context: CommandsContext,
  typed: string,
  turn: Turn,
  split: SplitArguments,
): Promise<void> {
  const all = readArguments(typed, split);
  const name = all.words[0]?.value.replace(/^\//, "");
  if (!name) throw new Failure("invalid_call", m.previewUsage);
  const command = await requireCommand(context, name, turn.signal);
  const { prompt } = await preparePrompt(context, command, skipArguments(all, 1), turn.signal);
  const { text, images = [] } = prompt;
  const { agent, model, subtask } = command;
  turn.report(text, { name: command.name, prompt: text, images: images.length, agent, model: model?.name, subtask });
}

const createSlashCommand = (
  context: CommandsContext,
  name: string,
  find: (signal: AbortSignal) => Promise<PromptCommand>,
): SlashCommand => ({
  name,
  description: "",
  run: async (typed, turn, split) => runCommand(context, await find(turn.signal), readArguments(typed, split), turn),
});

const readArguments = (typed: string, split: SplitArguments) => parseArguments(split?.typed ?? typed, split?.words);

async function requireCommand({ setup }: CommandsContext, name: string, signal: AbortSignal): Promise<PromptCommand> {
  const command = await findCommand(setup, name, signal);
  if (command) return command;
  const names = (await listCommands(setup)).map((other) => other.name);
  throw new Failure("unknown_command", m.unknownCommand(name, findNearest(name, names)));
}

async function preparePrompt(
  { host, setup, agent: chosen }: CommandsContext,
  command: PromptCommand,
  args: CommandArguments,
  signal: AbortSignal,
) {
  const definition = requireAgent(await setup.agents(), command.agent ?? chosen);
  const readOnly = definition.readOnly || ("template" in command && command.readOnly);
  const agent = await createExecutionAgent({ ...definition, readOnly, model: command.model ?? definition.model }, host);
  const prompt = { ...(await buildCommandPrompt(command, args, host, signal, agent)), agent };
  return { prompt, subtask: command.subtask ?? definition.mode === "subagent" };
}

async function runCommand(
  context: CommandsContext,
  command: PromptCommand,
  args: CommandArguments,
  turn: Turn,
): Promise<void> {
  const { host } = context;
  const { prompt, subtask } = await preparePrompt(context, command, args, turn.signal);
  if (!subtask) {
    await turn.execute(prompt);
    return;
  }

  const answer = await host.delegate(prompt, turn.signal);
  host.emit({ type: "text", text: answer });
  turn.remember(`The user ran ${`/${command.name} ${args.text}`.trim()} as a subtask. Its answer:\n\n${answer}`);
}
