import type { CheckFinding } from "../findings/finding.ts";
import type { Schema } from "../tables/schema.ts";
import { findBackupProblems } from "./rules/backup.ts";
import { findDialectProblems } from "./rules/dialect.ts";
import { findMalformedProblems } from "./rules/malformed.ts";
import { findNameProblems } from "./rules/names.ts";
import { KSQL_RULES, type LintProblem } from "./rules/rule.ts";
import { findSafetyProblems } from "./rules/safety.ts";
import { parseScript } from "./syntax/script.ts";

export interface LintOptions {
  /** Without it, the rules for names do not run. */
  schema?: Schema;
  /** SQL from plugin code, with `?` for what is joined in. It may be incomplete, and needs no backup. */
  embedded?: boolean;
}

/** The problems of any text, in the order in which they stand. */
export function lintSql(text: string, { schema, embedded = false }: LintOptions = {}): LintProblem[] {
  const script = parseScript(text);
  const { statements } = script;
  const safety = statements.flatMap((statement) => findSafetyProblems(statement, embedded));
  const wholeScript = embedded ? [] : [...findMalformedProblems(script), ...findBackupProblems(statements)];
  const dialect = statements.filter(({ native }) => !native).flatMap(findDialectProblems);
  const names = schema ? findNameProblems(statements, schema) : [];
  return [...safety, ...wholeScript, ...dialect, ...names].sort((a, b) => a.offset - b.offset);
}

/** A script file's findings, with their lines and columns. */
export function lintScript(path: string, text: string, schema?: Schema): CheckFinding[] {
  const lineEnds = text.matchAll(/\r\n?|\n/g);
  let line = 1;
  let lineStart = 0;
  let lineEnd = lineEnds.next().value;
  // The problems come in order, so the lines are counted once.
  return lintSql(text, { schema }).map(({ rule, offset, message, fix }) => {
    while (lineEnd && lineEnd.index < offset) {
      line++;
      lineStart = lineEnd.index + lineEnd[0].length;
      lineEnd = lineEnds.next().value;
    }
    return { rule, severity: KSQL_RULES[rule].severity, path, line, column: offset - lineStart + 1, message, fix };
  });
}
