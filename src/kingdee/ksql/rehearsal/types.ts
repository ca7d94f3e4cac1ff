// What goes to the rehearsal's process and what comes back. All of it is plain JSON.

/** Numbers are kept as text, since Cosmic's ids have more digits than a double holds. */
export type Cell = string | null;
export type Row = Cell[];

export type ColumnKind = "integer" | "decimal" | "date" | "text";

export interface SampleTable {
  /** In lower case, as are the columns. */
  name: string;
  columns: { name: string; kind: ColumnKind }[];
  rows: Row[];
  /** The column that tells one row from another. */
  key: number;
  /** Invented rows that no script names. */
  bystanders: Row[];
}

export interface ScriptFile {
  path: string;
  text: string;
}

export interface RehearsalRequest {
  tables: SampleTable[];
  repair: ScriptFile;
  rollback?: ScriptFile;
}

export type ProblemCause =
  | "no_table"
  | "no_column"
  | "table_exists"
  | "many_rows"
  | "zero_divisor"
  | "raised"
  | "malformed"
  | "refused"
  | "integer_division"
  | "not_translated";

/** The statement was left out, since the rehearsal cannot say what it does. Any other cause is the script's failure. */
export const isNotRehearsed = (cause: ProblemCause): boolean =>
  cause === "not_translated" || cause === "integer_division";

/** A statement that failed, or that could not be rehearsed. */
export interface StatementProblem {
  path: string;
  line: number;
  statement: string;
  cause: ProblemCause;
  detail: string;
}

export interface RowChange {
  table: string;
  change: "updated" | "inserted" | "deleted";
  /** As `fid=7`. */
  row: string;
  bystander: boolean;
  cells: { column: string; before: Cell; after: Cell }[];
}

/** What one run of one script did. */
export interface ScriptResult {
  /** Against the state before the script; for a rollback, against the state before the repair. */
  changes: RowChange[];
  failures: StatementProblem[];
  skipped: StatementProblem[];
}

export interface Rehearsal {
  repair: ScriptResult;
  /** The tables that the repair made and left, such as its backup. */
  created: { table: string; rows: number }[];
  /** The tables in which the repair also changes a row that differs from a changed one only in its ids and numbers. */
  lookalikes: string[];
  /** These are absent where the repair failed. */
  secondRun?: ScriptResult & { rewritten: string[] };
  rollback?: ScriptResult;
}

/** Stops one statement. */
export class StatementError extends Error {
  readonly code: ProblemCause;

  constructor(code: ProblemCause, detail: string) {
    super(detail);
    this.code = code;
  }
}
