import { say } from "../../../../core/language.ts";
import { KSQL_RULES } from "../../../ksql/rules/rule.ts";
import { reportLintProblems } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const deleteWithoutWhere: CheckRule = {
  name: "delete-without-where",
  severity: "error",
  reason: KSQL_RULES["delete-without-where"].reason,
  fix: say("加上只选中目标记录的 WHERE。", "Add a WHERE that picks only the rows that are meant."),
  message: () => say("DELETE 会删除表中的每一行。", "The DELETE removes every row of its table."),
  examples: {
    java: {
      failing: 'DB.execute(route, "delete from tk_demo_log");',
      clean: 'DB.execute(route, "delete from tk_demo_log where fid = ?", ids);',
    },
    csharp: {
      failing: 'DBUtils.Execute(ctx, "delete from DEMO_T_LOG");',
      clean: 'DBUtils.Execute(ctx, "delete from DEMO_T_LOG where FID = @id", id);',
    },
    python: {
      failing: 'DBUtils.Execute(this.Context, "delete from DEMO_T_LOG")',
      clean: 'DBUtils.Execute(this.Context, "delete from DEMO_T_LOG where FID = @id", id)',
    },
    kingscript: {
      failing: `
DB.execute(route, "delete from tk_demo_log");`,
      clean: `
DB.execute(route, "delete from tk_demo_log where fid = ?", [id]);`,
    },
  },
  check: (file) =>
    reportLintProblems(file, ({ use, text }) => use === "run" && /delete/i.test(text), "delete-without-where"),
};
