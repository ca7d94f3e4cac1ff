import { existsSync } from "node:fs";
import { Failure, toFailure } from "../core/failure.ts";
import { detectSystemLanguage, localize, type Phrase } from "../core/language.ts";
import { openProject, type Project } from "../core/project.ts";
import { findProjectFolders } from "../core/project-folders.ts";
import { getExitCode } from "../core/reasons.ts";
import { createRedactor, maskData } from "../core/redact.ts";
import { escapeControls, toJsonLine } from "../terminal/escape.ts";
import { m } from "./messages.ts";
import { findFirstWord, parseCall } from "./options.ts";
import type { Subcommand, SubcommandCall } from "./subcommand.ts";
import { CLI_SUBCOMMANDS } from "./subcommands.ts";

/** Runs one call of the program, and ends the process. */
export async function main(given: string[]): Promise<never> {
  const env = { ...process.env };
  let project: Project | undefined;
  let jsonError: Subcommand["jsonError"];
  const language = () => project?.language ?? detectSystemLanguage(env);
  const redactor = () => project?.redactor ?? createRedactor();
  const output = {
    language,
    print(text: Phrase, to?: "error") {
      const stream = to === "error" ? process.stderr : process.stdout;
      stream.write(`${escapeControls(redactor().mask(localize(text, language())))}\n`);
    },
    printJson(value: unknown) {
      process.stdout.write(toJsonLine(maskData(redactor(), value)));
    },
  };

  /** Prints the error, and gives the exit status for it. */
  const report = (error: unknown) => {
    const failure = toFailure(error);
    const { reason } = failure;
    const text = failure.explain(env);
    if (jsonError) output.printJson(jsonError({ reason, message: localize(text, language()) }));
    output.print(m.failed(reason, text), "error");
    return getExitCode(reason);
  };

  // A reader that has seen enough, such as `head`, closes the pipe. Exit handlers end what kcode started.
  process.stdout.on("error", () => process.exit(1));
  process.on("uncaughtException", (error) => process.exit(report(error)));

  async function run(): Promise<number> {
    // `kcode help run` is `kcode run --help`, unless the user has a folder called "help".
    const asksForHelp = given[0] === "help" && !existsSync("help");
    const args = asksForHelp ? [...given.slice(1, 2), "--help"] : given;
    if (args[0] === "-v" || args[0] === "--version") return show((await import("./help.ts")).describeVersions());

    const { name, entry, otherArgs } = findSubcommand(args);
    const subcommand = (await entry.load()).default;
    const { options, words } = parseCall(otherArgs, subcommand);
    if (options.help) {
      const { describeSubcommand, describeProgram } = await import("./help.ts");
      return show(name ? describeSubcommand(name, subcommand) : describeProgram(subcommand));
    }

    if (options.json) jsonError = subcommand.jsonError ?? ((error) => ({ error }));
    const { project: chosen, model } = options as Record<string, string | undefined>;
    const call: SubcommandCall = {
      ...output,
      options: options as SubcommandCall["options"],
      words,
      places: () => findProjectFolders(chosen ?? ".", env),
      async project(folder = ".") {
        project = await openProject(chosen ?? folder, env, { model });
        return project;
      },
    };
    return subcommand.run(call as never);
  }

  function show(text: Phrase) {
    output.print(text);
    return 0;
  }

  const code = await run().catch(report);
  // Open connections would keep the process for seconds; output that is still in a pipe must not be lost.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  return process.exit(code);
}

/** Where no subcommand is named, it is `start`, and `name` is undefined. */
function findSubcommand(args: string[]) {
  const index = findFirstWord(args) ?? args.length;
  const word = args[index] ?? "";
  const named = Object.hasOwn(CLI_SUBCOMMANDS, word) ? CLI_SUBCOMMANDS[word] : undefined;
  if (named) return { name: word, entry: named, otherArgs: args.toSpliced(index, 1) };

  // `kcode erp` opens that folder. Where there is none, the word was more likely meant as a subcommand or a prompt.
  const isUnknownWord = index === 0 && /^[^-]/.test(word) && !existsSync(word);
  const { start } = CLI_SUBCOMMANDS;
  if (isUnknownWord || !start) {
    throw new Failure("invalid_call", m.unknownSubcommand(word, Object.keys(CLI_SUBCOMMANDS).join(", ")));
  }
  return { name: undefined, entry: start, otherArgs: args };
}
