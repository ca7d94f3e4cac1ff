import { say } from "../../../../core/language.ts";
import { findStrings } from "../../model/strings.ts";
import { reportLintProblems, reportSqlTokens } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

const MARKER = /\/\*\s*dialect\s*\*\//gi;

export const vendorSql: CheckRule = {
  name: "vendor-sql",
  severity: "warning",
  reason: say(
    "苍穹支持多种数据库；方言 SQL 不经 KSQL 翻译，换一种数据库就会失败。",
    "Cosmic runs on several databases. Native SQL is not translated by KSQL, and fails on any other.",
  ),
  fix: say(
    "只使用 KSQL 的语法和函数，或改用 QueryServiceHelper。",
    "Keep to KSQL's syntax and functions, or use QueryServiceHelper.",
  ),
  message: (what) => say(`${what} 不是可移植的 KSQL。`, `${what} is not portable KSQL.`),
  examples: {
    java: {
      failing: 'DB.query(route, "select fid from tk_demo_order where rownum < 10", handler);',
      clean: 'DB.query(route, "select top 10 fid from tk_demo_order", handler);',
    },
  },
  check(file) {
    const marked = findStrings(file, MARKER).map((at) => ({ at, what: "/*dialect*/" }));
    const native = reportLintProblems(file, () => true, "unknown-function", "unsupported-syntax");
    const pseudoColumns = reportSqlTokens(file, ({ key }) => /^(?:ROWNUM|SYSDATE|SYSTIMESTAMP)$/.test(key) && key);
    return [...marked, ...native, ...pseudoColumns];
  },
};
