// The scratch database's tables: the user's sample rows, completed from the catalogue.

import { basename, extname } from "node:path";
import { Failure } from "../../../core/failure.ts";
import type { Project } from "../../../core/project.ts";
import { decodeText, readBytes } from "../../../core/text.ts";
import { type InputFile, listInputFiles } from "../../inputs/files.ts";
import { readDelimited, readWorkbook, type Sheet } from "../../inputs/sheets.ts";
import { isZip } from "../../inputs/zip.ts";
import type { Family } from "../../product.ts";
import { listFamilies, openStructures } from "../../tables/structures.ts";
import type { TableColumn } from "../../tables/table.ts";
import { parseScript } from "../syntax/script.ts";
import { addBystanders } from "./bystanders.ts";
import { inferKind, isRounded, isWholeNumber, listValues, readCell } from "./cells.ts";
import { m } from "./messages.ts";
import type { ColumnKind, Row, SampleTable } from "./types.ts";
import { findUsage, type TableUsage } from "./usage.ts";
import { classifyType, normalizeDate } from "./values.ts";

export interface Samples {
  tables: SampleTable[];
  files: InputFile[];
  /** The tables and columns that the scripts use, the catalogue knows and no sample has. */
  withoutValues: string[];
  /** Sample values that a script names in another case. */
  caseClashes: string[];
}

const EXTENSIONS = [".csv", ".tsv", ".xlsx"];
const MAX_CELLS = 5_000_000;
const MAX_COLUMNS = 1000;
/** A sub-entry also has its entry's id, and an entry its bill's, so the most specific comes first. */
const KEY_COLUMNS = ["fpkid", "fdetailid", "fentryid", "fid"];

export async function loadSamples(
  project: Project,
  family: Family | undefined,
  path: string,
  scripts: readonly string[],
  signal: AbortSignal,
): Promise<Samples> {
  const { files } = await listInputFiles(project, path, { signal, extensions: EXTENSIONS, ignored: true });
  if (files.length === 0) throw new Failure("not_found", m.noSamples(path));
  const sheets = await readSheets(files, project);
  const usage = findUsage(scripts.flatMap((text) => parseScript(text).statements));
  const structures = await openStructures(project);
  const families = listFamilies(family);
  const tables: SampleTable[] = [];
  const withBystanders: SampleTable[] = [];
  const withoutValues: string[] = [];
  try {
    for (const name of new Set([...sheets.keys(), ...usage.tables])) {
      const known = families.map((each) => structures.table(each, name)).find(Boolean)?.columns ?? [];
      const sheet = sheets.get(name);
      if (!sheet && known.length === 0) continue;
      const table = buildTable(name, sheet ?? [[]], known, usage);
      tables.push(table);
      // Any other table may be the user's own list of corrections, where an invented row would be taken for one.
      if (usage.changed.has(name) || known.length > 0) withBystanders.push(table);
      const unsampled = table.columns.slice(sheet?.[0]?.length).filter((column) => usage.names.has(column.name));
      withoutValues.push(...(sheet ? unsampled.map((column) => `${name}.${column.name}`) : [name]));
    }
  } finally {
    structures.close();
  }
  addBystanders(withBystanders, scripts.join("\n"));
  return { tables, files, withoutValues, caseClashes: tables.flatMap((table) => findCaseClashes(table, usage)) };
}

/** Each file's rows, by the name of its table. */
async function readSheets(files: readonly InputFile[], project: Project): Promise<Map<string, Sheet>> {
  const sheets = new Map<string, Sheet>();
  let cells = 0;
  for (const { path, label } of files) {
    const table = basename(path, extname(path))
      .replace(/^dbo\./i, "")
      .toLowerCase();
    if (sheets.has(table)) throw new Failure("invalid_input", m.twoSamples(table, label));
    const sheet = await readSheet(await readBytes(path), label, project);
    const [header = [], ...rows] = sheet;
    cells += header.length * rows.length;
    if (cells > MAX_CELLS || header.length > MAX_COLUMNS)
      throw new Failure("invalid_input", m.tooLarge(label, MAX_CELLS, MAX_COLUMNS));
    const names = header.map((name) => name.toLowerCase());
    if (new Set(names).size < names.length) throw new Failure("invalid_input", m.repeatedColumn(label));

    const data = rows.filter((row) => !isRuler(row) && !isRowCount(row));
    const uneven = data.find((row) => row.length < header.length || row.slice(header.length).some(Boolean));
    if (uneven)
      throw new Failure("invalid_input", m.unevenRow(label, rows.indexOf(uneven) + 1, uneven.length, header.length));
    sheets.set(table, [names, ...data]);
  }
  return sheets;
}

