import { joinPhrases, say } from "../../../../core/language.ts";
import { lintSql } from "../../../ksql/lint.ts";
import { KSQL_RULES } from "../../../ksql/rules/rule.ts";
import { findSqlStatements, locateInCode } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const fieldKeyAsColumn: CheckRule = {
  name: "field-key-as-column",
  severity: "error",
  needs: "metadata",
  reason: KSQL_RULES["field-key-as-column"].reason,
  fix: say("SQL 中使用列名；可用 kd_table 查询。", "Use the column's name in SQL. kd_table looks it up."),
  message: (what) => say(`字段标识 ${what} 被当成了列名。`, `The field key ${what} stands where a column belongs.`),
  examples: {
    java: {
      failing: 'DB.query(route, "select demo_limit from tk_demo_order", handler);',
      clean: 'DB.query(route, "select fk_demo_limit from tk_demo_order", handler);',
    },
    csharp: {
      failing: 'DBUtils.ExecuteDataSet(ctx, "select F_DEMO_Limit from DEMO_T_ORDER");',
      clean: 'DBUtils.ExecuteDataSet(ctx, "select FLIMIT from DEMO_T_ORDER");',
    },
    python: {
      failing: 'DBUtils.ExecuteDataSet(this.Context, "select F_DEMO_Limit from DEMO_T_ORDER")',
      clean: 'DBUtils.ExecuteDataSet(this.Context, "select FLIMIT from DEMO_T_ORDER")',
    },
    kingscript: {
      failing: `
DB.query(route, "select demo_limit from tk_demo_order", handler);`,
      clean: `
DB.query(route, "select fk_demo_limit from tk_demo_order", handler);`,
    },
  },
  check: (file, { schema }) =>
    findSqlStatements(file).flatMap((sql) =>
      lintSql(sql.text, { embedded: true, schema })
        .filter(({ rule }) => rule === "field-key-as-column")
        .map(({ offset, message }) => ({ ...locateInCode(sql, offset), message: joinPhrases([message]) })),
    ),
};
