import { toSafeLine } from "./escape.ts";
import { m } from "./messages.ts";
import { limitRows, markRows, type ScreenRow, shortenLongLines, splitEscapedLines } from "./rows.ts";
import type { Theme } from "./theme.ts";

const DIFF_LINES = 60;
const LEAST_LINES_A_FILE = 8;
const FILES_SHOWN = 8;
/** `@@ -3,5 +3,6 @@` has five old lines and six new. A count that is left out is 1. */
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

interface DiffLine {
  kind: "+" | "-" | " " | "oldName" | "newName" | "other";
  text: string;
}

interface FileDiff {
  oldName: string;
  newName: string;
  lines: DiffLine[];
}

export const containsDiff = (text: string): boolean => /^--- .*\n\+\+\+ /m.test(text);

/** A unified diff of any number of files, whole, with any text around it. */
export const drawDiff = (diff: string, theme: Theme): ScreenRow[] =>
  parseLines(diff).map((line) => drawLine(line, theme));

/** One line of a diff, taken by its first character alone. */
export const drawDiffLine = (line: string, theme: Theme): ScreenRow => drawLine(parseChange(line), theme);

/** The start of each file's changes. A file is named unless it is the only one and `subject` names it already. */
export function drawDiffPreview(diff: string, subject: string | undefined, theme: Theme): ScreenRow[] {
  const files = splitFiles(parseLines(shortenLongLines(diff)));
  const shown = files.slice(0, FILES_SHOWN);
  const limit = Math.max(LEAST_LINES_A_FILE, Math.floor(DIFF_LINES / shown.length));
  const rows = shown.flatMap((file) => {
    const body = limitRows(
      file.lines.map((line) => drawLine(line, theme)),
      limit,
      theme,
    );
    const needsNoTitle = files.length === 1 && [subject, ""].includes(findPath(file));
    return needsNoTitle ? body : [drawTitle(file, theme), ...body];
  });

  const more = files.length - shown.length;
  return more ? [...rows, ...markRows("…", theme.t(m.moreFiles(more)), theme.muted)] : rows;
}

/** A hunk says how many lines it has. Only that tells a file's name from a removed SQL comment, "-- x". */
function parseLines(diff: string): DiffLine[] {
  let oldLeft = 0;
  let newLeft = 0;
  return splitEscapedLines(diff).map((text) => {
    const hunk = text.match(HUNK_HEADER);
    if (hunk) {
      oldLeft = Number(hunk[1] ?? 1);
      newLeft = Number(hunk[2] ?? 1);
    }

    if (oldLeft > 0 || newLeft > 0) {
      const line = parseChange(text);
      if (line.kind === "-" || line.kind === " ") oldLeft--;
      if (line.kind === "+" || line.kind === " ") newLeft--;
      return line;
    }
    if (text.startsWith("--- ")) return { kind: "oldName", text };
    return { kind: text.startsWith("+++ ") ? "newName" : "other", text };
  });
}

function parseChange(text: string): DiffLine {
  const sign = text.charAt(0);
  return sign === "+" || sign === "-" || sign === " " ? { kind: sign, text: text.slice(1) } : { kind: "other", text };
}

function splitFiles(lines: readonly DiffLine[]): FileDiff[] {
  const files: FileDiff[] = [];
  let file: FileDiff | undefined;
  for (const line of lines) {
    if (!file || line.kind === "oldName") {
      file = { oldName: "", newName: "", lines: [] };
      files.push(file);
    }
    if (line.kind === "oldName" || line.kind === "newName") file[line.kind] = line.text.slice("--- ".length);
    else file.lines.push(line);
  }
  return files;
}

const findPath = ({ oldName, newName }: FileDiff) =>
  (newName === "/dev/null" ? oldName : newName).replace(/^[ab]\//, "");

function drawTitle(file: FileDiff, { t, bold, muted }: Theme): ScreenRow {
  const count = (sign: string) => `${sign}${file.lines.filter(({ kind }) => kind === sign).length}`;
  const hasLines = file.lines.some(({ kind }) => kind !== "other");
  const facts = hasLines ? [`${count("+")} ${count("-")}`] : [];
  if (file.oldName === "/dev/null") facts.unshift(t(m.newFile));
  if (file.newName === "/dev/null") facts.unshift(t(m.deletedFile));
  return { mark: "", text: bold(toSafeLine(findPath(file))) + muted(["", ...facts].join(" · ")) };
}

function drawLine({ kind, text }: DiffLine, { good, bad, bold, muted }: Theme): ScreenRow {
  if (kind === "+") return { mark: good("+ "), text: good(text) };
  if (kind === "-") return { mark: bad("- "), text: bad(text) };
  if (kind === " ") return { mark: "  ", text };
  if (kind !== "other") return { mark: "", text: bold(text) };
  return { mark: "", text: /^(?:@@|\\)/.test(text) ? muted(text) : text };
}
