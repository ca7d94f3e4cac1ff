import { Conversation } from "../app/conversation.ts";
import { describeUsage, summariseCommand } from "../commands/command.ts";
import { surveyCommands, toPublicCommand } from "../commands/library.ts";
import { m } from "../commands/messages.ts";
import { describeProblem, formatSourcePath } from "../commands/sources/layers.ts";
import { alignColumn } from "../core/columns.ts";
import { Failure } from "../core/failure.ts";
import { joinPhrases, localize } from "../core/language.ts";
import { shortenToLine } from "../core/shorten.ts";
import { abbreviateHome } from "../terminal/draw-event.ts";
import { JSON_OPTION } from "./options.ts";
import { CANCELLED, onSignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

const MAX_COLUMN = 36;

export default defineSubcommand({
  usage: "[--json]",
  options: JSON_OPTION,
  async run({ options, words, project: open, print, printJson }) {
    if (words.length) throw new Failure("invalid_call", m.listOnly);
    const project = await open();
    const { dir, language } = project;
    // Leaving through `exit` is what ends the MCP servers.
    const leave = () => process.exit(CANCELLED);
    onSignals({ interrupt: leave, quit: leave });
    const reserved = new Conversation(project).listControlCommands().map(({ name }) => name);
    const found = await surveyCommands(project, reserved);
    const problems = [...project.notices.map((message) => ({ path: "kcode.jsonc", message })), ...found.problems];
    const commands = found.commands.map((command) => ({
      ...toPublicCommand(command, project),
      template: undefined,
      description: localize(summariseCommand(command), language),
    }));
    if (options.json) {
      printJson({
        commands,
        problems: problems.map(({ path, message }) => ({
          path: formatSourcePath(dir, path),
          message: localize(message, language),
        })),
      });
      return 0;
    }
    const usages = found.commands.map((command) =>
      `/${command.name} ${shortenToLine(describeUsage(command), 60)}`.trim(),
    );
    const column = alignColumn(usages, MAX_COLUMN);
    const rows = commands.map(
      ({ description, source }, index) =>
        `${column[index]}  ${shortenToLine(description, 100)}  (${abbreviateHome(source)})`,
    );
    print(rows.join("\n"));
    for (const problem of problems) print(joinPhrases(["!", describeProblem(problem, dir)], " "), "error");
    return 0;
  },
});
