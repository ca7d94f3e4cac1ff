import { localize } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { CheckFinding } from "../findings/finding.ts";
import type { FindingsReport } from "../findings/report.ts";
import { checkEachFile } from "./each-file.ts";
import { summariseGaps } from "./gaps.ts";
import type { CheckJob, CheckOutcome, UncheckedSource } from "./job.ts";
import type { CheckOptions, OpenDatabases, RuleSet } from "./rule-sets.ts";
import { openRuleSets } from "./rule-sets.ts";
import { RULES } from "./rules/index.ts";

export interface CheckReport extends FindingsReport {
  unchecked: UncheckedSource[];
  /** The findings that comments turned off. */
  suppressedFindings: CheckFinding[];
}

/** Checks the files. One that cannot be read or parsed is reported, and the rest go on. */
export async function checkFiles(
  jobs: readonly CheckJob[],
  project: Project,
  options: CheckOptions,
): Promise<CheckReport> {
  const opened: OpenDatabases = [];
  const opening = openRuleSets(jobs, project, options, opened);
  // A failure to open the rule sets, such as an unknown form, makes it pointless to go on with the files.
  const finished = new AbortController();
  const signal = AbortSignal.any([options.signal, finished.signal]);
  try {
    const [ruleSets, outcomes] = await Promise.all([opening, checkEachFile(jobs, opening, { ...options, signal })]);
    const checkedJobs = jobs.filter((_, index) => !outcomes[index]?.skipped);
    const languages = new Set(checkedJobs.map(({ language }) => language));
    const usedRuleSets = [...ruleSets].flatMap(([language, ruleSet]) => (languages.has(language) ? ruleSet : []));
    return buildReport(outcomes, usedRuleSets);
  } finally {
    finished.abort();
    await Promise.allSettled([opening]);
    for (const database of opened) database.close();
  }
}

function buildReport(outcomes: readonly CheckOutcome[], ruleSets: readonly RuleSet[]): CheckReport {
  // Two languages may lack the same thing for the same rule, and that is said once.
  const lacking = ruleSets.flatMap(({ unchecked }) => unchecked);
  const lackingOnce = new Map(lacking.map((entry) => [`${entry.rule} ${localize(entry.reason, "en")}`, entry]));
  const suppressedFindings = outcomes.flatMap(({ suppressed = [] }) => suppressed);

  return {
    tool: "kd_check",
    checked: outcomes.filter(({ findings, unchecked }) => findings && !unchecked).length,
    findings: outcomes.flatMap(({ findings = [] }) => findings),
    unchecked: outcomes.flatMap(({ unchecked = [] }) => unchecked),
    uncheckedRules: [...lackingOnce.values(), ...summariseGaps(outcomes.flatMap(({ gaps = [] }) => gaps))],
    skipped: outcomes.flatMap(({ skipped = [] }) => skipped),
    suppressed: suppressedFindings.length,
    suppressedFindings,
    reasons: new Map(RULES.map(({ name, reason }) => [name, reason])),
  };
}
