import { isBrackets, isName, keywords, type SqlNode } from "./tree.ts";

export interface Statement {
  /** Its first node; the key of that is the verb. */
  start: SqlNode;
  nodes: SqlNode[];
  /** A dialect marker stands before it. */
  marked: boolean;
}

/** IF, BEGIN, ELSE and END are statements of their own here, so what they guard is checked like any other. */
export const KSQL_VERBS = keywords(`SELECT INSERT UPDATE DELETE MERGE WITH CREATE ALTER DROP TRUNCATE RENAME
  EXEC EXECUTE CALL IF ELSE BEGIN END`);
export const NATIVE_VERBS = keywords(
  "COMMIT ROLLBACK DECLARE SET PRINT USE WHILE RETURN GRANT REVOKE DENY RAISERROR GOTO DBCC WAITFOR",
);
/** These may also be names or parts of clauses, so they start a statement only after a separator. */
export const RARE_VERBS = keywords(`START SAVE SAVEPOINT COMMENT DO OPEN CLOSE FETCH DEALLOCATE ANALYZE VACUUM EXPLAIN
  SHOW LOCK THROW`);

const OBJECTS = keywords("TABLE VIEW DATABASE SCHEMA PROCEDURE PROC FUNCTION TRIGGER SEQUENCE");
const ROUTINES = keywords("PROCEDURE PROC FUNCTION TRIGGER");
const PARTS = keywords("INDEX COLUMN CONSTRAINT");
/** As in ON DELETE CASCADE and AFTER INSERT OR UPDATE. */
const BEFORE_AN_EVENT = keywords("ON OF FOR AFTER BEFORE OR ,");
/** FOR UPDATE, DO UPDATE and ON DUPLICATE KEY UPDATE. */
const BEFORE_AN_UPDATE = keywords("FOR DO KEY");
const BEFORE_A_SELECT = keywords("UNION ALL INTERSECT EXCEPT MINUS AS FOR");
const BEFORE_A_NAME = keywords(". , = + - / || SELECT AS BY WHERE AND OR SET");
const CURSOR_VERBS = keywords("OPEN FETCH CLOSE DEALLOCATE");
const AFTER_A_COLUMN = keywords("FROM AS INTO WHERE IS IN LIKE NOT BETWEEN");
export const GRANTS = keywords("GRANT REVOKE DENY");
const ROUTINE_OPTIONS = keywords("ENCRYPTION RECOMPILE SCHEMABINDING EXECUTE");
const CHANGES = keywords("INSERT UPDATE DELETE MERGE");
/** How many nodes are looked at to tell what a verb belongs to. */
const LOOKAHEAD = 6;

/** The statement that is being read, with the keys of its nodes so far. */
interface OpenStatement {
  statement: Statement;
  seen: Set<string>;
}

/**
 * Splits a script at separators, and where there are none, at each verb that cannot belong to the statement so far.
 * `UPDATE a SET x = 1 DELETE FROM b` is two statements, and `INSERT INTO a SELECT x FROM b` is one.
 */
export function splitStatements(nodes: readonly SqlNode[]): Statement[] {
  const statements: Statement[] = [];
  let open: OpenStatement | undefined;
  let marked = false;

  for (const [index, node] of nodes.entries()) {
    if (node.kind === "separator") {
      open = undefined;
    } else if (node.kind === "comment") {
      // The only comments that are left are dialect markers.
      marked = true;
    } else {
      if (!open || startsStatement(nodes, index, open)) {
        open = { statement: { start: node, nodes: [], marked }, seen: new Set() };
        statements.push(open.statement);
      }
      open.statement.nodes.push(node);
      open.seen.add(node.key);
      marked = false;
    }
  }
  return statements;
}

function startsStatement(nodes: readonly SqlNode[], index: number, open: OpenStatement): boolean {
  const key = nodes[index]?.key;
  if (KSQL_VERBS.has(key) || NATIVE_VERBS.has(key)) return !continues(open, nodes.slice(index, index + LOOKAHEAD));
  return CURSOR_VERBS.has(key) && startsCursorStatement(nodes[index - 1], nodes.slice(index, index + LOOKAHEAD));
}

/** Whether it is a CREATE or an ALTER. */
export const isDefinition = ({ start }: Statement): boolean => start.key === "CREATE" || start.key === "ALTER";

/** The PROCEDURE, FUNCTION or TRIGGER of a statement that defines one, as in `CREATE OR ALTER PROC`. */
export const findRoutineKeyword = (statement: Statement): SqlNode | undefined =>
  isDefinition(statement) ? statement.nodes.slice(1, 4).find(({ key }) => ROUTINES.has(key)) : undefined;

