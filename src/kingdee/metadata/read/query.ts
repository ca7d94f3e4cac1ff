import { Failure } from "../../../core/failure.ts";
import { parseJson } from "../../../core/records.ts";
import { isRecord } from "../../../core/schema.ts";
import type { Design, DesignSource } from "../design.ts";
import { readBusinessInfo, readRefusal } from "./business-info.ts";
import { holdsDesign, mentionsMetadata, readXmlDesigns } from "./document.ts";
import { readEnterpriseReference } from "./enterprise.ts";
import { m } from "./messages.ts";
import { parsePythonRows } from "./python.ts";
import { readMetadataRow } from "./row.ts";

const MAX_JSON_DEPTH = 32;

/** The designs in a database query's result, however a tool or an MCP server wrapped its rows. */
export function readResultDesigns(result: unknown, source: DesignSource): Design[] {
  const designs: Design[] = [];
  const enums = new Map<string, Design>();
  let unnamedRows = 0;

  function visit(value: unknown, depth: number): void {
    if (depth > MAX_JSON_DEPTH) throw new Failure("invalid_input", m.jsonTooDeep(source.label, MAX_JSON_DEPTH));
    if (typeof value === "string") {
      visitText(value, depth);
    } else if (Array.isArray(value)) {
      for (const item of withHeader(value[0], value.slice(1)) ?? value) visit(item, depth + 1);
    } else if (isRecord(value)) {
      visitRecord(value, depth);
    }
  }

  /** A string may be a document, or hold a whole result again as JSON. */
  function visitText(text: string, depth: number): void {
    if (holdsDesign("", text)) {
      readRow([["", text]]);
    } else if (/[[{]/.test(text) || mentionsMetadata(text)) {
      visit(extractJson(text) ?? refuseIfMetadata(text), depth + 1);
    }
  }

  function visitRecord(record: Record<string, unknown>, depth: number): void {
    if (readReply(record) || readRow(Object.entries(record))) return;
    // An MCP server that gives structured content repeats it, perhaps shortened, as text.
    if (record.structuredContent) {
      visit(record.structuredContent, depth + 1);
      return;
    }
    const header = record.columns ?? record.fields ?? record.metaData ?? record.headers;
    for (const item of Object.values(record)) visit(withHeader(header, item) ?? item, depth + 1);
  }

  function readReply(reply: unknown): boolean {
    const refusal = readRefusal(reply);
    if (refusal !== undefined) throw new Failure("invalid_input", m.savedRefusal(source.label, refusal));
    const design = readBusinessInfo(reply, source);
    if (design) designs.push(design);
    return design !== undefined;
  }

  function refuseIfMetadata(text: string): undefined {
    if (mentionsMetadata(text)) throw new Failure("invalid_input", m.unreadableResult(source.label));
  }

  /** Says whether the cells were a row of a metadata table. */
  function readRow(cells: [string, unknown][]): boolean {
    const row = readMetadataRow(cells);
    const documents = cells.flatMap(([column, cell]) =>
      typeof cell === "string" && holdsDesign(column, cell) ? cell : [],
    );
    if (documents.length > 0) {
      const label = `${source.label} [${row.number ?? row.id ?? ++unnamedRows}]`;
      for (const xml of documents) designs.push(...readXmlDesigns(xml, row, { ...source, label }));
      return true;
    }

    const hasId = cells.some(([column]) => /^fid$/i.test(column));
    const reference = hasId ? readEnterpriseReference(row, source) : undefined;
    if (!reference) return false;
    // Each value of a list is a row, and together they are one design.
    const sameList = enums.get(reference.id);
    if (reference.part === "lookup") designs.push(reference);
    else if (sameList) sameList.elements.push(...reference.elements);
    else enums.set(reference.id, reference);
    return true;
  }

  visit(result, 0);
  return [...designs, ...enums.values()];
}

/** JSON as it is, as JSON Lines, as Python prints it, or with words or a code fence around it. */
export function extractJson(text: string): unknown {
  const whole = parseJson(text) ?? parsePythonRows(text);
  if (whole !== undefined) return whole;

  const inner = text.slice(text.search(/[[{]/), Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1);
  const value = parseJson(inner);
  if (value !== undefined) return value;

  const isFirstLineWhole = /^[[{].*[\]}]\r?\n/.test(inner);
  if (!isFirstLineWhole) return undefined;
  const lines = text
    .trim()
    .split(/(?:\r?\n)+/)
    .map(parseJson);
  return lines.includes(undefined) ? undefined : lines;
}

/** The header `["fid"]` and the rows `[["a"]]` give `[{ fid: "a" }]`. Undefined where they have another shape. */
function withHeader(header: unknown, rows: unknown): Record<string, unknown>[] | undefined {
  const isTable = Array.isArray(rows) && rows.length > 0 && rows.every(Array.isArray);
  if (!Array.isArray(header) || !isTable) return undefined;
  const names = header.map((column) => (isRecord(column) ? column.name : column));
  if (!names.every((name) => typeof name === "string" && name.length <= 128)) return undefined;
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}
