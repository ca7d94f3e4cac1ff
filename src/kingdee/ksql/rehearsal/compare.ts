import { groupBy } from "../../../core/groups.ts";
import type { ScratchDatabase } from "./database.ts";
import type { Row, RowChange, SampleTable } from "./types.ts";

/** A table's rows at one moment, each as JSON text. */
export interface TableState {
  columns: string[];
  rows: string[];
}

/** The sample's columns come first, then any that a script added. */
export function readState(database: ScratchDatabase, table: string, sampled: readonly string[] = []): TableState {
  const columns = [...new Set([...sampled, ...database.listColumns(table)])];
  return { columns, rows: database.readRows(table, columns) };
}

export const parseRow = (text: string): Row => (JSON.parse(text) as Row[]).flat();

/** The rows of `rows` that `others` lacks. A row that stands twice needs two partners. */
export function subtractRows(rows: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const row of others) counts.set(row, (counts.get(row) ?? 0) + 1);
  return rows.filter((row) => {
    const left = counts.get(row) ?? 0;
    counts.set(row, left - 1);
    return left <= 0;
  });
}

/** A row that went and one that came with the same key are one row, updated. */
export function compareStates(table: SampleTable, before: TableState, after: TableState): RowChange[] {
  const columns = after.columns.length > before.columns.length ? after.columns : before.columns;
  const bystanders = new Set(table.bystanders.map((row) => row[table.key]));
  const gone = groupBy(subtractRows(before.rows, after.rows).map(parseRow), (row) => row[table.key]);

  function toChange(change: RowChange["change"], old: Row, now: Row): RowChange[] {
    const key = (change === "inserted" ? now : old)[table.key];
    const cells = columns
      .map((column, at) => ({ column, before: old[at] ?? null, after: now[at] ?? null }))
      .filter((cell) => cell.before !== cell.after);
    if (change === "updated" && cells.length === 0) return [];
    return [{ table: table.name, change, row: `${columns[table.key]}=${key}`, bystander: bystanders.has(key), cells }];
  }

  const changes = subtractRows(after.rows, before.rows).flatMap((text) => {
    const now = parseRow(text);
    const old = gone.get(now[table.key])?.pop();
    return toChange(old ? "updated" : "inserted", old ?? [], now);
  });
  return [...changes, ...[...gone.values()].flat().flatMap((old) => toChange("deleted", old, []))];
}
