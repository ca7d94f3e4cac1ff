// Runs a script on the scratch database, with its conditions, variables and transactions.

import { findClause, withoutTop } from "../syntax/queries.ts";
import { type ParsedStatement, parseScript } from "../syntax/script.ts";
import { collectTerms } from "../syntax/terms.ts";
import {
  hasKey,
  isBrackets,
  keywords,
  listNodeSequences,
  normalizeName,
  type SqlNode,
  splitAt,
} from "../syntax/tree.ts";
import { nestBlocks, type ScriptBlock, startsTransaction } from "./blocks.ts";
import type { ScratchDatabase } from "./database.ts";
import { type ExpressionScope, renderSql } from "./expressions.ts";
import { translateColumns, translateStatement } from "./translate.ts";
import { type ColumnKind, isNotRehearsed, type ScriptFile, type ScriptResult, StatementError } from "./types.ts";
import { classifyType, quoteName, quoteText } from "./values.ts";

export interface ScriptOptions {
  columnKinds: ReadonlyMap<string, ColumnKind>;
  /** The time that GETDATE gives. */
  now: string;
  /** Goes on after a statement has failed, as many query tools do. */
  keepGoing?: boolean;
}

/** They change no row, so a rehearsal loses nothing without them. */
const WITHOUT_EFFECT = keywords("PRINT USE ANALYZE COMMENT");
const SESSION_OPTIONS = keywords(
  "NOCOUNT XACT_ABORT ANSI_NULLS ANSI_PADDING QUOTED_IDENTIFIER IDENTITY_INSERT TRANSACTION",
);
const MAX_SHOWN_LENGTH = 80;

