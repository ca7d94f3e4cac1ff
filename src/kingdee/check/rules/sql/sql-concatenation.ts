import { say } from "../../../../core/language.ts";
import { asCall, getValueName } from "../../model/calls.ts";
import type { Piece } from "../../model/formats.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { comesFrom } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import { findSql, isTemporaryTable, type Sql } from "../../platform/sql.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const sqlConcatenation: CheckRule = {
  name: "sql-concatenation",
  severity: "error",
  reason: say(
    "拼进 SQL 的值如果含有引号，就能改变语句的含义（SQL 注入）；数据库也无法复用执行计划。",
    "A value joined into SQL can change the statement's meaning with a quote (SQL injection), and the database cannot reuse its plan.",
  ),
  fix: say(
    "使用参数：苍穹用 ? 加参数数组或 QFilter，企业版用 @name 加 SqlParam。",
    "Bind it: `?` with a parameter array, or a QFilter, on Cosmic; `@name` with a SqlParam on Enterprise.",
  ),
  message: (what) => say(`${what} 被拼接进 SQL。`, `${what} is joined into SQL.`),
  examples: {
    java: {
      failing: `
String sql = "select fid from tk_demo_order where fbillno = '" + number + "'";
DB.query(route, sql, handler);`,
      clean: `
String sql = "select fid from tk_demo_order " + "where fbillno = ?";
DB.query(route, sql, new Object[] {number}, handler);`,
    },
    csharp: {
      failing: "DBUtils.ExecuteDynamicObject(ctx, $\"select FID from T_SAL_ORDER where FBILLNO = '{number}'\");",
      clean: `
var parameter = new SqlParam("@number", KDDbType.String, number);
DBUtils.ExecuteDynamicObject(ctx, "select FID from T_SAL_ORDER where FBILLNO = @number", paramList: parameter);`,
    },
    python: {
      failing: "sql = \"select FID from T_SAL_ORDER where FBILLNO = '{0}'\".format(number)",
      clean: 'sql = "select FID from {0} where FBILLNO = @number".format("T_SAL_ORDER")',
    },
    kingscript: {
      failing: `
DB.query(route, \`select fid from tk_demo_order where fbillno = '\${number}'\`, handler);`,
      clean: `
DB.query(route, "select fid from tk_demo_order where fbillno = ?", [number], handler);`,
    },
  },
  check: (file) =>
    findSql(file).flatMap((sql) => {
      const hits = sql.pieces.flatMap((piece, index) => checkPiece(piece, index, sql) ?? []);
      // One change mends a whole statement, so its first error stands for it. A warning is no injection that was seen.
      const first = hits.find(({ severity, at }) => severity === "error" && !ESCAPES.test(asCall(at)?.name ?? ""));
      return hits.map((hit) => ({ ...hit, isMinor: hit !== first }));
    }),
};

/** By its name the call doubles the quotes, which is second best to a parameter. */
const ESCAPES = /quote|escape/i;

/** SQL that is followed by a value: it ends with an operator, LIKE, BETWEEN or TOP, or inside `IN (` or `VALUES (`. */
const VALUE_FOLLOWS = /(?:[-=<>+]|\w\s*\*|\b(?:like|between|top)|\b(?:in|values)\s*\([^)]*|\bin)\s*$/i;

function checkPiece(piece: Piece, index: number, { pieces, text, starts, use }: Sql): Hit | undefined {
  const { node: at } = piece;
  if (piece.text !== undefined || isTemporaryTable(piece) || isFixed(at)) return undefined;

  const before = text.slice(0, starts[index]);
  const isQuoted = before.split("'").length % 2 === 0;
  const what = describeValue(at);
  if (!isQuoted && !VALUE_FOLLOWS.test(before.slice(-200))) {
    // A condition that is handed on whole was built, and judged, somewhere else.
    if (use === "filter" || use === "dataSet") return undefined;
    return { at, severity: "warning", message: partOfStatement(what) };
  }

  // A DataSet's filter runs in memory, over rows that have been read already.
  const isMild = piece.isNumber || isNumeric(at, isQuoted) || use === "dataSet";
  // A change to the text just before the value, such as a new quote, makes the finding new.
  const previous = pieces[index - 1]?.node;
  const related = previous && !previous.text.includes("\n") ? [previous] : [];
  return { at, what, related, severity: isMild ? "warning" : "error" };
}

function describeValue(value: Node): string {
  const isShort = value.text.length <= 40 && !value.text.includes("\n");
  return isShort ? value.text : `${getValueName(value) || value.text.slice(0, 20)}…`;
}

const partOfStatement = (what: string) =>
  say(
    `SQL 语句的一部分来自 ${what}，请确认它不含外部输入。`,
    `Part of the statement comes from ${what}. Make sure that it holds no outside input.`,
  );

/** Whether a value is a constant of another file, such as `Tables.ORDER`, a line end, or a list of placeholders. */
const isFixed = (value: Node) =>
  comesFrom(value, (origin) => {
    const owner = origin.as("member")?.receiver;
    const isStatic =
      owner?.kind === "name" && !resolveVariable(owner) && /^(?!Context$|View$|Model$|DateTime$)[A-Z]/.test(owner.text);
    const isConstant = isStatic || (/^[A-Z][A-Z\d_]+$/.test(origin.text) && !resolveVariable(origin));
    return isConstant || /Environment\.NewLine$|lineSeparator\(|"\?,? ?"|placeholder/i.test(origin.text);
  });

/** A number, a date, or a list or array of numbers. */
const NUMBER_TYPE =
  /^(?:long|int|short|double|decimal|Long|Integer|BigDecimal|Int32|Int64|Date|DateTime|LocalDate)\??$|<(?:long|int|Long|Integer)>$|^(?:long|int|Long)\[\]$/;
/** The methods and properties that give a number. */
const NUMBER_SOURCE =
  /^(?:get(?:Long|Int|BigDecimal|PkValue|\w*(?:Org|User)Id)|To(?:Int\d\d|Decimal)|parse(?:Long|Int)|int|long|len|size|Count|I[dD]|UserId|LCID)$/;

/** A number or a date cannot carry a quote. Where no type is written, a name that ends in "id" is taken at its word. */
function isNumeric(value: Node, isQuoted: boolean): boolean {
  const joined = /^join$/i.test(getValueName(value))
    ? asCall(value)?.args.find(({ kind }) => kind !== "string")
    : undefined;
  const subject = joined ?? value;
  const type = resolveVariable(subject)?.type;
  if (type && !/^object$/i.test(type)) return NUMBER_TYPE.test(type);

  const isId = (node: Node) =>
    !isQuoted && /ids?$/i.test(getValueName(node) || (readConstantString(node.as("index")?.key) ?? ""));
  return isId(subject) || comesFrom(subject, (origin) => NUMBER_SOURCE.test(getValueName(origin)) || isId(origin));
}
