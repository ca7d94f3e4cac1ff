import type { CheckFinding } from "../subject.ts";
import { getLineNumber } from "./model/lines.ts";
import { findWordOffsets } from "./model/search.ts";
import type { Node, SourceFile } from "./model/tree.ts";

const MARK = "kd-check-ignore";
const COMMENT = /kd-check-ignore(-file)?((?:[ \t,:]+[a-z]\w*(?:-\w+)+)*)/y;

/**
 * Whether a comment turns a rule off at a line. One after code covers its own line, one on a line of its own the
 * next line, and the `-file` form the whole file. It covers only the rules that it names.
 */
export function readSuppressions(file: SourceFile) {
  const covered = new Set<string>();
  for (const offset of findWordOffsets(file, MARK)) {
    const comment = file.at(offset);
    COMMENT.lastIndex = offset;
    const [, wholeFile, names = ""] = (comment.kind === "comment" && COMMENT.exec(file.text)) || [];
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
