import { type BilingualText, type Phrase, say } from "../../../core/language.ts";
import type { CheckFinding } from "../../findings/finding.ts";

/** A finding before it has a file: `offset` counts from the start of the SQL text. */
export interface LintProblem {
  rule: RuleName;
  offset: number;
  message: Phrase;
  fix: Phrase;
}

export type RuleName = keyof typeof KSQL_RULES;

export const createProblem = (
  rule: RuleName,
  at: { offset: number },
  words: Pick<LintProblem, "message" | "fix">,
): LintProblem => ({
  rule,
  offset: at.offset,
  ...words,
});

const rule = (severity: CheckFinding["severity"], group: "safety" | "dialect" | "names", reason: BilingualText) => ({
  severity,
  group,
  reason,
});

export const KSQL_RULES = {
  "update-without-where": rule(
    "error",
    "safety",
    say(
      "UPDATE 没有 WHERE、WHERE 只在子查询里或恒为真，会修改每一行。",
      "An UPDATE changes every row: it has no WHERE, one only in a subquery, or one that is always true.",
    ),
  ),
  "delete-without-where": rule(
    "error",
    "safety",
    say(
      "DELETE 没有 WHERE、WHERE 只在子查询里或恒为真，会删除每一行。",
      "A DELETE removes every row: it has no WHERE, one only in a subquery, or one that is always true.",
    ),
  ),
  "destructive-ddl": rule(
    "error",
    "safety",
    say("删除、清空或重命名表。", "A table is dropped, truncated or renamed, or its database or schema is dropped."),
  ),
  "no-backup": rule(
    "warning",
    "safety",
    say("修改数据之前没有复制这些行。", "An UPDATE, DELETE or MERGE has no earlier copy of the table's rows."),
  ),
  "unsupported-syntax": rule(
    "error",
    "dialect",
    say("KSQL 没有这种写法，或文本不是完整的 SQL。", "KSQL has no such construct, or the text is not well-formed SQL."),
  ),
  "unportable-syntax": rule(
    "warning",
    "dialect",
    say(
      "这种写法只在部分数据库或 KSQL 版本上可用。",
      "The construct works only on some databases, or the known descriptions of KSQL disagree on it.",
    ),
  ),
  "unknown-function": rule(
    "warning",
    "dialect",
    say("KSQL 不能为每种数据库翻译这个函数。", "KSQL is not known to translate the function for every database."),
  ),
  "unknown-table": rule(
    "warning",
    "names",
    say(
      "已导入的表结构里没有这张表，或把表单标识当成了表名。",
      "The imported structures of the table's module lack it, or a form id stands for its table.",
    ),
  ),
  "unknown-column": rule(
    "warning",
    "names",
    say("结构完全已知的表里没有这一列。", "A table whose structure is fully known lacks the column."),
  ),
  "field-key-as-column": rule(
    "error",
    "names",
    say("把字段标识或属性名当成了列名。", "A field's key or property name stands where its column belongs."),
  ),
};
