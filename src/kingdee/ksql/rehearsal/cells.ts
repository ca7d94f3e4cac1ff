// A sample's cells, as query tools and Excel write them.
import type { Cell, ColumnKind } from "./types.ts";
import { normalizeDate } from "./values.ts";

/** As SQL Server's, Oracle's and PostgreSQL's tools, Navicat, DBeaver and DataGrip spell it. */
const NULL = /^(?:null|\(null\)|\[null\]|<null>|\\N)$/i;
const WHOLE = /^-?(?:0|[1-9]\d{0,18})$/;
/** 12.5, 1,200.50, .5, and the 0E-10 that Java prints for zero. A code such as 007 or 01.10 is no number. */
const DECIMAL = /^-?(?:(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|\.\d+)$|^0E-\d+$/;
/** Excel saves a number of twelve digits or more as it shows it, such as 1.80012E+18. */
const ROUNDED_BY_EXCEL = /^\d(?:\.\d+)?E\+[12]\d$/i;

export const isWholeNumber = (text: string): boolean => WHOLE.test(text);

export const isRounded = (cell: string): boolean => ROUNDED_BY_EXCEL.test(cell);

/** The cells that hold something. Exports guard a long number against Excel by writing it as `="…"`. */
export const listValues = (cells: readonly string[]): string[] =>
  cells.filter((cell) => cell !== "" && !NULL.test(cell)).map(removeExcelGuard);

const removeExcelGuard = (cell: string) => /^="(.*)"$/s.exec(cell)?.[1] ?? cell;

export function inferKind(values: readonly string[], usedAsText: boolean): ColumnKind {
  if (values.length > 0 && values.every(normalizeDate)) return "date";
  if (usedAsText) return "text";
  if (values.every(isWholeNumber)) return "integer";
  return values.every((value) => DECIMAL.test(value)) ? "decimal" : "text";
}

export function readCell(written: string | undefined, kind: ColumnKind): Cell {
  if (written === undefined || NULL.test(written)) return null;
  const cell = removeExcelGuard(written);
  if (kind === "text") return normalizeDate(cell) ?? cell;
  if (cell === "") return null;
  return kind === "date" ? (normalizeDate(cell) ?? cell) : cell.replaceAll(",", "");
}
