import { groupBy } from "../../../core/groups.ts";
import { Cursor } from "../bytes.ts";
import { CODED, type Column, type MetadataTableName, TABLES } from "./layout.ts";

/** One row of a table. Rows count from 1, and 0 is none. */
export interface MetadataToken {
  table: string;
  row: number;
}

interface Place {
  start: number;
  rowBytes: number;
  columns: Record<string, { offset: number; bytes: number; kind: string | number }>;
}

const CHOICES = new Map(
  Object.entries(CODED).map(([kind, list]) => {
    const tables = list.split(" ");
    return [kind, { tables, bits: Math.ceil(Math.log2(tables.length)) }];
  }),
);
const HEAP_FLAGS: Record<string, number> = { string: 1, guid: 2, blob: 4 };
const EXTRA_DATA = 0x40;

export function decodeToken(kind: string, value: number): MetadataToken {
  const { tables = [], bits = 0 } = CHOICES.get(kind) ?? {};
  return { table: tables[value % 2 ** bits] ?? "-", row: value >>> bits };
}

/** An assembly's tables, read in place. */
export class Metadata {
  #data: Buffer;
  #strings: Buffer;
  #blobs: Buffer;
  #counts = new Map<string, number>();
  #places = {} as Record<MetadataTableName, Place>;
  #owned = new Map<MetadataTableName, Map<string, number[]>>();

  constructor(streams: ReadonlyMap<string, Buffer>) {
    const none = Buffer.alloc(0);
    const data = streams.get("#~") ?? streams.get("#-") ?? none;
    this.#data = data;
    this.#strings = streams.get("#Strings") ?? none;
    this.#blobs = streams.get("#Blob") ?? none;
    const names = Object.keys(TABLES) as MetadataTableName[];
    const [heaps, present] = [data.readUInt8(6), data.readBigUInt64LE(8)];
    let start = 24;
    for (let number = 0; number < 64; number++) {
      if (!((present >> BigInt(number)) & 1n)) continue;
      this.#counts.set(names[number] ?? "unknown", data.readUInt32LE(start));
      start += 4;
    }
    if (heaps & EXTRA_DATA) start += 4;
    for (const table of names) {
      if (table.endsWith("Ptr") && this.count(table)) throw new Error("its tables are in edit-and-continue order");
      const place: Place = { start, rowBytes: 0, columns: {} };
      for (const [column, kind] of Object.entries(TABLES[table])) {
        const bytes = this.#width(kind, heaps);
        place.columns[column] = { offset: place.rowBytes, bytes, kind };
        place.rowBytes += bytes;
      }
      this.#places[table] = place;
      start += place.rowBytes * this.count(table);
    }
    if (start > data.length) throw new Error("the data ends too early");
  }

  count = (table: string): number => this.#counts.get(table) ?? 0;

  rows = (table: MetadataTableName): number[] => span(1, this.count(table) + 1);

  number<T extends MetadataTableName>(table: T, row: number, column: Column<T>): number {
    const { start, rowBytes, columns } = this.#places[table];
    const place = columns[column];
    if (!place || row < 1 || row > this.count(table)) throw new RangeError(`no row ${row} in ${table}`);
    return this.#data.readUIntLE(start + (row - 1) * rowBytes + place.offset, place.bytes);
  }

  text<T extends MetadataTableName>(table: T, row: number, column: Column<T>): string {
    const start = this.number(table, row, column);
    return this.#strings.toString("utf8", start, this.#strings.indexOf(0, start));
  }

  blob<T extends MetadataTableName>(table: T, row: number, column: Column<T>): Cursor {
    const heap = new Cursor(this.#blobs, this.number(table, row, column));
    return new Cursor(heap.take(heap.compressed()));
  }

  token<T extends MetadataTableName>(table: T, row: number, column: Column<T>): MetadataToken {
    const kind = String(this.#places[table].columns[column]?.kind);
    const value = this.number(table, row, column);
    return CHOICES.has(kind) ? decodeToken(kind, value) : { table: kind, row: value };
  }

  /** The rows that a column starts. They run up to where the next row's start. */
  list<T extends MetadataTableName>(table: T, row: number, column: Column<T>): number[] {
    const first = this.token(table, row, column);
    const end = this.count(first.table) + 1;
    return span(first.row, row < this.count(table) ? Math.min(end, this.number(table, row + 1, column)) : end);
  }

  /** The rows of `table` whose `owner` column names this row. */
  ownedBy(table: MetadataTableName, owner: MetadataToken): number[] {
    let groups = this.#owned.get(table);
    if (!groups) {
      groups = groupBy(this.rows(table), (row) => keyOf(this.token(table as "Constant", row, "owner")));
      this.#owned.set(table, groups);
    }
    return groups.get(keyOf(owner)) ?? [];
  }

  #width(kind: string | number, heaps: number): number {
    if (typeof kind === "number") return kind;
    const heap = HEAP_FLAGS[kind];
    if (heap) return heaps & heap ? 4 : 2;
    const { tables, bits } = CHOICES.get(kind) ?? { tables: [kind], bits: 0 };
    return Math.max(...tables.map(this.count)) < 2 ** (16 - bits) ? 2 : 4;
  }
}

const keyOf = ({ table, row }: MetadataToken) => table + row;
const span = (from: number, to: number) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
