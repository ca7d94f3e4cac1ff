import { say } from "../../../../core/language.ts";
import { reportLintProblems } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const destructiveDdl: CheckRule = {
  name: "destructive-ddl",
  severity: "error",
  reason: say(
    "删除、清空或重命名表无法随事务回滚，数据会永久丢失。",
    "Dropping, truncating or renaming a table does not roll back with the transaction, and the data is gone for good.",
  ),
  fix: say(
    "表结构变更放到经过评审的升级脚本中；删除数据用带条件的 DELETE。",
    "Keep changes of structure in a reviewed upgrade script, and remove rows with a DELETE that has a condition.",
  ),
  message: () => say("代码会删除、清空或重命名表。", "The code drops, truncates or renames a table."),
  examples: {
    java: {
      failing: 'DB.execute(route, "truncate table tk_demo_log");',
      clean: 'log.info("drop table is not allowed here");',
    },
    csharp: {
      failing: 'DBUtils.Execute(ctx, "DROP TABLE DEMO_T_LOG");',
      clean: 'DBUtils.Execute(ctx, "DROP TABLE #orders");',
    },
    python: {
      failing: 'DBUtils.Execute(this.Context, "truncate table DEMO_T_LOG")',
      clean: "DBUtils.Execute(this.Context, \"delete from DEMO_T_LOG where FSTATUS = 'D'\")",
    },
    kingscript: {
      failing: `
DB.execute(route, "truncate table tk_demo_log");`,
      clean: `
DB.execute(route, "delete from tk_demo_log where fid = ?", [id]);`,
    },
  },
  check: (file) => reportLintProblems(file, ({ text }) => /drop|truncate|rename/i.test(text), "destructive-ddl"),
};
