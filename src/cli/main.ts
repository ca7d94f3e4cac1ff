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
    print: (text: Phrase, to?: "error") =>
      void process[to ? "stderr" : "stdout"].write(`${escapeControls(redactor().mask(localize(text, language())))}\n`),
    printJson: (value: unknown) => void process.stdout.write(toJsonLine(maskData(redactor(), value))),
  };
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
    const args = given[0] === "help" && !existsSync("help") ? [...given.slice(1, 2), "--help"] : given;
    if (["-v", "--version"].includes(args[0] ?? "")) return show((await import("./help.ts")).describeVersions());
    const at = findFirstWord(args) ?? args.length;
    const first = args[at] ?? "";
    const named = Object.hasOwn(CLI_SUBCOMMANDS, first);
    const name = named ? first : "start";
    const entry = CLI_SUBCOMMANDS[name];
    if (!entry || (!named && at === 0 && /^[^-]/.test(first) && !existsSync(first))) {
      throw new Failure("invalid_call", m.unknownSubcommand(first, Object.keys(CLI_SUBCOMMANDS).join(", ")));
    }
    const subcommand = (await entry.load()).default;
    const { options, words } = parseCall(named ? args.toSpliced(at, 1) : args, subcommand);
    if (options.help) {
      const { describeSubcommand, describeProgram } = await import("./help.ts");
      return show(named ? describeSubcommand(name, subcommand) : describeProgram(subcommand));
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
