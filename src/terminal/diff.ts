import { oneLine } from "./harmless.ts";
import type { Look } from "./look.ts";
import { m } from "./messages.ts";
import { abridged, clipped, marked, type ScreenRow, splitHarmless } from "./rows.ts";

const DIFF_LINES = 60;
const LEAST_LINES_A_FILE = 8;
const FILES_SHOWN = 8;

interface DiffLine {
  kind: "+" | "-" | " " | "oldName" | "newName" | "other";
  text: string;
}

interface FileDiff {
  oldName: string;
  newName: string;
  lines: DiffLine[];
}

export const holdsDiff = (text: string): boolean => /^--- .*\n\+\+\+ /m.test(text);

/** A unified diff of any number of files, whole, with any text around it. */
export const diffRows = (diff: string, look: Look): ScreenRow[] => parseLines(diff).map((line) => drawLine(line, look));

/** One line of a diff, taken by its first character alone. */
export const diffLineRow = (line: string, look: Look): ScreenRow => drawLine(parseChange(line), look);

/** The start of each file's changes. A file is named unless it is the only one and `subject` names it already. */
export function changeRows(diff: string, subject: string | undefined, look: Look): ScreenRow[] {
  const files = splitFiles(parseLines(abridged(diff)));
  const shown = files.slice(0, FILES_SHOWN);
  const limit = Math.max(LEAST_LINES_A_FILE, Math.floor(DIFF_LINES / shown.length));
  const rows = shown.flatMap((file) => {
    const isNamed = files.length === 1 && [subject, ""].includes(findPath(file));
    const body = file.lines.map((line) => drawLine(line, look));
    return [...(isNamed ? [] : [drawTitle(file, look)]), ...clipped(body, limit, look)];
  });
  const more = files.length - shown.length;
  return more ? [...rows, ...marked("…", look.t(m.moreFiles(more)), look.muted)] : rows;
}

/** A hunk says how many lines it has. Only that tells a file's name from a removed SQL comment, "-- x". */
function parseLines(diff: string): DiffLine[] {
  let [oldLeft, newLeft] = [0, 0];
  return splitHarmless(diff).map((text) => {
    const hunk = text.match(/^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/);
    if (hunk) [oldLeft, newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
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

function drawTitle(file: FileDiff, { t, bold, muted }: Look): ScreenRow {
  const count = (sign: string) => `${sign}${file.lines.filter(({ kind }) => kind === sign).length}`;
  const hasLines = file.lines.some(({ kind }) => kind !== "other");
  const facts = hasLines ? [`${count("+")} ${count("-")}`] : [];
  if (file.oldName === "/dev/null") facts.unshift(t(m.newFile));
  if (file.newName === "/dev/null") facts.unshift(t(m.deletedFile));
  return { mark: "", text: bold(oneLine(findPath(file))) + muted(["", ...facts].join(" · ")) };
}

function drawLine({ kind, text }: DiffLine, { good, bad, bold, muted }: Look): ScreenRow {
  if (kind === "+") return { mark: good("+ "), text: good(text) };
  if (kind === "-") return { mark: bad("- "), text: bad(text) };
  if (kind === " ") return { mark: "  ", text };
  if (kind !== "other") return { mark: "", text: bold(text) };
  return { mark: "", text: /^(?:@@|\\)/.test(text) ? muted(text) : text };
}
