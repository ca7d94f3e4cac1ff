import { say } from "../../../../core/language.ts";
import { reportSqlTokens } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const selectStar: CheckRule = {
  name: "select-star",
  severity: "error",
  reason: say(
    "苍穹禁止 select *：它会取回不需要的和无权查看的列，表结构变化时结果也会跟着变。",
    "Cosmic refuses `select *`. It fetches columns that are not needed or not permitted, and its result changes with the table.",
  ),
  fix: say("写出需要的列名。", "Name the columns."),
  message: () => say("SQL 查询了全部列。", "The SQL selects every column."),
  examples: {
    java: {
      failing: 'DB.query(route, "select * from tk_demo_order", handler);',
      clean: 'DB.query(route, "select count(*) from tk_demo_order", handler);',
    },
    kingscript: {
      failing: `
DB.query(route, "select * from tk_demo_order", handler);`,
      clean: `
DB.query(route, "select fid from tk_demo_order", handler);`,
    },
  },
  check: (file) =>
    reportSqlTokens(file, ({ key }, index, tokens) => {
      if (key !== "*") return undefined;
      // After anything else, a star is a multiplication or the one in `COUNT(*)`.
      const startsItem =
        /^(?:SELECT|DISTINCT|\.|,)$/.test(tokens[index - 1]?.key ?? "") || tokens[index - 2]?.key === "TOP";
      return startsItem ? key : undefined;
    }),
};
