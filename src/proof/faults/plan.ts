// Chooses the faults for a change, and the order to try them in.

import { groupBy } from "../../core/groups.ts";
import type { Redactor } from "../../core/redact.ts";
import { shortenToLine } from "../../core/shorten.ts";
import { isSource } from "../../workspace/tree/source.ts";
import { type ChangedPart, decodeContents, withText } from "../change.ts";
import type { FileContents } from "../copy/copy.ts";
import { blankInlineTests } from "../mixed-files.ts";
import { plantByLine } from "./by-line.ts";
import { plantBySyntax } from "./by-syntax.ts";
import { findChangedLines } from "./changed-lines.ts";
import { applyTextEdit, type PlantedFault, type TextEdit } from "./fault.ts";
import { findLanguage } from "./languages.ts";
import { findCommentMark, withCommentControl } from "./token-faults.ts";

/** A changed line, and the faults to try on it until the check notices one. */
export interface FaultLine {
  path: string;
  line: number;
  faults: PlantedFault[];
  /** The faults to try instead, where a formatter in the check refuses those. */
  tokenFaults: PlantedFault[];
  /** The file with one edit in it, and `footer` at its end. */
  render(edit: TextEdit, footer?: string): FileContents;
  /** The file with spaces around the place of the line's first fault. It behaves as the real one does. */
  respace(): FileContents;
  /** The file with a badly spaced comment at its end. A formatter objects to that, and a search for text does not. */
  addUntidyEnd(): FileContents;
  /** Such as `a + b → a - b`, masked and short. */
  describe(fault: PlantedFault): string;
}

const MAX_FAULTS_PER_LINE = 3;
const MAX_SHOWN_CHARACTERS = 60;
/** Past this a file is generated or bundled, and takes long to parse. */
const MAX_SOURCE_LENGTH = 2 * 1024 * 1024;

/** Every changed function gets a line tried before any gets a second, since time may not reach them all. */
export function planFaults(code: readonly ChangedPart[], redactor: Redactor): FaultLine[] {
  const linesByFunction = code.flatMap((part) => {
    const groups = groupBy(planFile(part, redactor), ({ faults }) => faults[0]?.functionStart);
    return [...groups.values()];
  });
  return linesByFunction
    .flatMap((lines) => lines.map((line, turn) => ({ line, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ line }) => line);
}

function planFile({ path, before, after }: ChangedPart, redactor: Redactor): FaultLine[] {
  const source = decodeContents(after);
  if (!after || source === undefined || source.length > MAX_SOURCE_LENGTH) return [];
  const { faults, tokenFaults } = findFaults(path, decodeContents(before) ?? "", source);

  // Where no control can be written, blank lines at the end still expose a check that objects to any edit.
  // In a template they would show in the output.
  const blankLines = isSource(path) ? { start: source.length, end: source.length, text: "\n\n" } : undefined;
  for (const fault of faults) fault.control ??= blankLines;

  // A password is known by the name beside it, which a fault's few words lack. The redactor learns it from the file.
  redactor.mask(source, path);
  const show = (code: string) => shortenToLine(redactor.mask(code, path), MAX_SHOWN_CHARACTERS);

  const tokenFaultsByLine = groupBy(tokenFaults, ({ line }) => line);
  return [...groupBy(faults, ({ line }) => line)]
    .sort(([a], [b]) => a - b)
    .map(([line, onLine]) => ({
      path,
      line,
      faults: onLine.slice(0, MAX_FAULTS_PER_LINE),
      tokenFaults: (tokenFaultsByLine.get(line) ?? [])
        .slice(0, MAX_FAULTS_PER_LINE)
        .map((fault) => withCommentControl(fault, path, source)),
      render: (edit, footer = "") => withText(after, applyTextEdit(source, edit) + footer),
      respace: () => withText(after, addSpaces(source, onLine[0]?.edit)),
      addUntidyEnd: () => withText(after, `${source}\n\n\n\n   ${findCommentMark(path)}kcode   kcode  \n\n\n`),
      describe: ({ original, faulty }) => `${show(original)} → ${show(faulty)}`,
    }));
}

function findFaults(path: string, oldSource: string, source: string) {
  const code = blankInlineTests(path, source);
  const changed = findChangedLines(blankInlineTests(path, oldSource), code);
  const language = findLanguage(path);
  if (language) return plantBySyntax(code, changed, language);
  // A fault by line changes a single token already.
  const faults = plantByLine(code, changed);
  return { faults, tokenFaults: isSource(path) ? faults : [] };
}

/** Indentation stays as it is, since it has a meaning in Python. */
function addSpaces(source: string, { start, end } = { start: 0, end: 0 }): string {
  const startsLine = source.slice(source.lastIndexOf("\n", start) + 1, start).trim() === "";
  return `${applyTextEdit(source, { start, end, text: `${startsLine ? "" : " "}${source.slice(start, end)} ` })}\n\n`;
}
