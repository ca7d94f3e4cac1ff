import { countBefore } from "../../../core/sorted.ts";
import { lintSql } from "../../ksql/lint.ts";
import type { RuleName } from "../../ksql/rules/rule.ts";
import { type SqlToken, tokenize } from "../../ksql/syntax/tokens.ts";
import { cachedPerFile } from "../model/cached.ts";
import { findReceivingCall, getValueName } from "../model/calls.ts";
import type { Piece } from "../model/formats.ts";
import { findStrings, splitIntoPieces } from "../model/strings.ts";
import type { Node, SourceFile } from "../model/tree.ts";
import type { Hit } from "../rule.ts";
import { findDataSetFilters, findFilterArguments, findFinishedStrings, findStatementArguments } from "./sql-sinks.ts";

/** A statement or a filter as the code builds it. */
export interface Sql {
  pieces: Piece[];
  /** With a `?` for each value that is joined in. */
  text: string;
  /** Where each piece starts in the text. */
  starts: number[];
  /**
   * `run`: it goes to the database as it is here. `text`: it reads as a statement, and may be added to elsewhere.
   * `filter`: a query's condition. `dataSet`: a condition on rows in memory.
   */
  use: "run" | "text" | "filter" | "dataSet";
}

/** A statement's first word, at the start of a string or after a space: `select` in `"select fid from t"`. */
const VERB =
  /(?:select|update|insert|delete|merge|drop|truncate|create|alter|rename|exec)(?=\s|\\[nrt])(?<=[\s"'`(/;]\w+)/gim;
const NAME = String.raw`[\w?#.[\]]+`;
/** Enough of a statement's shape to tell it from a sentence that starts with the same word. */
const STATEMENT = new RegExp(
  String.raw`^(?:\s|\(|/\*.{0,80}?\*/)*(?:${[
    String.raw`select\b.*?\bfrom\s*(?:\(|\?|#|\w+[_.]|\w+(?:\s+\w)?\s*(?:$|;|where\b|(?:left|right|inner)\s+join\b|(?:order|group)\s+by\b))`,
    String.raw`update\s+${NAME}(?:\s+\w+){0,2}\s+set\b`,
    String.raw`(?:insert|merge)\s+into\s+${NAME}\s*(?:\(|values|select|as\b|\w+\s+using|using)`,
    String.raw`(?:delete(?:\s+\w+)?\s+from|delete|(?:drop|truncate)\s+table(?:\s+if\s+exists)?)\s+${NAME}\s*(?:$|[;,]|where\b|cascade\b|purge\b)`,
    String.raw`(?:create|alter)\s+(?:or\s+replace\s+)?(?:table|view|procedure|proc|function|trigger)\s+${NAME}\s*(?:\(|@|as\b|is\b|on\b|add\b|drop\b|rename\b|before\b|after\b)`,
    String.raw`rename\s+table\s+${NAME}\s+to\b|exec\s+\w+_\w+|if\s+(?:not\s+)?(?:exists|object_id)\s*\(|declare\s+@|with\s+\w+\s+as\s*\(`,
  ].join("|")})`,
  "is",
);

/** All the SQL of a file: what reaches the database or a filter, and any other string that reads as a statement. */
export const findSql = cachedPerFile((file): Sql[] => {
  const found = new Map<string, Sql>();
  const seenConstants = new Set<Piece | undefined>();

  function add(value: Node, use: Sql["use"]) {
    const pieces = splitIntoPieces(value);
    if (pieces.length === 1) {
      // A constant that is used again is the same SQL.
      if (seenConstants.has(pieces[0])) return;
      seenConstants.add(pieces[0]);
    }
    if (!pieces.some((piece) => piece.text?.trim())) return;

    const sql = joinPieces(pieces, use);
    const key = `${pieces[0]?.node.start} ${pieces.at(-1)?.node.start} ${sql.text}`;
    if (!found.has(key) && (use !== "text" || STATEMENT.test(sql.text))) found.set(key, sql);
  }

  for (const value of findStatementArguments(file)) add(value, "run");
  for (const value of findFilterArguments(file)) add(value, "filter");
  for (const value of findDataSetFilters(file)) add(value, "dataSet");
  for (const value of new Set(findStrings(file, VERB).flatMap(findFinishedStrings))) {
    if (!NOT_RUN.test(getValueName(findReceivingCall(value)))) add(value, "text");
  }
  return [...found.values()];
});

function joinPieces(pieces: Piece[], use: Sql["use"]): Sql {
  const starts: number[] = [];
  let text = "";
  for (const piece of pieces) {
    starts.push(text.length);
    text += spell(piece);
  }
  return { pieces, text, starts, use };
}

/** The methods that take a statement without sending it to the database, such as a logger's. */
const NOT_RUN = /^(?:info|debug|warn|error|print\w*|writeLine|show\w+|contains|startsWith|equals\w*|executeSql)$/i;

/** Whether SQL is a whole statement, and not only a condition. */
export const isStatement = ({ use }: Sql): boolean => use === "run" || use === "text";

export const findSqlStatements = (file: SourceFile): Sql[] => findSql(file).filter(isStatement);

/** The platform hands a report the name of its temporary table, which no parameter could carry. */
export const isTemporaryTable = ({ node, text }: Piece): boolean =>
  text === undefined &&
  /(?:te?mp|rpt|report)\w*(?:table|tb|name)|^_?(?:te?mp\w{0,2}|tableName)$|table\w*te?mp/i.test(getValueName(node));

const spell = (piece: Piece) => piece.text ?? (isTemporaryTable(piece) ? "#temporary" : "?");

/** The place in the code of an offset in the SQL. */
export function locateInCode({ pieces, starts }: Sql, offset: number): Pick<Hit, "at" | "offset"> {
  const index = countBefore(starts, offset + 1) - 1;
  const { node, text = "" } = pieces[index] as Piece;
  const inSource = text ? node.text.indexOf(text) : -1;
  return { at: node, offset: node.start + (inSource < 0 ? 0 : inSource + offset - (starts[index] ?? 0)) };
}

/** A hit for each token of the file's statements that `describe` has words for. */
export const reportSqlTokens = (
  file: SourceFile,
  describe: (token: SqlToken, index: number, tokens: SqlToken[]) => string | false | undefined,
): Hit[] =>
  findSqlStatements(file).flatMap((sql) =>
    listTokens(file, sql).flatMap((token, index, tokens) => {
      const what = describe(token, index, tokens);
      return what ? { ...locateInCode(sql, token.offset), what } : [];
    }),
  );

const listTokens = cachedPerFile((_, { text }: Sql) =>
  tokenize(text).filter(({ kind }) => kind !== "space" && kind !== "comment"),
);

/** A hit for each problem that some of the KSQL linter's rules find in the statements that pass `applies`. */
export function reportLintProblems(file: SourceFile, applies: (sql: Sql) => boolean, ...rules: RuleName[]): Hit[] {
  return findSqlStatements(file)
    .filter(applies)
    .flatMap((sql) => {
      const problems = lintStatement(file, sql).filter(({ rule }) => rules.includes(rule));
      return problems.map(({ offset }) => ({ ...locateInCode(sql, offset), what: readWord(sql.text, offset) }));
    });
}

const readWord = (text: string, offset: number) => text.slice(offset).match(/^(?:\w+|\S+)/)?.[0];

const lintStatement = cachedPerFile((_, { text }: Sql) => lintSql(text, { embedded: true }));
