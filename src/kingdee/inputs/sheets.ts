import { Failure } from "../../core/failure.ts";
import { m } from "./messages.ts";
import { listZip, MAX_ZIP_BYTES } from "./zip.ts";

/** Rows of trimmed cells. The first is the header. */
export type Sheet = string[][];

type IsHeader = (cells: readonly string[]) => boolean;

const DELIMITERS = [",", "\t", ";", "|"];
/** How far down a header may stand, below titles and notes. */
const HEADER_ROWS = 30;

/** CSV with whichever delimiter gives a header; undefined where none does. */
export async function readDelimited(text: string, label: string, isHeader: IsHeader): Promise<Sheet | undefined> {
  const { CsvError, parse } = await import("csv-parse/sync");
  const read = (delimiter: string, to = -1): Sheet =>
    parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      // With the wrong delimiter, quotes fall anywhere.
      skip_records_with_error: to > 0,
      ltrim: true,
      to,
    }).map((row) => row.map((cell) => cell.trim()));
  try {
    const delimiter = DELIMITERS.find((candidate) => read(candidate, HEADER_ROWS).some(isHeader));
    return delimiter === undefined ? undefined : dropRowsAboveHeader(read(delimiter), isHeader);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Failure("invalid_input", m.malformedCsv(`${label}:${error.lines}`, error.code));
  }
}

/** Each sheet of an xlsx workbook that has a header. */
export async function readWorkbook(bytes: Buffer, label: string, isHeader: IsHeader): Promise<Sheet[]> {
  // The workbook library has no limits of its own, so each part is first expanded under ours.
  for (const part of await listZip(bytes, label, /./, MAX_ZIP_BYTES)) await part.read();
  const { default: read } = await import("read-excel-file/node");
  const sheets = await read(bytes).catch((cause) => {
    throw new Failure("invalid_input", m.badWorkbook(label), { cause });
  });
  return sheets
    .map(({ data }) => data.map((row) => row.map(cellToText)))
    .map((rows) => dropRowsAboveHeader(rows, isHeader))
    .filter((sheet) => sheet !== undefined);
}

function cellToText(cell: unknown): string {
  // A workbook's dates have no time zone, and the library gives them as UTC. Its arithmetic is off by milliseconds.
  if (cell instanceof Date) return new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  // Excel keeps 15 digits. Written out, the zeros after them would pass for the real ones.
  if (typeof cell === "number" && Math.abs(cell) >= 1e15) return cell.toExponential();
  return String(cell ?? "").trim();
}

function dropRowsAboveHeader(rows: Sheet, isHeader: IsHeader): Sheet | undefined {
  const at = rows.slice(0, HEADER_ROWS).findIndex(isHeader);
  return at < 0 ? undefined : rows.slice(at);
}
