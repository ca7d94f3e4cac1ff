import type { ColumnKind } from "./types.ts";

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** An expression that stops its statement. SQLite quotes a bad JSON path in its error, so the marker comes back. */
export const raiseError = (marker: string): string => `json_extract('{}', '${marker}')`;

export const MANY_ROWS = "kcode_many_rows";
export const ZERO_DIVISOR = "kcode_zero_divisor";
export const NOT_A_DATE = "kcode_not_a_date";
export const INTEGER_DIVISION = "kcode_integer_division";

export const SQLITE_TYPES: Record<ColumnKind, string> = {
  integer: "INTEGER",
  decimal: "NUMERIC",
  date: "TEXT",
  // Kingdee stores a space for "nothing", and SQL Server ignores spaces at the end.
  text: "TEXT COLLATE RTRIM",
};

const DATE = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?$/;

/** SQLite compares dates as text, so every spelling becomes `2024-01-31 08:00:00`. Undefined for other text. */
export function normalizeDate(text: string): string | undefined {
  const match = DATE.exec(text);
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((part = "") => part.padStart(2, "0"));
  const fraction = match[7]?.replace(/0+$/, "");
  return `${year}-${month}-${day} ${hour}:${minute}:${second}${fraction ? `.${fraction}` : ""}`;
}

/** The kind of a database's type, such as `numeric(23,10)`. */
export function classifyType(type: string): ColumnKind {
  if (/^(?:(?:big|small|tiny)?int|bit\b|serial)/i.test(type)) return "integer";
  if (/^(?:dec|num|float|double|real|(?:small)?money)/i.test(type)) return "decimal";
  return /date|timestamp/i.test(type) ? "date" : "text";
}
