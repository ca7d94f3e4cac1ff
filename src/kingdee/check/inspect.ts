// Runs rules on one parsed file, and turns their hits into findings.
import { localize } from "../../core/language.ts";
import type { CheckFinding } from "../findings/finding.ts";
import type { Gap } from "./gaps.ts";
import { findLineEnds, getLineNumber } from "./model/lines.ts";
import type { SourceFile, SourceRange } from "./model/tree.ts";
import type { ParsedFile } from "./parser/parse.ts";
import type { CheckRule, Hit, RuleContext } from "./rule.ts";
import { readSuppressions } from "./suppression.ts";

export interface FileInspection {
  findings: CheckFinding[];
  /** The findings that comments turned off. */
  suppressed: CheckFinding[];
  gaps: Gap[];
}

/** What a file was before a change. */
interface EarlierVersion {
  parsed: ParsedFile;
  /** For each line that the change left alone, the number that it had before. */
  keptLines: Map<number, number>;
}

/** With `earlier`, only what is new since then is kept. A rule says the same thing about a line only once. */
export function inspectFile(
  parsed: ParsedFile,
  rules: readonly CheckRule[],
  context: RuleContext,
  earlier?: EarlierVersion,
): FileInspection {
  const { file } = parsed;
  const isSuppressed = readSuppressions(file);
  const inspection: FileInspection = { findings: [], suppressed: [], gaps: [] };

  for (const rule of rules) {
    const hits = rule.check(file, context);
    if (hits.length === 0) continue;

    const isNew = earlier ? createNoveltyTest(rule, context, earlier) : () => true;
    const reported = new Set<string>();
    for (const hit of hits) {
      if (hit.gap) {
        const isOnOldLine = earlier?.keptLines.has(getLineNumber(file, hit.at.start));
        if (!isOnOldLine) inspection.gaps.push({ rule: rule.name, kind: hit.gap, subject: hit.what ?? "" });
        continue;
      }

      const finding = createFinding(hit, rule, parsed);
      const key = `${finding.line} ${localize(finding.message, "en")}`;
      if (reported.has(key) || !isNew(hit, finding)) continue;
      reported.add(key);

      if (isSuppressed(finding, hit.at)) inspection.suppressed.push(finding);
      else inspection.findings.push(finding);
    }
  }
  return inspection;
}

function createFinding(hit: Hit, rule: CheckRule, { file, prefixLength }: ParsedFile): CheckFinding {
  const { at, offset = at.start, what = "", severity = rule.severity, message = rule.message(what) } = hit;
  const line = getLineNumber(file, offset);
  const lineStart = line === 1 ? prefixLength : (findLineEnds(file)[line - 2] as number) + 1;
  const column = offset - lineStart + 1;
  const isMinor = hit.isMinor ?? rule.isMinor ?? severity === "note";
  return { rule: rule.name, severity, path: file.path, line, column, message, fix: rule.fix, isMinor };
}

/**
 * A finding is new if its own lines changed, and also if a change elsewhere caused it or made it graver, as deleting a
 * `close()` or putting a loop around an old query does.
 */
function createNoveltyTest(rule: CheckRule, context: RuleContext, { parsed, keptLines }: EarlierVersion) {
  const old = inspectFile(parsed, [rule], context);
  const oldPlaces = new Set([...old.findings, ...old.suppressed].map(({ line, severity }) => `${line} ${severity}`));

  return ({ at, offset, related = [] }: Hit, { line, severity }: CheckFinding): boolean => {
    const ownRange = offset ? { start: offset, end: offset + 1 } : at;
    if ([ownRange, ...related].some((range) => hasChangedLine(at.file, range, keptLines))) return true;

    // A file that did not parse may have hidden its findings.
    if (parsed.errorLine) return false;
    const oldLine = keptLines.get(line);
    return !oldPlaces.has(`${oldLine} ${severity}`) && !oldPlaces.has(`${oldLine} error`);
  };
}

function hasChangedLine(file: SourceFile, { start, end }: SourceRange, keptLines: Map<number, number>): boolean {
  const lastLine = getLineNumber(file, end - 1);
  for (let line = getLineNumber(file, start); line <= lastLine; line++) {
    if (!keptLines.has(line)) return true;
  }
  return false;
}
