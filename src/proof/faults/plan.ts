// Chooses the faults for a change, and the order to try them in.

import { groupBy } from "../../core/groups.ts";
import type { Redactor } from "../../core/redact.ts";
import { shortenToLine } from "../../core/shorten.ts";
import { isSource } from "../../workspace/tree/source.ts";
import { type ChangedPart, decodeContents, replaceText } from "../change.ts";
import type { FileContents } from "../copy/copy.ts";
import { findMixedFile } from "../mixed-files.ts";
import { plantByLine } from "./by-line.ts";
import { plantBySyntax } from "./by-syntax.ts";
import { findChangedLines } from "./changed-lines.ts";
import { applyEdit, type PlantedFault, type TextEdit } from "./fault.ts";
import { findLanguage } from "./languages.ts";

/** A changed line, and the faults to try on it until the check notices one. */
export interface FaultLine {
  path: string;
  line: number;
  faults: PlantedFault[];
  /** The file with one edit in it. */
  render(edit: TextEdit): FileContents;
  /** The file with spaces around the place of the line's first fault. It behaves as the real one does. */
  respace(): FileContents;
  /** Such as `a + b → a - b`, masked and short. */
  describe(fault: PlantedFault): string;
}

const MAX_FAULTS_PER_LINE = 3;
/** Past this a file is generated or bundled, and takes long to parse. */
const MAX_SOURCE_LENGTH = 2 * 1024 * 1024;

/** Every changed function gets a line tried before any gets a second, since time may not reach them all. */
export function planFaults(code: readonly ChangedPart[], redactor: Redactor): FaultLine[] {
  const functions = code.flatMap((part) => [
    ...groupBy(planFile(part, redactor), ({ faults }) => faults[0]?.functionStart).values(),
  ]);
  return functions
    .flatMap((lines) => lines.map((line, depth) => ({ line, depth })))
    .sort((a, b) => a.depth - b.depth)
    .map(({ line }) => line);
}

function planFile({ path, before, after }: ChangedPart, redactor: Redactor): FaultLine[] {
  const source = decodeContents(after);
  if (!after || source === undefined || source.length > MAX_SOURCE_LENGTH) return [];
  const blankTests = findMixedFile(path)?.blankTests ?? ((text: string) => text);
  const code = blankTests(source);
  const changed = findChangedLines(blankTests(decodeContents(before) ?? ""), code);
  const language = findLanguage(path);
  const faults = language ? plantBySyntax(code, changed, language) : plantByLine(code, changed);
  const render = (edit: TextEdit) => replaceText(after, applyEdit(source, edit));
  // Where no control can be written, blank lines at the end still expose a check that objects to any edit.
  // In a template they would show in the output.
  const blankLines = isSource(path) ? { start: source.length, end: source.length, text: "\n\n" } : undefined;
  for (const fault of faults) fault.control ??= blankLines;
  // A password is known by the name beside it, which a fault's few words lack. The redactor learns it from the file.
  redactor.mask(source, path);
  const describe = ({ original, faulty }: PlantedFault) =>
    [original, faulty].map((code) => shortenToLine(redactor.mask(code, path), MAX_SHOWN)).join(" → ");
  return [...groupBy(faults, ({ line }) => line)]
    .sort(([a], [b]) => a - b)
    .map(([line, onLine]) => ({
      path,
      line,
      faults: onLine.slice(0, MAX_FAULTS_PER_LINE),
      render,
      respace: () => replaceText(after, addSpaces(source, onLine[0]?.edit)),
      describe,
    }));
}

/** Indentation stays as it is, since it has a meaning in Python. */
function addSpaces(source: string, { start, end } = { start: 0, end: 0 }): string {
  const startsLine = source.slice(source.lastIndexOf("\n", start) + 1, start).trim() === "";
  return `${applyEdit(source, { start, end, text: `${startsLine ? "" : " "}${source.slice(start, end)} ` })}\n\n`;
}

const MAX_SHOWN = 60;
