import { groupBy } from "../../../core/groups.ts";
import { ByteReader } from "../byte-reader.ts";
import { CODED_INDEXES, type Column, METADATA_TABLES, type MetadataTableName } from "./layout.ts";

/** One row of a table. Rows count from 1, and 0 is none. */
export interface MetadataToken {
  table: string;
  row: number;
}

interface TableLayout {
  start: number;
  rowBytes: number;
  columns: Record<string, { offset: number; bytes: number; kind: string | number }>;
}

const CODED_TABLES = new Map(
  Object.entries(CODED_INDEXES).map(([kind, list]) => {
    const tables = list.split(" ");
    return [kind, { tables, bits: Math.ceil(Math.log2(tables.length)) }];
  }),
);
/** The bit in the header that says that a heap is large, so that an index into it takes four bytes and not two. */
const HEAP_FLAGS: Record<string, number> = { string: 1, guid: 2, blob: 4 };
/** The bit in the header that says that four more bytes follow the row counts. */
const EXTRA_DATA = 0x40;
const HEADER_BYTES = 24;

/** Splits a coded index into its table and its row: `decodeToken("TypeDefOrRef", 9)` is row 2 of TypeRef. */
export function decodeToken(kind: string, value: number): MetadataToken {
  const { tables = [], bits = 0 } = CODED_TABLES.get(kind) ?? {};
  return { table: tables[value % 2 ** bits] ?? "-", row: value >>> bits };
}

/** An assembly's tables, read in place. */
export class Metadata {
  #data: Buffer;
  #strings: Buffer;
  #blobs: Buffer;
  #counts = new Map<string, number>();
  #layouts = {} as Record<MetadataTableName, TableLayout>;
  #rowsByOwner = new Map<MetadataTableName, Map<string, number[]>>();

  constructor(streams: ReadonlyMap<string, Buffer>) {
    const none = Buffer.alloc(0);
    const data = streams.get("#~") ?? streams.get("#-") ?? none;
    this.#data = data;
    this.#strings = streams.get("#Strings") ?? none;
    this.#blobs = streams.get("#Blob") ?? none;

    // The header has a bit for each table that is present, and is followed by the row count of each of those.
    const names = Object.keys(METADATA_TABLES) as MetadataTableName[];
    const heaps = data.readUInt8(6);
    const present = data.readBigUInt64LE(8);
    let start = HEADER_BYTES;
    for (let number = 0; number < 64; number++) {
      if (!((present >> BigInt(number)) & 1n)) continue;
      this.#counts.set(names[number] ?? "unknown", data.readUInt32LE(start));
      start += 4;
    }
    if (heaps & EXTRA_DATA) start += 4;

    // The tables follow one another with no gaps, so each starts where the last one ends.
    for (const table of names) {
      if (table.endsWith("Ptr") && this.count(table)) throw new Error("its tables are in edit-and-continue order");
      const layout: TableLayout = { start, rowBytes: 0, columns: {} };
      for (const [column, kind] of Object.entries(METADATA_TABLES[table])) {
        const bytes = this.#measureColumn(kind, heaps);
        layout.columns[column] = { offset: layout.rowBytes, bytes, kind };
        layout.rowBytes += bytes;
      }
      this.#layouts[table] = layout;
      start += layout.rowBytes * this.count(table);
    }
    if (start > data.length) throw new Error("the data ends too early");
  }

  count = (table: string): number => this.#counts.get(table) ?? 0;

  rows = (table: MetadataTableName): number[] => listRange(1, this.count(table) + 1);

  number<T extends MetadataTableName>(table: T, row: number, column: Column<T>): number {
    const { start, rowBytes, columns } = this.#layouts[table];
    const layout = columns[column];
    if (!layout || row < 1 || row > this.count(table)) throw new RangeError(`no row ${row} in ${table}`);
    return this.#data.readUIntLE(start + (row - 1) * rowBytes + layout.offset, layout.bytes);
  }

  text<T extends MetadataTableName>(table: T, row: number, column: Column<T>): string {
    const start = this.number(table, row, column);
    return this.#strings.toString("utf8", start, this.#strings.indexOf(0, start));
  }

  blob<T extends MetadataTableName>(table: T, row: number, column: Column<T>): ByteReader {
    const heap = new ByteReader(this.#blobs, this.number(table, row, column));
    return new ByteReader(heap.take(heap.readCompressed()));
  }

  token<T extends MetadataTableName>(table: T, row: number, column: Column<T>): MetadataToken {
    const kind = String(this.#layouts[table].columns[column]?.kind);
    const value = this.number(table, row, column);
    return CODED_TABLES.has(kind) ? decodeToken(kind, value) : { table: kind, row: value };
  }

  /** A type stores only the row of its first method or field. Its list ends where the next type's begins. */
  list<T extends MetadataTableName>(table: T, row: number, column: Column<T>): number[] {
    const first = this.token(table, row, column);
    const end = this.count(first.table) + 1;
    const isLastRow = row >= this.count(table);
    return listRange(first.row, isLastRow ? end : Math.min(end, this.number(table, row + 1, column)));
  }

  /** The rows of `table` whose `owner` column names this row. */
  findOwnedRows(table: MetadataTableName, owner: MetadataToken): number[] {
    let groups = this.#rowsByOwner.get(table);
    if (!groups) {
      groups = groupBy(this.rows(table), (row) => toTokenKey(this.token(table as "Constant", row, "owner")));
      this.#rowsByOwner.set(table, groups);
    }
    return groups.get(toTokenKey(owner)) ?? [];
  }

  /** An index takes two bytes where all the rows that it can name fit into them, and otherwise four. */
  #measureColumn(kind: string | number, heaps: number): number {
    if (typeof kind === "number") return kind;
    const heap = HEAP_FLAGS[kind];
    if (heap) return heaps & heap ? 4 : 2;
    const { tables, bits } = CODED_TABLES.get(kind) ?? { tables: [kind], bits: 0 };
    return Math.max(...tables.map(this.count)) < 2 ** (16 - bits) ? 2 : 4;
  }
}

const toTokenKey = ({ table, row }: MetadataToken) => table + row;
const listRange = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
