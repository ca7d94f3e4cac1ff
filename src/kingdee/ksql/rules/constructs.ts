// The constructs that the dialect rules report, each with its fix. The reference page lists them from here.
import { type BilingualText, composeText, say } from "../../../core/language.ts";
import type { SqlNode } from "../syntax/tree.ts";
import { PORTABLE_NAME, PORTABLE_NVARCHAR } from "./grammar.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";

export const reportUnsupported = (name: keyof typeof UNSUPPORTED, at: SqlNode): LintProblem =>
  createProblem("unsupported-syntax", at, { message: m.notKsql(UNSUPPORTED[name].what), fix: UNSUPPORTED[name].fix });

export const reportUnportable = (name: keyof typeof UNPORTABLE, at: SqlNode): LintProblem =>
  createProblem("unportable-syntax", at, {
    message: m.notEverywhere(UNPORTABLE[name].what),
    fix: UNPORTABLE[name].fix,
  });

const construct = (what: BilingualText | string, zh: string, en: string) => ({
  what: composeText((t) => t(what)),
  fix: say(zh, en),
});

export const UNSUPPORTED = {
  limit: construct("LIMIT / OFFSET / FETCH", "改用 SELECT TOP n。", "Use SELECT TOP n."),
  cte: construct("WITH … AS (…)", "改写为 FROM 中的子查询。", "Write it as a subquery in FROM."),
  setOperator: construct("INTERSECT / EXCEPT / MINUS", "改用 EXISTS 或 NOT EXISTS。", "Use EXISTS or NOT EXISTS."),
  manyRows: construct(say("多行 VALUES", "VALUES with several rows"), "每行写一条 INSERT。", "Write one INSERT a row."),
  ifExists: construct(
    say("CREATE、ALTER 或 DROP 里的 IF [NOT] EXISTS", "IF [NOT] EXISTS inside CREATE, ALTER or DROP"),
    "把判断写在语句前：IF [NOT] EXISTS (SELECT 1 FROM KSQL_USERTABLES WHERE KSQL_TABNAME = '…')。",
    "Put the test before the statement: IF [NOT] EXISTS (SELECT 1 FROM KSQL_USERTABLES WHERE KSQL_TABNAME = '…').",
  ),
  dropIndex: construct(
    say("不带表名的 DROP INDEX", "DROP INDEX without its table"),
    "写成 DROP INDEX 表名.索引名。",
    "Write DROP INDEX table.index.",
  ),
  routine: construct(
    "CREATE PROCEDURE / FUNCTION / TRIGGER",
    "把逻辑放进插件；如果脚本只用于一种数据库，以 /*dialect*/ 开头。",
    "Move the logic into a plugin, or start a script that is for one database only with /*dialect*/.",
  ),
  cast: construct(
    say(":: 类型转换", "The :: cast"),
    "改用 TO_CHAR、TO_INT、TO_DECIMAL 或 TO_DATE。",
    "Use TO_CHAR, TO_INT, TO_DECIMAL or TO_DATE.",
  ),
};

export const UNPORTABLE = {
  updateFrom: construct(
    "UPDATE … FROM",
    "写成 UPDATE t SET (a, b) = (SELECT …) WHERE EXISTS (…)。",
    "Write UPDATE t SET (a, b) = (SELECT …) WHERE EXISTS (…).",
  ),
  deleteJoin: construct(
    "DELETE … JOIN",
    "写成 DELETE FROM t WHERE EXISTS (…)。",
    "Write DELETE FROM t WHERE EXISTS (…).",
  ),
  updateAlias: construct(
    say("UPDATE 的表别名", "An alias for the updated table"),
    "去掉别名，直接写表名。",
    "Leave the alias out and use the table's name.",
  ),
  merge: construct("MERGE", "拆成一条 UPDATE 和一条 INSERT。", "Write an UPDATE and an INSERT."),
  truncate: construct("TRUNCATE", "改用带 WHERE 的 DELETE。", "Use a DELETE with a WHERE."),
  over: construct("OVER (…)", "改用 GROUP BY 或相关子查询。", "Use GROUP BY or a correlated subquery."),
  commaAndJoin: construct(
    say("逗号连接与 JOIN 混用", "A comma list of tables mixed with JOIN"),
    "每张表都用 JOIN … ON 连接。",
    "Join every table with JOIN … ON.",
  ),
  stars: construct(say("多个不带表名的 *", "More than one bare *"), "写出列名。", "Name the columns."),
  topSkip: construct("TOP n, skip", "用 TOP n，并按排序键分页。", "Use TOP n, and page by the sort key."),
  plus: construct(say("用 + 连接字符串", "A + beside a string"), "改用 || 或 CONCAT。", "Use || or CONCAT."),
  transaction: construct(
    "BEGIN TRANSACTION / COMMIT / ROLLBACK",
    "由执行脚本的程序控制事务；原生脚本请以 /*dialect*/ 开头。",
    "Leave the transaction to whatever runs the script, or start a native script with /*dialect*/.",
  ),
  nativeStatement: construct(
    say("数据库自有的语句（DECLARE、SET、PRINT 等）", "A database's own statement (DECLARE, SET, PRINT and the like)"),
    "去掉它；原生脚本请以 /*dialect*/ 开头。",
    "Leave it out, or start a native script with /*dialect*/.",
  ),
  longNvarchar: construct(
    say(`长度超过 ${PORTABLE_NVARCHAR} 的 NVARCHAR`, `NVARCHAR longer than ${PORTABLE_NVARCHAR}`),
    "缩短长度，或改用 NCLOB。",
    "Shorten it, or use NCLOB.",
  ),
  longName: construct(
    say(
      `超过 ${PORTABLE_NAME} 个字符的表名、索引名或约束名`,
      `A table, index or constraint name over ${PORTABLE_NAME} characters`,
    ),
    "缩短名称。",
    "Shorten the name.",
  ),
};