/** Whether the verb that `ahead` starts with is part of the open statement. */
function continues({ statement, seen }: OpenStatement, ahead: readonly SqlNode[]): boolean {
  const [verb, next] = ahead;
  const start = statement.start.key;
  const previous = statement.nodes.at(-1)?.key ?? "";
  const defines = isDefinition(statement);
  // An INSERT or a WITH is not over until it has one of these.
  const hasBody = ["SELECT", "VALUES", "UPDATE", "DELETE", "MERGE"].some((key) => seen.has(key));
  // GRANT SELECT, UPDATE ON t
  const listsPrivileges = GRANTS.has(start) && !["ON", "TO", "FROM"].some((key) => seen.has(key));
  if (previous === "." || listsPrivileges) return true;

  if (CHANGES.has(verb?.key)) {
    // WITH c AS (…) UPDATE t
    if (start === "WITH" && !hasBody && !seen.has("INSERT")) return true;
    // WHEN MATCHED THEN UPDATE, and Oracle's DELETE WHERE after it
    if (seen.has("MERGE") && (previous === "THEN" || next?.key === "WHERE")) return true;
    if (isUpdateTest(ahead)) return true;
    if (defines) return BEFORE_AN_EVENT.has(previous) && isEvent(ahead);
    return verb?.key === "UPDATE" && BEFORE_AN_UPDATE.has(previous);
  }

  switch (verb?.key) {
    case "SELECT": {
      const awaitsSelect = !hasBody && (start === "WITH" || seen.has("INSERT"));
      return awaitsSelect || BEFORE_A_SELECT.has(previous);
    }
    case "WITH":
      // WITH (NOLOCK), CREATE VIEW v AS WITH c AS (…), and INSERT INTO t WITH c AS (…)
      return !startsCte(ahead) || previous === "AS" || (start === "INSERT" && !hasBody);
    case "SET":
      // ON DELETE SET NULL, a MERGE's UPDATE SET, and an UPDATE's own SET
      return defines || previous === "UPDATE" || (seen.has("UPDATE") && !seen.has("SET"));
    case "ALTER":
    case "DROP":
    case "RENAME":
    case "TRUNCATE": {
      // CREATE OR ALTER, and ON COMMIT DROP
      if (previous === "OR" || previous === "COMMIT") return defines;
      // The function TRUNCATE(x, 2)
      if (start !== "ALTER") return isBrackets(next);
      // ALTER TABLE t DROP COLUMN c goes on. DROP TABLE u and DROP INDEX i ON u are new statements.
      const namesItsTable = next?.key === "INDEX" && (ahead[3]?.key === "." || ahead[3]?.key === "ON");
      return !OBJECTS.has(next?.key) && !namesItsTable;
    }
    case "IF":
      // END IF; the function IF(a, b, c); DROP TABLE IF EXISTS
      if (previous === "END") return next?.kind === "separator";
      return BEFORE_A_NAME.has(previous) || OBJECTS.has(previous) || PARTS.has(previous);
    case "CREATE":
      return false;
    default:
      // A definition has ON COMMIT. Elsewhere, a verb that stands where a name belongs is a name.
      return defines ? previous === "ON" : BEFORE_A_NAME.has(previous);
  }
}

/** In a trigger, `UPDATE(col)` asks whether the column was set. A statement has a table there, or a subquery. */
export const isUpdateTest = ([verb, next]: readonly SqlNode[]): boolean =>
  verb?.key === "UPDATE" && isBrackets(next) && next.nodes.length === 1;

/** `UPDATE AS SET NOCOUNT ON` ends a trigger's header, while `UPDATE t SET` starts a statement. */
const isEvent = ([, next, after]: readonly SqlNode[]) =>
  next?.key === "AS" || (next?.key !== "FROM" && after?.key !== "SET");

/** A cursor's statement, as against paging's `FETCH NEXT 10 ROWS ONLY` or a column named `open`. */
function startsCursorStatement(previous: SqlNode | undefined, [verb, ...rest]: readonly SqlNode[]): boolean {
  if (BEFORE_A_NAME.has(previous?.key)) return false;
  if (verb?.key === "FETCH") return !rest.slice(0, 4).some(({ key }) => key === "ROW" || key === "ROWS");
  const [name] = rest;
  return (isName(name) || name?.kind === "parameter") && !AFTER_A_COLUMN.has(name.key);
}

/** `WITH name AS (…)` or `WITH name (a, b) AS (…)`, as against a hint such as `WITH (NOLOCK)`. */
export function startsCte([first, ...rest]: readonly SqlNode[]): boolean {
  const [name, ...after] = rest[0]?.key === "RECURSIVE" ? rest.slice(1) : rest;
  if (first?.key !== "WITH" || !isName(name) || ROUTINE_OPTIONS.has(name.key)) return false;
  const afterColumns = isBrackets(after[0]) ? after[1] : after[0];
  return afterColumns?.key === "AS";
}
