import { Failure } from "../../core/failure.ts";
import { m as core } from "../../core/messages.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { decodeText, readBytes } from "../../core/text.ts";
import type { UncheckedFile } from "../findings/report.ts";
import { readEach } from "../inputs/each.ts";
import { type InputFile, listInputFiles } from "../inputs/files.ts";
import { readDelimited, readWorkbook } from "../inputs/sheets.ts";
import { isZip } from "../inputs/zip.ts";
import type { Family } from "../product.ts";
import { readDictionaryPage } from "./dictionary.ts";
import { isExportHeader, readExport } from "./export.ts";
import { storeTables } from "./imported.ts";
import { m } from "./messages.ts";
import type { TableDescription } from "./table.ts";

/** A whole database has some 600,000 columns. */
const MAX_EXPORT_BYTES = 128 * 1024 * 1024;
const EXTENSIONS = [".md", ".csv", ".tsv", ".txt", ".xlsx"];

/** Imports a column export, a dictionary page or a folder of them. A dictionary is Cosmic's; an export needs `family`. */
export async function importTables(
  folders: ProjectFolders,
  spelt: string,
  family: Family | undefined,
  signal: AbortSignal,
): Promise<{ tables: TableDescription[]; unread: UncheckedFile[] }> {
  const { folder, files } = await listInputFiles(folders, spelt, { signal, extensions: EXTENSIONS, ignored: true });
  const found: TableDescription[][] = [];
  const read = async (file: InputFile) => void found.push(await readTables(file, family));
  // In a folder, a file that is refused is listed and the others are imported. One file alone fails the call.
  let unread: UncheckedFile[] = [];
  if (folder) unread = await readEach(files, signal, read);
  else await Promise.all(files.map(read));

  const tables = found.flat();
  if (!tables.length && !unread.length) throw new Failure("not_found", m.nothingToImport(spelt));
  if (tables.length) await storeTables(folders, tables);
  return { tables, unread };
}

async function readTables({ path, label }: InputFile, family: Family | undefined): Promise<TableDescription[]> {
  const bytes = await readBytes(path, MAX_EXPORT_BYTES);
  const text = isZip(bytes) ? "" : decodeText(bytes)?.text;
  if (text === undefined)
    throw new Failure("invalid_input", /\.xlsx?$/i.test(path) ? m.oldWorkbook(label) : core.binary(label));
  if (/\.md$/i.test(path)) return readDictionaryPage(text, label);
  const sheets = isZip(bytes)
    ? await readWorkbook(bytes, label, isExportHeader)
    : [await readDelimited(text, label, isExportHeader)].filter((sheet) => sheet !== undefined);
  if (!sheets.length) return [];
  if (!family) throw new Failure("invalid_call", m.whichProduct(label));
  return readExport(sheets, family, label);
}
