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
/** Also names and parts of clauses, so they start a statement only after a separator. */
export const RARE_VERBS = keywords(`START SAVE SAVEPOINT COMMENT DO OPEN CLOSE FETCH DEALLOCATE ANALYZE VACUUM EXPLAIN
  SHOW LOCK THROW`);

const OBJECTS = keywords("TABLE VIEW DATABASE SCHEMA PROCEDURE PROC FUNCTION TRIGGER SEQUENCE");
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

/** Splits a script at separators, and where there are none, at each verb that cannot belong to the statement so far. */
export function splitStatements(nodes: readonly SqlNode[]): Statement[] {
  const statements: Statement[] = [];
  let current: Statement | undefined;
  let seen = new Set<string>();
  let marked = false;

  for (const [index, node] of nodes.entries()) {
    if (node.kind === "separator") current = undefined;
    else if (node.kind === "comment") marked = true;
    else {
      const isVerb = KSQL_VERBS.has(node.key) || NATIVE_VERBS.has(node.key);
      const ahead = isVerb || CURSOR_VERBS.has(node.key) ? nodes.slice(index, index + 6) : [];
      if (!current || (isVerb ? !continues(current, seen, ahead) : startsCursorStatement(nodes[index - 1], ahead))) {
        current = { start: node, nodes: [], marked };
        statements.push(current);
        seen = new Set();
      }
      current.nodes.push(node);
      seen.add(node.key);
      marked = false;
    }
  }
  return statements;
}

function continues({ start, nodes }: Statement, seen: ReadonlySet<string>, ahead: readonly SqlNode[]): boolean {
  const [node, next] = ahead;
  const previous = nodes.at(-1)?.key ?? "";
  const defines = start.key === "CREATE" || start.key === "ALTER";
  const hasSource = ["SELECT", "VALUES", "UPDATE", "DELETE", "MERGE"].some((key) => seen.has(key));
  const grants = GRANTS.has(start.key) && !["ON", "TO", "FROM"].some((key) => seen.has(key));
  if (previous === "." || grants) return true;

  if (CHANGES.has(node?.key)) {
    if (start.key === "WITH" && !hasSource && !seen.has("INSERT")) return true;
    if (seen.has("MERGE") && (previous === "THEN" || next?.key === "WHERE")) return true;
    if (isUpdateTest(ahead)) return true;
    if (defines) return BEFORE_AN_EVENT.has(previous) && isEvent(ahead);
    return node?.key === "UPDATE" && BEFORE_AN_UPDATE.has(previous);
  }
  switch (node?.key) {
    case "SELECT":
      return BEFORE_A_SELECT.has(previous) || (!hasSource && (start.key === "WITH" || seen.has("INSERT")));
    case "WITH":
      return !startsCte(ahead) || previous === "AS" || (start.key === "INSERT" && !hasSource);
    case "SET":
      return defines || previous === "UPDATE" || (seen.has("UPDATE") && !seen.has("SET"));
    case "ALTER":
    case "DROP":
    case "RENAME":
    case "TRUNCATE": {
      const ownIndex = next?.key === "INDEX" && (ahead[3]?.key === "." || ahead[3]?.key === "ON");
      if (previous === "OR" || previous === "COMMIT") return defines;
      return start.key === "ALTER" ? !OBJECTS.has(next?.key) && !ownIndex : isBrackets(next);
    }
    case "IF":
      if (previous === "END") return next?.kind === "separator";
      return BEFORE_A_NAME.has(previous) || OBJECTS.has(previous) || PARTS.has(previous);
    case "CREATE":
      return false;
    default:
      return (BEFORE_A_NAME.has(previous) && !defines) || (defines && previous === "ON");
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
  if (!CURSOR_VERBS.has(verb?.key) || BEFORE_A_NAME.has(previous?.key)) return false;
  if (verb?.key === "FETCH") return !rest.slice(0, 4).some(({ key }) => key === "ROW" || key === "ROWS");
  const [name] = rest;
  return (isName(name) || name?.kind === "parameter") && !AFTER_A_COLUMN.has(name.key);
}

/** `WITH name AS (…)`, as against a hint such as `WITH (NOLOCK)`. */
export function startsCte([first, ...rest]: readonly SqlNode[]): boolean {
  const [name, ...after] = rest[0]?.key === "RECURSIVE" ? rest.slice(1) : rest;
  const isOption = ROUTINE_OPTIONS.has(name?.key);
  return first?.key === "WITH" && isName(name) && !isOption && after[isBrackets(after[0]) ? 1 : 0]?.key === "AS";
}
