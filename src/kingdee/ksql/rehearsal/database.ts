// The scratch database. It lives in memory and is gone with its process.

import Sqlite from "libsql";
import { type ProblemCause, type Row, type SampleTable, StatementError } from "./types.ts";
import { INTEGER_DIVISION, MANY_ROWS, NOT_A_DATE, quoteName, quoteText, SQLITE_TYPES, ZERO_DIVISOR } from "./values.ts";

const MAX_MEMORY_BYTES = 1024 ** 3;
/** SQLite's functions take at most 127 arguments. */
const COLUMNS_PER_CALL = 100;

/** What scripts ask about the database before they make or drop a table. */
const CATALOGUE_VIEWS = `
  CREATE VIEW ksql_usertables AS SELECT name COLLATE NOCASE AS ksql_tabname FROM sqlite_schema
    WHERE type = 'table' AND name NOT GLOB 'sqlite_*';
  CREATE VIEW ksql_usercolumns AS SELECT ksql_tabname AS ksql_col_tabname, name COLLATE NOCASE AS ksql_col_name
    FROM ksql_usertables, pragma_table_info(ksql_tabname);
  CREATE VIEW sysobjects AS SELECT ksql_tabname AS name, 'U' AS xtype, 'U' AS type FROM ksql_usertables;
  CREATE VIEW dual AS SELECT 'X' AS dummy;`;

/** The errors that say something about the script, each with a group for its detail. Any other is the translation's. */
const ERRORS: [RegExp, ProblemCause][] = [
  [/no such table: (?:main\.)?(.*)/, "no_table"],
  [/(?:no such column:|has no column named) (.*)/, "no_column"],
  [/table "?(.*?)"? already exists/, "table_exists"],
  [new RegExp(`${MANY_ROWS}()`), "many_rows"],
  [new RegExp(`${ZERO_DIVISOR}()`), "zero_divisor"],
  [new RegExp(`${INTEGER_DIVISION}()`), "integer_division"],
  [/(ambiguous column name.*|duplicate column name.*|.*\d+ values.*|.*columns assigned.*|integer overflow)/, "refused"],
];

export type ScratchDatabase = ReturnType<typeof openScratchDatabase>;

export function openScratchDatabase(tables: readonly SampleTable[]) {
  const database = new Sqlite(":memory:");
  database.exec(`PRAGMA hard_heap_limit = ${MAX_MEMORY_BYTES}; ${CATALOGUE_VIEWS}`);

  function explainErrors<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const { message } = error as Error;
      for (const [pattern, cause] of ERRORS) {
        const detail = pattern.exec(message)?.[1];
        if (detail !== undefined) throw new StatementError(cause, detail);
      }
      throw new StatementError("not_translated", message.includes(NOT_A_DATE) ? "text → date" : message);
    }
  }

  const selectRows = (sql: string) => explainErrors(() => database.prepare(sql).raw().all() as string[][]);
  const selectValues = (sql: string) => selectRows(sql).flat();
  const listColumns = (table: string) => selectValues(`SELECT lower(name) FROM pragma_table_info(${quoteText(table)})`);

  function insertRows({ name, columns }: SampleTable, rows: readonly Row[]): void {
    const cells = columns.map((_, at) => `value ->> ${at}`).join(", ");
    database.prepare(`INSERT INTO ${quoteName(name)} SELECT ${cells} FROM json_each(?)`).run([JSON.stringify(rows)]);
  }

  for (const table of tables) {
    const columns = table.columns.map(({ name, kind }) => `${quoteName(name)} ${SQLITE_TYPES[kind]}`);
    database.exec(`CREATE TABLE ${quoteName(table.name)} (${columns.join(", ")})`);
    insertRows(table, [...table.rows, ...table.bystanders]);
  }
  const modules = new Set(selectValues("SELECT name FROM pragma_module_list"));

  return {
    selectRows,
    listColumns,
    insertRows,
    listTables: () => selectValues("SELECT lower(ksql_tabname) FROM ksql_usertables"),
    isReserved: (name: string) => modules.has(name) || /^(?:sqlite|pragma|libsql)_/.test(name),
    /** Runs one statement, and gives the number of rows that it changed or selected. */
    execute(sql: string): number {
      if (/^(?:SELECT|WITH)\b/i.test(sql)) return Number(selectValues(`SELECT count(*) FROM (${sql})`)[0]);
      return explainErrors(() => database.prepare(sql).run().changes);
    },
    /** Without an index, a subquery on a backup of n rows takes n × n steps. */
    ensureIndex(table: string, column: string): void {
      const name = `kcode ${table} ${column}`;
      if (selectValues(`SELECT 1 FROM sqlite_schema WHERE name = ${quoteText(name)}`).length > 0) return;
      database.exec(
        `CREATE INDEX ${quoteName(name)} ON ${quoteName(table)} (${quoteName(column)}); ANALYZE ${quoteName(name)}`,
      );
    },
    /** Each row as JSON text, so that equal rows are equal strings. A column that the table lacks is NULL. */
    readRows(table: string, columns: readonly string[]): string[] {
      const present = new Set(listColumns(table));
      if (present.size === 0) return [];
      const cells = columns.map((column) => (present.has(column) ? cellAsText(quoteName(column)) : "NULL"));
      const calls: string[] = [];
      for (let at = 0; at < cells.length; at += COLUMNS_PER_CALL) {
        calls.push(`json_array(${cells.slice(at, at + COLUMNS_PER_CALL).join(", ")})`);
      }
      const [all] = selectValues(
        `SELECT group_concat('[' || ${calls.join(" || ',' || ")} || ']', char(10)) FROM ${quoteName(table)}`,
      );
      return all ? all.split("\n") : [];
    },
    /** The row with this key, in a form that is good only for comparing. */
    readRow({ name, columns, key }: SampleTable, value: string): string {
      const column = columns[key]?.name ?? "";
      const present = listColumns(name);
      if (!columns.every((each) => present.includes(each.name))) return "";
      const cells = columns.map((each) => `quote(${quoteName(each.name)})`).join(", ");
      return selectValues(
        `SELECT ${cells} FROM ${quoteName(name)} WHERE ${quoteName(column)} = ${quoteText(value)}`,
      ).join();
    },
    /** Does the work, then undoes it. */
    tryOut<T>(work: () => T): T {
      database.exec("SAVEPOINT trial");
      try {
        return work();
      } finally {
        database.exec("ROLLBACK TO trial; RELEASE trial");
      }
    },
  };
}

/** Kingdee's decimals have ten places at most, and a double has 14 good digits. The rest is noise of binary arithmetic. */
function cellAsText(column: string): string {
  const places = `max(1, min(10, 14 - length(CAST(abs(${column}) AS INTEGER))))`;
  const decimal = `rtrim(rtrim(printf('%.*f', ${places}, ${column}), '0'), '.')`;
  return `CASE typeof(${column}) WHEN 'real' THEN ${decimal} WHEN 'blob' THEN hex(${column}) ELSE CAST(${column} AS TEXT) END`;
}
