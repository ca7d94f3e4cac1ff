export interface DiffRow {
  /** A `note` is a hunk's heading, or a sentence on why no lines are shown. */
  kind: "same" | "added" | "removed" | "note";
  text: string;
  oldLine?: number;
  newLine?: number;
  /** A fault that was planted in this line, and that the check did not notice. */
  fault?: string;
  /** The time for planted faults did not reach this line. */
  untried?: boolean;
}

/** "@@ -3,2 +3,4 @@" gives the first line and the number of lines, in the old file and then in the new one. */
const HUNK_HEADING = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The rows of a unified diff, numbered. The files' names are left out unless `withNames` asks for them. */
export function readDiffRows(diff: string, { withNames = false } = {}): DiffRow[] {
  const rows: DiffRow[] = [];
  let oldLine = 0;
  let newLine = 0;
  let hunkEnd = { oldLine, newLine };

  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const text = line.slice(1);
    const heading = HUNK_HEADING.exec(line);
    const isInHunk = oldLine < hunkEnd.oldLine || newLine < hunkEnd.newLine;

    if (heading) {
      oldLine = Number(heading[1]);
      newLine = Number(heading[3]);
      hunkEnd = { oldLine: oldLine + Number(heading[2] ?? 1), newLine: newLine + Number(heading[4] ?? 1) };
      rows.push({ kind: "note", text: line });
    } else if (line.startsWith("\\")) {
      // This is "\ No newline at end of file".
      rows.push({ kind: "note", text: text.trim() });
    } else if (!isInHunk) {
      if (withNames) rows.push({ kind: "note", text: line });
    } else if (line.startsWith("+")) {
      rows.push({ kind: "added", text, newLine: newLine++ });
    } else if (line.startsWith("-")) {
      rows.push({ kind: "removed", text, oldLine: oldLine++ });
    } else {
      rows.push({ kind: "same", text, oldLine: oldLine++, newLine: newLine++ });
    }
  }
  return rows;
}
