import type { Host } from "../core/feature.ts";
import type { Phrase } from "../core/language.ts";
import { shortenToLine } from "../core/shorten.ts";
import type { ServerPrompt } from "../mcp/prompts.ts";
import type { CommandArguments } from "./template/arguments.ts";
import { listPlaceholders } from "./template/placeholders.ts";

/** A model that a command or an agent asks for. */
export interface WantedModel {
  name: string;
  /** The project's file that says so; absent where the user's own does. */
  setBy?: string;
}

/** What any source says about a command. */
export interface CommandProperties {
  name: string;
  /** `builtin`, `mcp:<server>` or a file's path. */
  source: string;
  description?: Phrase;
  agent?: string;
  model?: WantedModel;
  subtask?: boolean;
  hints?: string[];
  /** The template is from the user's home, not from a project. */
  usersOwn?: boolean;
  /** The author's own words for the arguments, as in `[issue] [priority]`. */
  argumentHint?: string;
}

export interface LocalCommand extends CommandProperties {
  template: string;
  /** Whichever agent runs it can change nothing. */
  readOnly?: boolean;
  /** Material that kcode collects for a built-in command, added after the prompt. */
  gather?(args: CommandArguments, host: Host, signal: AbortSignal): Promise<string>;
}

export interface ServerCommand extends CommandProperties {
  prompt: ServerPrompt;
}

export type PromptCommand = LocalCommand | ServerCommand;

/** Claude Code's way to name the project's folder in a command or a skill. */
export const PROJECT_DIR = /\$\{CLAUDE_PROJECT_DIR\}/g;

/** Claude Code writes `inherit` for the model in use. */
export const toWantedModel = (name: string | undefined, setBy: string | undefined): WantedModel | undefined =>
  name && name !== "inherit" ? { name, setBy } : undefined;

/** The placeholders that a command takes, such as `["$1", "$ARGUMENTS"]`. */
export function listHints(command: PromptCommand): string[] {
  if (command.hints) return command.hints;
  if ("prompt" in command) return command.prompt.parameters.map((_, index) => `$${index + 1}`);
  return listPlaceholders(command.template);
}

export const describeUsage = (command: PromptCommand): string => command.argumentHint ?? listHints(command).join(" ");

/** A command with no description goes by its first line, without a heading's `#`. */
export function summariseCommand(command: PromptCommand): Phrase {
  if (command.description !== undefined) return command.description;
  const firstLine = "template" in command ? command.template.match(/[^\s#].*/)?.[0] : undefined;
  return shortenToLine(firstLine ?? "", 80);
}
