// Reads an Excel file as text. The names are ECMA-376's: `c` is a cell, with its reference in `r`, its type in `t`, its
// style in `s`, its value in `v` and its formula in `f`. Most text is in a table of shared strings, each an `si`.
import { format, isDateFormat, isPercentFormat } from "numfmt";
import type { Extracted } from "./extracted.ts";
import { formatRow, type MarkedText } from "./marks.ts";
import {
  findChild,
  findChildren,
  findPart,
  isXmlTrue,
  MAX_UNPACKED_BYTES,
  type OfficeElement,
  type OfficeFile,
  readSwitch,
  tooMuchText,
} from "./office.ts";

/** A part of a cell's text. `struck` is undefined where the cell's own font decides. */
interface TextRun {
  text: string;
  struck?: boolean;
}

interface CellStyle {
  struck: boolean;
  numbers: "date" | "time" | "percent" | "plain" | { digits: number };
}

interface Workbook {
  strings: TextRun[][];
  styles: CellStyle[];
  /** Days to add to a date: old Macs count from 1904. */
  epoch: number;
  /** Counts the text as it is made, since one shared string can fill a million cells. */
  spend(characters: number): void;
}

const MAX_COLUMNS = 16_384;
const DAYS_TO_1904 = 1462;

export function readExcel(file: OfficeFile, source: string): Extracted {
  const main = findPart(file.relationships(""), "officeDocument") ?? "xl/workbook.xml";
  const links = file.relationships(main);
  const root = file.parse(main);
  const sheets = findChild(root, "sheets");
  if (!sheets) throw new Error("The file has no workbook in it.");

  let spent = 0;
  const workbook: Workbook = {
    strings: [],
    styles: readStyles(file.parse(findPart(links, "styles") ?? "xl/styles.xml")),
    epoch: isXmlTrue(findChild(root, "workbookPr")?.attributes.date1904) ? DAYS_TO_1904 : 0,
    spend(characters) {
      spent += characters;
      if (spent > MAX_UNPACKED_BYTES) throw tooMuchText(source);
    },
  };
  file.parse(findPart(links, "sharedStrings") ?? "xl/sharedStrings.xml", (element) => {
    if (element.name === "si") workbook.strings.push(readRuns(element));
    return element.name === "si";
  });

  const texts = sheets.children.flatMap(({ attributes: { name, id = "", state = "visible" } }) => {
    const part = links.get(id)?.target;
    const rows = [...readSheet(file, part, workbook), ...readComments(file, part)];
    const title = state === "visible" ? `## ${name}` : `## ${name} [hidden sheet]`;
    return rows.length > 0 ? `${title}\n${rows.join("\n")}` : [];
  });
  return { text: texts.join("\n\n"), pictures: file.pictures };
}

function readSheet(file: OfficeFile, part: string | undefined, workbook: Workbook): string[] {
  const rows: string[] = [];
  const hiddenColumns = new Uint8Array(MAX_COLUMNS);
  const sheet = file.parse(part, (element) => {
    const { hidden, min, max, ht, width } = element.attributes;
    const isHidden = isXmlTrue(hidden) || Number(ht ?? width) === 0;
    if (element.name === "col" && isHidden) hiddenColumns.fill(1, Number(min) - 1, Number(max));
    if (element.name !== "row") return false;
    const cells = readCells(element, workbook, (column) => !isHidden && hiddenColumns[column] === 1);
    if (cells.length > 0) rows.push(isHidden ? `[hidden row] ${formatRow(cells)}` : formatRow(cells));
    return true;
  });
  if (!sheet) throw new Error("A sheet is missing.");
  return rows;
}

/** A rule is often written as a comment on its cell, so comments follow the rows: `[comment B2] 必须大于零`. */
function readComments(file: OfficeFile, sheet = ""): string[] {
  const list = findChild(file.parse(findPart(file.relationships(sheet), "comments")), "commentList");
  return findChildren(list, "comment").map((comment) => {
    const runs = readRuns(findChild(comment, "text"));
    const spans = runs.map(({ text, struck }): MarkedText => ({ text, mark: struck ? "struck out" : undefined }));
    return `[comment ${comment.attributes.ref}] ${formatRow([spans])}`;
  });
}

