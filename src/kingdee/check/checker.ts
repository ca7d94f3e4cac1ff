import { localize } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { FindingsReport } from "../findings/report.ts";
import type { CheckFinding } from "../subject.ts";
import { checkEach } from "./each-file.ts";
import { summariseGaps } from "./gaps.ts";
import type { CheckJob, Unchecked } from "./job.ts";
import { RULES } from "./rules/index.ts";
import { openSettings, type Request } from "./setting.ts";

export interface CheckReport extends FindingsReport {
  unchecked: Unchecked[];
  silenced: CheckFinding[];
}

/** Checks the files. One that cannot be read or parsed is reported, and the rest go on. */
export async function checkAll(jobs: readonly CheckJob[], project: Project, request: Request): Promise<CheckReport> {
  const opened: { close(): void }[] = [];
  const opening = openSettings(jobs, project, request, opened);
  try {
    const [settings, outcomes] = await Promise.all([opening, checkEach(jobs, opening, request)]);
    const used = new Set(jobs.filter((_, index) => !outcomes[index]?.skipped).map(({ language }) => language));
    const uncheckedRules = [...settings].flatMap(([language, { unchecked }]) => (used.has(language) ? unchecked : []));
    const silenced = outcomes.flatMap(({ suppressed = [] }) => suppressed);
    return {
      tool: "kd_check",
      checked: outcomes.filter(({ findings, unchecked }) => findings && !unchecked).length,
      findings: outcomes.flatMap(({ findings = [] }) => findings),
      unchecked: outcomes.flatMap(({ unchecked = [] }) => unchecked),
      uncheckedRules: [
        ...new Map(uncheckedRules.map((entry) => [`${entry.rule} ${localize(entry.reason, "en")}`, entry])).values(),
        ...summariseGaps(outcomes.flatMap(({ gaps = [] }) => gaps)),
      ],
      skipped: outcomes.flatMap(({ skipped = [] }) => skipped),
      suppressed: silenced.length,
      silenced,
      reasons: new Map(RULES.map(({ name, reason }) => [name, reason])),
    };
  } finally {
    await Promise.allSettled([opening]);
    for (const resource of opened) resource.close();
  }
}
