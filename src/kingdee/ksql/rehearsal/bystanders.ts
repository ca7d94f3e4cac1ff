// Rows that no script names. A sample holds the rows to be mended, so alone it cannot show that a script goes too far.
import type { Cell, ColumnKind, Row, SampleTable } from "./types.ts";

/** The columns by which Kingdee's tables point at each other. */
const LINKS = /^f(?:id|entryid|detailid)$/;
const IDENTIFIERS = /^f(?:id|entryid|detailid|pkid|masterid|billno|number)$/;
const FIRST_NUMBER = 987_000_000;
const NUMBERS_NEEDED = 1_000_000;

/** Gives each table two bystanders. The first has a partner in every other table, so that a join finds it. */
export function addBystanders(tables: readonly SampleTable[], scripts: string): void {
  const sharedId = findUnusedNumbers(tables, scripts);
  let last = sharedId;
  const takeNumber = () => ++last;
  // One is dated long ago and one far ahead, so that a range of dates that is open at either end meets one.
  for (const table of tables) {
    table.bystanders = [
      table.columns.map(({ name, kind }) => inventValue(kind, LINKS.test(name) ? sharedId : takeNumber(), 2001)),
      table.columns.map(({ kind }) => inventValue(kind, takeNumber(), 2091)),
    ];
  }
}

/** The start of a million nine-digit numbers of which no script and no sample's key has one. */
function findUnusedNumbers(tables: readonly SampleTable[], scripts: string): number {
  const keys = tables.map(({ rows, key }) => rows.map((row) => row[key]).join(" ")).join(" ");
  const nineDigitNumbers = (scripts + keys).match(/(?<!\d)\d{9}(?!\d)/g) ?? [];
  const takenMillions = new Set(nineDigitNumbers.map((number) => number.slice(0, 3)));
  let start = FIRST_NUMBER;
  while (takenMillions.has(String(start).slice(0, 3))) start -= NUMBERS_NEEDED;
  return start;
}

function inventValue(kind: ColumnKind, number: number, year: number): Cell {
  if (kind === "date") return `${year}-02-03 04:05:06`;
  return kind === "text" ? `other-${number}` : String(number);
}

/** A copy of a row that differs only in its ids and its number: another bill in the same state. */
export const createLookalike = ({ columns, key }: SampleTable, row: Row): Row =>
  columns.map(({ name, kind }, at) =>
    at === key || IDENTIFIERS.test(name)
      ? inventValue(kind, FIRST_NUMBER + NUMBERS_NEEDED + at, 2092)
      : (row[at] ?? null),
  );