export function runScript(
  database: ScratchDatabase,
  { path, text }: ScriptFile,
  options: ScriptOptions,
): Omit<ScriptResult, "changes"> {
  const result: Omit<ScriptResult, "changes"> = { failures: [], skipped: [] };
  const variables = new Map([
    ["@@rowcount", "0"],
    ["@@error", "0"],
    ["@@trancount", "1"],
  ]);
  // A script may mend its rows one by one, with thousands of statements of one shape.
  const indexed = new Set<string>();
  let stopped = false;
  let line = 1;
  let counted = 0;
  const { statements, faults } = parseScript(text);
  const decimalNames = new Set(statements.flatMap(listDecimalNames));

  /** Problems come in the order of the text, so the lines are counted once. */
  function record({ offset }: SqlNode, { code, message }: StatementError): void {
    line += text.slice(counted, offset).match(/\r\n?|\n/g)?.length ?? 0;
    counted = offset;
    const statement = text.slice(offset, offset + MAX_SHOWN_LENGTH).replace(/[\r\n;].*/s, "");
    const skipped = isNotRehearsed(code);
    const problems = skipped ? result.skipped : result.failures;
    problems.push({ path, line, statement, cause: code, detail: message });
    if (!skipped && !options.keepGoing) stopped = true;
  }

  function createScope({ queries }: ParsedStatement): ExpressionScope {
    const uses = queries.flatMap(({ target, sources }) => (target ? [target, ...sources] : sources));
    // A name with brackets after it is a function, unless it is what an INSERT fills.
    const inserted = queries.find(({ verb }) => verb.key === "INSERT")?.target;
    const tables = uses.filter(
      (use) => use.name && (!use.columns || use === inserted || use.columns[0]?.key === "NOLOCK"),
    );
    const { columnKinds, now } = options;
    return {
      tables: new Set(tables.map(({ at }) => at)),
      columnKinds,
      variables,
      decimalNames,
      now: quoteText(now),
      isReserved: database.isReserved,
    };
  }

  function runBlocks(blocks: readonly ScriptBlock[]): void {
    for (const block of blocks) {
      if (stopped) return;
      if (block.kind === "group") runBlocks(block.body);
      else runBlocks(attempt(block));
    }
  }

  /** Runs a statement or tests a condition, and records its problem. It gives the blocks that a condition chose. */
  function attempt(block: Exclude<ScriptBlock, { kind: "group" }>): ScriptBlock[] {
    const { statement } = block;
    try {
      if (block.kind === "skipped") throw new StatementError("not_translated", statement.start.text);
      const scope = createScope(statement);
      if (block.kind === "if") {
        const isTrue = database.selectRows(`SELECT 1 WHERE ${renderSql(statement.nodes.slice(1), scope)}`).length > 0;
        return isTrue ? block.whenTrue : block.whenFalse;
      }
      runStatement(statement, scope);
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      record(statement.start, error);
    }
    return [];
  }

  function runStatement(statement: ParsedStatement, scope: ExpressionScope): void {
    const { start, nodes } = statement;
    const [, second, third] = nodes;
    if (start.key === "DROP" || start.key === "ROLLBACK") indexed.clear();
    if (hasNoEffect(statement)) return;

    // The savepoint stands for the script's last commit.
    if (start.key === "COMMIT" || startsTransaction(statement, text)) {
      database.execute("RELEASE script");
      database.execute("SAVEPOINT script");
    } else if (start.key === "ROLLBACK" && second?.key !== "TO") {
      database.execute("ROLLBACK TO script");
    } else if (start.key === "RETURN") {
      stopped = true;
    } else if (start.key === "RAISERROR" || start.key === "THROW") {
      throw new StatementError("raised", "");
    } else if (start.key === "DECLARE" && second && third?.key === "TABLE" && isBrackets(nodes[3])) {
      database.execute(`CREATE TABLE ${quoteName(second.text)} (${translateColumns(nodes[3].nodes, scope)})`);
    } else if (start.key === "DECLARE" || start.key === "SET") {
      for (const item of splitAt(nodes.slice(1), ",")) assignVariables([item], [], scope);
    } else if (start.key === "SELECT" && selectsIntoVariables(statement)) {
      selectIntoVariables(statement, scope);
    } else {
      const sql = translateStatement(statement, scope);
      indexConditions(statement);
      variables.set("@@rowcount", String(database.execute(sql)));
    }
  }

  function selectIntoVariables(statement: ParsedStatement, scope: ExpressionScope): void {
    const selected = listSelected(statement);
    const list = withoutTop(selected);
    const top = selected.slice(0, selected.length - list.length);
    assignVariables(splitAt(list, ","), statement.nodes.slice(selected.length + 1), scope, top.length > 0);
  }

  /** Each item is `@name [type] [= value]`. As in SQL Server, the last row counts, and with no row nothing is set. */
  function assignVariables(
    items: readonly SqlNode[][],
    from: readonly SqlNode[],
    scope: ExpressionScope,
    takesFirst = false,
  ): void {
    const values = items.map((item) => {
      const [name] = item;
      const isVariable = name?.kind === "parameter" && !item.some(({ key }) => key === "CURSOR");
      const equals = item.findIndex(({ key }) => key === "=");
      // As in `SET @n += 1`.
      if (!isVariable || item[equals - 1]?.kind === "symbol")
        throw new StatementError("not_translated", name?.text ?? "");
      return equals < 0 ? "'NULL'" : `quote(${renderSql(item.slice(equals), scope).slice("= ".length)})`;
    });
    const row = database.selectRows(`SELECT ${values.join(", ")} ${renderSql(from, scope)}`).at(takesFirst ? 0 : -1);
    for (const [at, value] of row?.entries() ?? []) variables.set(items[at]?.[0]?.text.toLowerCase() ?? "", value);
  }

  /** Indexes the columns that the statement's WHERE and ON test. */
  function indexConditions({ queries }: ParsedStatement): void {
    for (const query of queries) {
      const tested = collectTerms(query).columns.filter(({ clause }) => clause === "WHERE" || clause === "ON");
      const names = new Set(tested.map(({ at }) => normalizeName(at)));
      for (const use of [query.target, ...query.sources]) {
        const request = `${use?.name} ${[...names]}`;
        if (!use?.name || indexed.has(request) || !database.listTables().includes(use.name)) continue;
        indexed.add(request);
        for (const column of database.listColumns(use.name))
          if (names.has(column)) database.ensureIndex(use.name, column);
      }
    }
  }

  const [fault] = faults;
  if (fault) {
    record(fault.at, new StatementError("malformed", ""));
    return result;
  }
  database.execute("SAVEPOINT script");
  runBlocks(nestBlocks(statements, text));
  database.execute("RELEASE script");
  // The next script may run on another connection.
  for (const table of database.listTables())
    if (/^[#@]/.test(table)) database.execute(`DROP TABLE ${quoteName(table)}`);
  return result;
}

function hasNoEffect({ start, nodes }: ParsedStatement): boolean {
  if (start.key === "CREATE") return hasKey(nodes.slice(1, 4), "INDEX");
  if (start.key === "SET") return SESSION_OPTIONS.has(nodes[1]?.key);
  return WITHOUT_EFFECT.has(start.key);
}

/** `DECLARE @rate DECIMAL(9, 2)` gives `@rate`, and `CREATE TABLE #t (price MONEY)` gives `price`. */
function listDecimalNames({ start, nodes }: ParsedStatement): string[] {
  if (!["DECLARE", "CREATE", "ALTER"].includes(start.key)) return [];
  return listNodeSequences(nodes).flatMap((sequence) => {
    const withoutAs = sequence.filter(({ key }) => key !== "AS");
    return withoutAs.filter((_, at) => classifyType(withoutAs[at + 1]?.key ?? "") === "decimal").map(normalizeName);
  });
}

const listSelected = ({ queries: [query] }: ParsedStatement) => (query && findClause(query, "SELECT")?.nodes) ?? [];

function selectsIntoVariables(statement: ParsedStatement): boolean {
  const [first, second] = withoutTop(listSelected(statement));
  return first?.kind === "parameter" && second?.key === "=";
}
