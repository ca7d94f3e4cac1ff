import type { Language, Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { ProjectFolders } from "../core/project-folders.ts";
import type { Reason } from "../core/reasons.ts";

export interface Option {
  /** The word that stands for its value in the help. With none, the option is a switch. */
  value?: string;
  short?: string;
  help: Phrase;
}

export type SubcommandOptions = Record<string, Option>;

export type OptionValues<Declared extends SubcommandOptions> = {
  [Name in keyof Declared]?: Declared[Name] extends { value: string } ? string : boolean;
};

export interface SubcommandCall<Declared extends SubcommandOptions = SubcommandOptions> {
  options: OptionValues<Declared>;
  words: string[];
  /** Opens the project in `--project`, the given folder or the current one, and reads its settings. */
  project(folder?: string): Promise<Project>;
  /** The project's folders alone, for what must work while its settings are broken. */
  places(): Promise<ProjectFolders>;
  /** The settings' language once the project is open, and the locale's before. */
  language(): Language;
  /** A line for people on standard output, or with `error` on standard error: masked, with its controls escaped. */
  print(text: Phrase, to?: "error"): void;
  /** One line of JSON on standard output, masked. */
  printJson(value: unknown): void;
}

export interface Subcommand<Declared extends SubcommandOptions = SubcommandOptions> {
  /** What follows the name in the help. */
  usage: string;
  options: Declared;
  /** After the first word, an option that is not declared is a word too. */
  freeText?: boolean;
  /** What `--json` prints for a Failure that `run` throws. By default, `{error}`. */
  jsonError?(error: { reason: Reason; message: string }): object;
  /** Gives the exit status. A Failure that is thrown is printed, and sets it. */
  run(call: SubcommandCall<Declared>): Promise<number>;
}

export const defineSubcommand = <const Declared extends SubcommandOptions>(subcommand: Subcommand<Declared>) =>
  subcommand;