/** Query tools print dashes below the header. */
const isRuler = (row: readonly string[]) => row.every((cell) => /^-{2,}$|^$/.test(cell));

/** Such as "(2 rows affected)" or "(2 行受影响)". */
const isRowCount = (row: readonly string[]) => /^\(\d+ .*\)$/.test(row.join(""));

async function readSheet(bytes: Buffer, label: string, { settings }: Project): Promise<Sheet> {
  const isHeader = (least: number) => (cells: readonly string[]) =>
    cells.length >= least && cells.every((cell) => /^[\p{L}_][\p{L}\p{N}_$#.]*$/u.test(cell));
  const text = isZip(bytes) ? "" : (decodeText(bytes, settings.encoding)?.text ?? "");
  // A title above the header is one cell too, so a header of one column is the last resort.
  for (const least of [2, 1]) {
    const sheet = isZip(bytes)
      ? (await readWorkbook(bytes, label, isHeader(least)))[0]
      : await readDelimited(text, label, isHeader(least));
    if (sheet) return sheet;
  }
  throw new Failure("invalid_input", m.noHeader(label));
}

function buildTable(
  name: string,
  [header = [], ...sampled]: Sheet,
  known: readonly TableColumn[],
  usage: TableUsage,
): SampleTable {
  const types = new Map(known.map(({ column, type }) => [column.toLowerCase(), type]));
  // The sample's columns come first, and then those that only the catalogue knows.
  const columnNames = new Set([...translateHeader(header, known), ...types.keys()]);
  const columns = [...columnNames].map((column, at) => {
    const type = types.get(column);
    const values = at < header.length ? listValues(sampled.map((row) => row[at] ?? "")) : [];
    const kind = type ? classifyType(type) : inferKind(values, isUsedAsText(column, usage));
    refuseUnreadable(name, column, kind, values, usage);
    return { name: column, kind };
  });

  const rows = sampled.map((row) =>
    columns.map(({ kind }, at) => readCell(at < header.length ? row[at] : undefined, kind)),
  );
  return { name, columns, rows, key: findKeyColumn([...columnNames], rows), bystanders: [] };
}

/** A list exported from the product has the fields' keys or Chinese names for a header: 单据编号 becomes fbillno. */
function translateHeader(header: readonly string[], known: readonly TableColumn[]): readonly string[] {
  const columns = new Set(known.map(({ column }) => column.toLowerCase()));
  const translated = header.map((title) => {
    if (columns.has(title)) return title;
    const match = known.find(({ key, name }) => key?.toLowerCase() === title || name === title);
    return match?.column.toLowerCase() ?? title;
  });
  return new Set(translated).size === header.length ? translated : header;
}

/** The first of Kingdee's key columns, or else of all columns, that has a different value in every row. */
function findKeyColumn(columns: readonly string[], rows: readonly Row[]): number {
  function isKey(at: number): boolean {
    const values = new Set(rows.map((row) => row[at]));
    return at >= 0 && values.size === rows.length && !values.has(null);
  }
  const usual = KEY_COLUMNS.map((key) => columns.indexOf(key));
  return [...usual, ...columns.keys()].find(isKey) ?? 0;
}

/** A column of whole numbers stays one where a script quotes them, as in `fid = '7'`. */
const isUsedAsText = (column: string, { strings }: TableUsage) =>
  ![...(strings.get(column) ?? [])].every(isWholeNumber);

/** A value that was read wrongly would make each test on it come out wrongly. */
function refuseUnreadable(table: string, column: string, kind: ColumnKind, values: string[], usage: TableUsage) {
  if (!usage.names.has(column)) return;
  const rounded = values.find(isRounded);
  if (rounded) throw new Failure("invalid_input", m.roundedNumber(`${table}.${column}`, rounded));
  const notDate = (kind === "date" || usage.dates.has(column)) && values.find((value) => !normalizeDate(value));
  if (notDate) throw new Failure("invalid_input", m.unreadableDate(`${table}.${column}`, notDate));
}

/** The values that differ only in case from a string that their column is tested for. Databases disagree on those. */
function findCaseClashes({ name: table, columns, rows }: SampleTable, { strings }: TableUsage): string[] {
  return columns.flatMap(({ name }, at) => {
    const spelt = strings.get(name);
    if (!spelt) return [];
    const folded = new Set([...spelt].map((text) => text.toLowerCase()));
    const clash = rows.map((row) => row[at]).find((cell) => cell && !spelt.has(cell) && folded.has(cell.toLowerCase()));
    return clash ? `${table}.${name} ${JSON.stringify(clash)}` : [];
  });
}
