import { localize } from "../../core/language.ts";
import type { CheckFinding } from "../subject.ts";
import type { Gap } from "./gaps.ts";
import type { SourceRange } from "./model/constructs.ts";
import { findLineEnds, getLineNumber } from "./model/lines.ts";
import type { ParsedFile } from "./model/parse.ts";
import type { CheckRule, Hit, RuleContext } from "./rule.ts";
import { readSuppressions } from "./suppression.ts";

export interface FileInspection {
  findings: CheckFinding[];
  /** The findings that comments turned off. */
  suppressed: CheckFinding[];
  gaps: Gap[];
}

/** What a file was before a change. */
export interface Earlier {
  parsed: ParsedFile;
  /** Where each line that is unchanged stood then. */
  kept: Map<number, number>;
}

/**
 * Runs the rules on a file. With `earlier`, it keeps only what is new. A rule reports a line once.
 * It gives way after each rule, so that files inspected together take a rule in turn while its code is in the
 * processor's cache.
 */
export async function inspect(
  parsed: ParsedFile,
  rules: readonly CheckRule[],
  context: RuleContext,
  earlier?: Earlier,
): Promise<FileInspection> {
  const { file } = parsed;
  const isSuppressed = readSuppressions(file);
  const inspection: FileInspection = { findings: [], suppressed: [], gaps: [] };
  for (const rule of rules) {
    const results = await rule.check(file, context);
    for (const { gap: kind, at, what: subject = "" } of results) {
      if (kind && !earlier?.kept.has(getLineNumber(file, at.start)))
        inspection.gaps.push({ rule: rule.name, kind, subject });
    }
    const hits = results.filter(({ gap }) => !gap);
    if (hits.length === 0) continue;
    const isNew = earlier ? await noveltyOf(rule, context, earlier) : () => true;
    const reported = new Set<string>();
    for (const hit of hits) {
      const finding = findingOf(hit, rule, parsed);
      const key = keyOf(finding);
      if (reported.has(key) || !isNew(hit, finding)) continue;
      reported.add(key);
      (isSuppressed(finding, hit.at) ? inspection.suppressed : inspection.findings).push(finding);
    }
  }
  return inspection;
}

function findingOf(hit: Hit, rule: CheckRule, { file, indent }: ParsedFile): CheckFinding {
  const { at, offset = at.start, what = "", severity = rule.severity, message = rule.message(what) } = hit;
  const line = getLineNumber(file, offset);
  const column = offset - (findLineEnds(file)[line - 2] ?? indent - 1);
  const isMinor = hit.isMinor ?? rule.isMinor ?? severity === "note";
  return { rule: rule.name, severity, path: file.path, line, column, message, fix: rule.fix, isMinor };
}

const keyOf = ({ line, message }: CheckFinding) => `${line} ${localize(message, "en")}`;

/**
 * A finding is new where its own lines changed, and also where a change elsewhere caused it or made it graver: a
 * `close()` that was deleted, or a loop put around an old query.
 */
async function noveltyOf(rule: CheckRule, context: RuleContext, { parsed, kept }: Earlier) {
  const old = await inspect(parsed, [rule], context);
  const placeOf = ({ line, severity }: Pick<CheckFinding, "line" | "severity">) => `${line} ${severity}`;
  const known = new Set([...old.findings, ...old.suppressed].map(placeOf));
  return ({ at, offset, related = [] }: Hit, { line, severity }: CheckFinding): boolean => {
    const isChanged = ({ start, end }: SourceRange) => {
      for (let own = getLineNumber(at.file, start); own <= getLineNumber(at.file, end - 1); own++)
        if (!kept.has(own)) return true;
      return false;
    };
    if ([offset ? { start: offset, end: offset + 1 } : at, ...related].some(isChanged)) return true;
    // A file that did not parse may have hidden its findings.
    if (parsed.faultLine) return false;
    const was = kept.get(line) ?? 0;
    return !known.has(placeOf({ line: was, severity })) && !known.has(placeOf({ line: was, severity: "error" }));
  };
}
