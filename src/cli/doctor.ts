import { examineSetup } from "../app/doctor/index.ts";
import { joinPhrases, localize } from "../core/language.ts";
import { getExitCode } from "../core/reasons.ts";
import { JSON_OPTION } from "./options.ts";
import { CANCELLED, cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

const MARKS = { ok: "✓", warning: "!", failed: "✗" };

export default defineSubcommand({
  usage: "[--json]",
  options: JSON_OPTION,
  async run({ options, project, places, language, print, printJson }) {
    const signal = cancelledBySignals();
    const checks = [];
    for await (const check of examineSetup(await places(), project, signal)) {
      if (signal.aborted) return CANCELLED;
      checks.push({ ...check, message: localize(check.message, language()) });
      const parts = [MARKS[check.state], check.name.padEnd(9), check.message, check.reason && `[${check.reason}]`];
      if (!options.json) print(joinPhrases(parts, " "));
    }

    if (options.json) printJson({ checks });
    return Math.max(0, ...checks.map(({ reason }) => (reason ? getExitCode(reason) : 0)));
  },
});
