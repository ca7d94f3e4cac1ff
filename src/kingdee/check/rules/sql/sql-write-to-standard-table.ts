import { say } from "../../../../core/language.ts";
import { parseScript } from "../../../ksql/syntax/script.ts";
import type { Sql } from "../../platform/sql.ts";
import { findSqlStatements, locateInCode } from "../../platform/sql.ts";
import type { CheckRule, Hit } from "../../rule.ts";

/** Kingdee's own tables start with a module's code. A developer's start with `tk_` or with the developer's prefix. */
const STANDARD =
  /^t_(?:b[dfg]|bas|bos|botp|org|sec|perm|wf|a[pr]|gl|fa|er|cas|cdm|bei|cal|cn|cb|hs|iv|[ips]m|conm|pur|sal|stk|prd|eng|pln|pom|pdm|qm|qcp|sp|sub|sfc|crm|oc[a-z]+|hr[a-z]*|hs[a-z]{2})_\w+$/i;

export const sqlWriteToStandardTable: CheckRule = {
  name: "sql-write-to-standard-table",
  severity: "warning",
  reason: say(
    "直接改标准表会跳过校验、反写、日志和缓存刷新，单据之间的数据会对不上。",
    "Writing a standard table directly skips validation, write-back, logging and the caches, so bills stop agreeing with each other.",
  ),
  fix: say(
    "通过保存或单据操作修改；关联关系用下推生成。",
    "Change the bill through a save or an operation, and make links with a push-down.",
  ),
  message: (what) => say(`SQL 直接写入标准表 ${what}。`, `The SQL writes to the standard table ${what}.`),
  examples: {
    java: {
      failing: "DB.execute(route, \"update t_pm_purorderbill set fbillstatus = 'C' where fid = ?\", ids);",
      clean: "DB.execute(route, \"update tk_demo_log set fstatus = 'C' where fid = ?\", ids);",
    },
    csharp: {
      failing: "DBUtils.Execute(ctx, \"update T_SAL_ORDER set FDOCUMENTSTATUS = 'C' where FID = @id\", id);",
      clean: "DBUtils.Execute(ctx, \"update DEMO_T_LOG set FSTATUS = 'C' where FID = @id\", id);",
    },
    python: {
      failing: 'DBUtils.Execute(this.Context, "delete from T_SAL_ORDERENTRY_LK where FENTRYID = @id", id)',
      clean: 'DBUtils.Execute(this.Context, "delete from DEMO_T_LOG where FID = @id", id)',
    },
    kingscript: {
      failing: `
DB.execute(route, "delete from t_pm_purorderbill where fid = ?", [id]);`,
      clean: `
DB.execute(route, "delete from tk_demo_log where fid = ?", [id]);`,
    },
  },
  check: (file) => findSqlStatements(file).flatMap(findStandardWrites),
};

function findStandardWrites(sql: Sql): Hit[] {
  if (!/update|insert|delete|merge/i.test(sql.text)) return [];

  const queries = parseScript(sql.text).statements.flatMap((statement) => statement.queries);
  return queries.flatMap(({ verb, target }) => {
    if (verb.key === "SELECT" || !target || !STANDARD.test(target.name ?? "")) return [];
    return { ...locateInCode(sql, verb.offset), what: target.name };
  });
}
