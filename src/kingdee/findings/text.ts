import { groupBy } from "../../core/groups.ts";
import { type BilingualText, composeText, joinPhrases, localize, type Phrase } from "../../core/language.ts";
import type { CheckFinding } from "./finding.ts";
import { m } from "./messages.ts";
import { byPlace, type FindingsReport, SEVERITIES, type UncheckedRule } from "./report.ts";

/** The whole report, or with `most` only that many findings and that many unchecked files. */
export function describeReport(report: FindingsReport, most = Number.POSITIVE_INFINITY): BilingualText {
  const isFolded = ({ isMinor }: CheckFinding) => Boolean(report.foldsMinor && isMinor);
  const listed = report.findings.filter((found) => !isFolded(found));
  const folded = report.findings.filter(isFolded);
  return joinPhrases([
    listed.length > 0 && describeFindings(listed, most),
    folded.length > 0 && m.folded(folded.length, countByRule(folded)),
    ...describeGaps(report, most),
    summariseReport(report),
  ]);
}

const countByRule = (findings: readonly CheckFinding[]) =>
  [...groupBy(findings, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, { length }]) => `${rule} ${length}`)
    .join(", ");

/** All that could not be checked, a line each. */
export function describeGaps(report: FindingsReport, most = Number.POSITIVE_INFINITY): Phrase[] {
  const { unchecked = [], uncheckedRules = [], skipped = [] } = report;
  const gaps: Phrase[] = unchecked.slice(0, most).map(({ path, reason }) => m.uncheckedFile(path, reason));
  if (unchecked.length > most) gaps.push(m.moreUnchecked(unchecked.length - most));
  if (skipped[0]) gaps.push(m.skipped(skipped.length, skipped[0]));
  return [...gaps, ...describeRuleGaps(uncheckedRules)];
}

/** Rules that lack the same thing share a line. */
export const describeRuleGaps = (rules: readonly UncheckedRule[]): Phrase[] =>
  [...groupBy(rules, ({ reason }) => localize(reason, "en")).values()].map((group) => {
    const { reason, isPartial } = group[0] as UncheckedRule;
    const names = group.map(({ rule }) => rule);
    return m.uncheckedRules(names, reason, isPartial);
  });

/** One line a finding, as compilers write them, the gravest first, then each rule's fix once. */
export function describeFindings(findings: readonly CheckFinding[], most = Number.POSITIVE_INFINITY): BilingualText {
  const inOrder = findings.toSorted(byPlace);
  const shown = SEVERITIES.flatMap((severity) => inOrder.filter((found) => found.severity === severity)).slice(0, most);
  const fixes = (t: (phrase: Phrase) => string) => new Set(shown.map(({ rule, fix }) => `  ${rule}: ${t(fix)}`));
  return joinPhrases([
    composeText((t) =>
      shown.map((found) => `${formatPlace(found)}: ${found.severity} ${found.rule}: ${t(found.message)}`).join("\n"),
    ),
    findings.length > most && m.moreFindings(findings.length - most),
    m.fixes,
    composeText((t) => [...fixes(t)].join("\n")),
  ]);
}

const formatPlace = ({ path, line, column }: CheckFinding) => `${path}:${line}:${column}`;

export function summariseReport({
  checked,
  findings,
  unchecked = [],
  uncheckedRules = [],
  suppressed = 0,
}: FindingsReport): BilingualText {
  const [errors = 0, warnings = 0, notes = 0] = SEVERITIES.map(
    (severity) => findings.filter((found) => found.severity === severity).length,
  );
  const counts = m.summary({ checked, errors, warnings, notes, suppressed, unchecked: unchecked.length });
  const rules = new Set(uncheckedRules.map(({ rule }) => rule)).size;
  return joinPhrases([counts, rules > 0 && m.incomplete(rules)], " ");
}
