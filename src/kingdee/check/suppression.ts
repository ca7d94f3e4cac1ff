import type { CheckFinding } from "../findings/finding.ts";
import { getLineNumber } from "./model/lines.ts";
import { findWordOffsets } from "./model/search.ts";
import type { Node, SourceFile } from "./model/tree.ts";

const MARK = "kd-check-ignore";
/** `kd-check-ignore rule-a, rule-b: why`. The groups are `-file`, if it is there, and the rules' names. */
const COMMENT = /kd-check-ignore(-file)?((?:[ \t,:]+[a-z]\w*(?:-\w+)+)*)/y;

/**
 * Makes a test of whether a comment turns a finding off. A comment after code covers its own line, one on a line of
 * its own covers the next line, and the `-file` form covers the whole file. It covers only the rules that it names.
 */
export function readSuppressions(file: SourceFile) {
  const covered = new Set<string>();
  for (const offset of findWordOffsets(file, MARK)) {
    const comment = file.at(offset);
    COMMENT.lastIndex = offset;
    const match = comment.kind === "comment" ? COMMENT.exec(file.text) : null;
    if (!match) continue;

    const [, wholeFile, names = ""] = match;
    const lineStart = file.text.lastIndexOf("\n", comment.start) + 1;
    const standsAlone = !file.text.slice(lineStart, comment.start).trim();
    const line = standsAlone ? getLineNumber(file, comment.end - 1) + 1 : getLineNumber(file, offset);
    for (const rule of names.match(/[\w-]+/g) ?? []) covered.add(wholeFile ? rule : `${rule} ${line}`);
  }

  return ({ rule, line }: CheckFinding, at: Node): boolean => {
    if (covered.size === 0) return false;
    // A comment above a statement of several lines covers all of it.
    const statement = at.ancestors.find(({ parent }) => parent?.kind === "block" || parent?.kind === "group") ?? at;
    return [rule, `${rule} ${line}`, `${rule} ${getLineNumber(file, statement.start)}`].some((place) =>
      covered.has(place),
    );
  };
}
