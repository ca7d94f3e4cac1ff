// What kd_check does for a run: it blocks the gate on new errors, and adds a section to the delivery report.
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Blocker, RunUnderCheck } from "../../core/profile.ts";
import { describeReport } from "../findings/text.ts";
import type { KingdeeContext } from "../module.ts";
import { checkChanges } from "./changes.ts";
import { m } from "./messages.ts";

const MAX_BLOCKERS = 10;
const MAX_IN_REPORT = 50;

/** Errors that the run brought in, and files that it left unparseable. What was wrong before does not block. */
export async function findBlockers(
  run: RunUnderCheck,
  context: KingdeeContext,
  signal: AbortSignal,
): Promise<Blocker[]> {
  const { findings, unchecked } = await checkChanges(await run.changes(), context, { signal });
  const faults = [
    ...unchecked
      .filter(({ isOld }) => !isOld)
      .map(({ path, reason }) => ({ message: m.notChecked(path, reason), next: m.mendFile })),
    ...findings
      .filter(({ severity }) => severity === "error")
      .map((found) => ({ message: m.located(found), next: found.fix })),
  ];

  const shown = faults.slice(0, MAX_BLOCKERS);
  if (faults.length > MAX_BLOCKERS) shown.push({ message: m.moreErrors(faults.length - MAX_BLOCKERS), next: m.seeAll });
  return shown.map((fault) => ({ code: "check_failed", ...fault }));
}

/** The report also lists what comments turned off, since a comment is also a way past the gate. */
export async function writeDeliveryReport(run: RunUnderCheck, context: KingdeeContext): Promise<Phrase | undefined> {
  const report = await checkChanges(await run.changes(), context, { signal: new AbortController().signal });
  if (report.checked + report.unchecked.length === 0) return undefined;

  const suppressed = report.suppressedFindings.map((found) => joinPhrases([m.suppressed, m.located(found)], " "));
  return joinPhrases([m.reportTitle, "", "```text", describeReport(report, MAX_IN_REPORT), ...suppressed, "```"]);
}
