import { say } from "../../../../core/language.ts";
import { KSQL_RULES } from "../../../ksql/rules/rule.ts";
import { reportLintProblems } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const updateWithoutWhere: CheckRule = {
  name: "update-without-where",
  severity: "error",
  reason: KSQL_RULES["update-without-where"].reason,
  fix: say("加上只选中目标记录的 WHERE。", "Add a WHERE that picks only the rows that are meant."),
  message: () => say("UPDATE 会修改表中的每一行。", "The UPDATE changes every row of its table."),
  examples: {
    java: {
      failing: "DB.execute(route, \"update tk_demo_log set fstatus = 'C'\");",
      clean: `
String sql = "update tk_demo_log set fstatus = 'C'";
sql += " where fid = ?";
DB.execute(route, sql, ids);`,
    },
    csharp: {
      failing: "DBUtils.Execute(ctx, \"update DEMO_T_LOG set FSTATUS = 'C' where 1 = 1\");",
      clean: "DBUtils.Execute(ctx, \"update DEMO_T_LOG set FSTATUS = 'C' where FID = @id\", id);",
    },
    python: {
      failing: "DBUtils.Execute(this.Context, \"update DEMO_T_LOG set FSTATUS = 'C'\")",
      clean: "DBUtils.Execute(this.Context, \"update DEMO_T_LOG set FSTATUS = 'C' where FID = @id\", id)",
    },
    kingscript: {
      failing: `
DB.execute(route, "update tk_demo_log set fqty = 0");`,
      clean: `
DB.execute(route, "update tk_demo_log set fqty = 0 where fid = ?", [id]);`,
    },
  },
  check: (file) =>
    reportLintProblems(file, ({ use, text }) => use === "run" && /update/i.test(text), "update-without-where"),
};
