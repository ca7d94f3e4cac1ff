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
  let rows = 0;

  function visit(value: unknown, depth: number): void {
    if (depth > MAX_JSON_DEPTH) throw new Failure("invalid_input", m.jsonTooDeep(source.label, MAX_JSON_DEPTH));
    if (typeof value === "string") {
      if (holdsDesign("", value)) readRow([["", value]]);
      else if (/[[{]/.test(value) || mentionsMetadata(value))
        visit(extractJson(value) ?? refuseIfMetadata(value), depth + 1);
    } else if (Array.isArray(value)) {
      for (const item of withHeader(value[0], value.slice(1)) ?? value) visit(item, depth + 1);
    } else if (isRecord(value) && !readReply(value) && !readRow(Object.entries(value))) {
      // An MCP server that gives structured content repeats it, perhaps shortened, as text.
      if (value.structuredContent) return void visit(value.structuredContent, depth + 1);
      const header = value.columns ?? value.fields ?? value.metaData ?? value.headers;
      for (const item of Object.values(value)) visit(withHeader(header, item) ?? item, depth + 1);
    }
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

  function readRow(cells: [string, unknown][]): boolean {
    const row = readMetadataRow(cells);
    const documents = cells.flatMap(([column, cell]) =>
      typeof cell === "string" && holdsDesign(column, cell) ? cell : [],
    );
    const label = documents.length ? `${source.label} [${row.number ?? row.id ?? ++rows}]` : source.label;
    for (const xml of documents) designs.push(...readXmlDesigns(xml, row, { ...source, label }));
    const isRow = cells.some(([column]) => /^fid$/i.test(column));
    const reference = documents.length || !isRow ? undefined : readEnterpriseReference(row, source);
    if (reference?.part === "lookup") designs.push(reference);
    else if (reference && enums.has(reference.id)) enums.get(reference.id)?.elements.push(...reference.elements);
    else if (reference) enums.set(reference.id, reference);
    return documents.length > 0 || reference !== undefined;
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
  if (value !== undefined || !/^[[{].*[\]}]\r?\n/.test(inner)) return value;
  const lines = text
    .trim()
    .split(/(?:\r?\n)+/)
    .map(parseJson);
  return lines.includes(undefined) ? undefined : lines;
}

/** Rows that come as lists, with their columns named apart from them, as records. */
function withHeader(header: unknown, rows: unknown): Record<string, unknown>[] | undefined {
  if (!Array.isArray(header) || !Array.isArray(rows) || !rows.length || !rows.every(Array.isArray)) return undefined;
  const names = header.map((column) => (isRecord(column) ? column.name : column));
  if (!names.every((name) => typeof name === "string" && name.length <= 128)) return undefined;
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}
