import { createLookalike } from "./bystanders.ts";
import { compareStates, readState, subtractRows, type TableState } from "./compare.ts";
import { openScratchDatabase } from "./database.ts";
import { runScript } from "./script.ts";
import type { Rehearsal, RehearsalRequest, Row, RowChange, SampleTable, ScriptFile } from "./types.ts";

const MINUTE_MS = 60_000;

/** A table that the repair made, with its rows after the first run. */
interface Backup {
  table: string;
  rows: string[];
}

/** Runs the repair. From where that ends, it tries a second run and, apart from it, the rollback. */
export function rehearse({ tables, repair, rollback }: RehearsalRequest): Rehearsal {
  const database = openScratchDatabase(tables);
  const columnKinds = new Map(tables.flatMap(({ columns }) => columns.map(({ name, kind }) => [name, kind] as const)));
  // Each run comes a minute after the last, so a script that stores the time shows as changing its rows again.
  let clock = Date.now() - new Date().getTimezoneOffset() * MINUTE_MS;

  function run(script: ScriptFile, keepGoing = false) {
    const now = new Date(clock).toISOString().slice(0, 19).replace("T", " ");
    clock += MINUTE_MS;
    return runScript(database, script, { columnKinds, now, keepGoing });
  }

  function readTables(): TableState[] {
    return tables.map(({ name, columns }) => {
      const sampled = columns.map((column) => column.name);
      return readState(database, name, sampled);
    });
  }

  const compare = (before: TableState[], after: TableState[]) =>
    tables.flatMap((table, at) => compareStates(table, before[at] as TableState, after[at] as TableState));

  function runAgain(repaired: TableState[], backups: readonly Backup[]): Rehearsal["secondRun"] {
    const problems = run(repair, true);
    const rewritten = backups.filter(({ table, rows }) => {
      const now = readState(database, table).rows;
      return now.length !== rows.length || subtractRows(rows, now).length > 0;
    });
    return { ...problems, changes: compare(repaired, readTables()), rewritten: rewritten.map(({ table }) => table) };
  }

  function runRepairAndRollback(): Omit<Rehearsal, "lookalikes"> {
    const original = readTables();
    const problems = run(repair);
    const repaired = readTables();
    const backups = database
      .listTables()
      .filter((name) => !tables.some((table) => table.name === name))
      .map((table) => ({ table, rows: readState(database, table).rows }));
    const firstRun = {
      repair: { ...problems, changes: compare(original, repaired) },
      created: backups.map(({ table, rows }) => ({ table, rows: rows.length })),
    };
    if (problems.failures.length > 0) return firstRun;

    const secondRun = database.tryOut(() => runAgain(repaired, backups));
    if (!rollback) return { ...firstRun, secondRun };
    const rollbackProblems = run(rollback);
    return { ...firstRun, secondRun, rollback: { ...rollbackProblems, changes: compare(original, readTables()) } };
  }

  /** The tables in which the repair picks its rows by their state rather than by their ids. */
  function findLookalikes(changes: readonly RowChange[]): string[] {
    const planted = tables.flatMap((table) => {
      const row = findChangedRow(table, changes);
      return row ? { table, lookalike: createLookalike(table, row) } : [];
    });
    if (planted.length === 0) return [];

    const readPlanted = () =>
      planted.map(({ table, lookalike }) => database.readRow(table, lookalike[table.key] ?? ""));
    for (const { table, lookalike } of planted) database.insertRows(table, [lookalike]);
    const before = readPlanted();
    run(repair);
    const after = readPlanted();
    return planted.filter((_, at) => before[at] !== after[at]).map(({ table }) => table.name);
  }

  const result = database.tryOut(runRepairAndRollback);
  return { ...result, lookalikes: findLookalikes(result.repair.changes) };
}

/** The first sample row of the table that the repair updated or deleted. */
function findChangedRow({ name, columns, rows, key }: SampleTable, changes: readonly RowChange[]): Row | undefined {
  const changed = changes.find(({ table, change, bystander }) => table === name && change !== "inserted" && !bystander);
  return changed && rows.find((cells) => changed.row === `${columns[key]?.name}=${cells[key]}`);
}
