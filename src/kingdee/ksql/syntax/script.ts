// Reads SQL in four steps: tokens, brackets, statements, and the queries in each. It is not a full grammar.
import { findQueries, type SqlQuery } from "./queries.ts";
import { type Statement, splitStatements } from "./statements.ts";
import { tokenize } from "./tokens.ts";
import { DIALECT_MARKER, nestTokens, type SyntaxFault } from "./tree.ts";

export interface ParsedStatement extends Statement {
  queries: SqlQuery[];
  /** It goes to the database untranslated, so KSQL's grammar does not bind it. */
  native: boolean;
}

export interface Script {
  statements: ParsedStatement[];
  faults: SyntaxFault[];
}

/** Reads any text as a script. It never throws: what is malformed is among the faults. */
export function parseScript(text: string): Script {
  const { nodes, faults } = nestTokens(tokenize(text));
  const native = text.trimStart().startsWith(DIALECT_MARKER);
  const statements = splitStatements(nodes).map((statement) => ({
    ...statement,
    queries: findQueries(statement),
    native: native || statement.marked,
  }));
  return { statements, faults };
}