/** Reads a row up to the last cell that has something in it. */
function readCells(row: OfficeElement, workbook: Workbook, isHidden: (column: number) => boolean): MarkedText[][] {
  const cells: MarkedText[][] = [];
  let column = -1;
  for (const cell of findChildren(row, "c")) {
    column = readColumn(cell.attributes.r) ?? column + 1;
    const style = workbook.styles[Number(cell.attributes.s ?? 0)];
    const runs = readCell(cell, style, workbook).filter(({ text }) => text);
    if (runs.length === 0) continue;

    // Each empty cell before this one takes the three characters of " | ".
    const gap = Math.max(0, column - cells.length);
    workbook.spend(3 * gap + runs.reduce((sum, { text }) => sum + text.length, 0));
    const unseen = isHidden(column) ? "hidden" : undefined;
    cells[column] = runs.map(({ text, struck = style?.struck }) => ({ text, mark: struck ? "struck out" : unseen }));
  }
  return Array.from(cells, (spans) => spans ?? []);
}

/** From 0: `AA7` is 26. */
function readColumn(reference = ""): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
  if (!letters) return undefined;
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function readCell(cell: OfficeElement, style: CellStyle | undefined, { strings, epoch }: Workbook): TextRun[] {
  const type = cell.attributes.t ?? "n";
  if (type === "inlineStr") return readRuns(findChild(cell, "is"));
  const value = findChild(cell, "v")?.text;
  const formula = findChild(cell, "f")?.text;
  if (type === "e") return [{ text: `[error ${value ?? ""}]` }];
  // A program that writes formulas often leaves their values for Excel to work out.
  if (!value) return formula && type !== "str" ? [{ text: `=${formula}` }] : [];
  if (type === "s") return strings[Number(value)] ?? [];
  if (type === "b") return [{ text: isXmlTrue(value) ? "TRUE" : "FALSE" }];
  const isNumber = type === "n" && Number.isFinite(Number(value));
  return [{ text: isNumber ? formatNumber(value, style?.numbers ?? "plain", epoch) : unescapeText(value) }];
}

/** Dates are given one spelling. A number keeps its decimals, even where its format shows fewer. */
function formatNumber(stored: string, numbers: CellStyle["numbers"], epoch: number): string {
  const value = Number(stored);
  // Excel's own precision, which hides the noise of binary fractions.
  const round = (number: number) => String(Number(number.toPrecision(15)));
  if (numbers === "percent") return `${round(value * 100)}%`;
  if (numbers === "time" && value >= 0) return format("[hh]:mm:ss", value);
  if (numbers === "date" && value >= 0) return format("yyyy-mm-dd hh:mm:ss", value + epoch).replace(" 00:00:00", "");
  if (!/^\d+$/.test(stored)) return round(value);
  return typeof numbers === "object" ? stored.padStart(numbers.digits, "0") : stored;
}

function readRuns(richText: OfficeElement | undefined): TextRun[] {
  return (richText?.children ?? []).flatMap((element) => {
    if (element.name === "t") return { text: unescapeText(element.text) };
    if (element.name !== "r") return [];
    const font = findChild(element, "rPr");
    const struck = font && (readSwitch(font, "strike") ?? false);
    return { text: unescapeText(findChild(element, "t")?.text ?? ""), struck };
  });
}

/** Excel writes a control character, such as a carriage return, as `_x000D_`. */
const unescapeText = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

function readStyles(styleSheet: OfficeElement | undefined): CellStyle[] {
  const list = (name: string) => findChild(styleSheet, name)?.children ?? [];
  const fonts = list("fonts");
  const codes = new Map(list("numFmts").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  return list("cellXfs").map(({ attributes: { fontId, numFmtId = "0" } }) => {
    const code = codes.get(numFmtId);
    return {
      struck: readSwitch(fonts[Number(fontId)], "strike") ?? false,
      numbers: code === undefined ? classifyBuiltInFormat(Number(numFmtId)) : classifyFormat(code),
    };
  });
}

function classifyFormat(code: string): CellStyle["numbers"] {
  // Codes such as 001 are numbers with a format of zeros.
  if (/^0{2,30}$/.test(code)) return { digits: code.length };
  if (isPercentFormat(code)) return "percent";
  if (!isDateFormat(code)) return "plain";
  const letters = code.replace(/"[^"]*"|\[[^\]]{3,}\]/g, "");
  return /[hs]/i.test(letters) && !/[yd]/i.test(letters) ? "time" : "date";
}

/** ECMA-376 part 1, section 18.8.30, with the Chinese formats from 27 on. */
function classifyBuiltInFormat(id: number): CellStyle["numbers"] {
  const within = (first: number, last: number) => id >= first && id <= last;
  if (within(9, 10)) return "percent";
  if (within(18, 21) || within(32, 35) || within(45, 47) || within(55, 56)) return "time";
  return within(14, 22) || within(27, 36) || within(50, 58) ? "date" : "plain";
}
