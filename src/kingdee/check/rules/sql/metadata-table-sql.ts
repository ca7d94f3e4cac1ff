import { say } from "../../../../core/language.ts";
import { reportSqlTokens } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const metadataTableSql: CheckRule = {
  name: "metadata-table-sql",
  severity: "warning",
  reason: say(
    "元数据表的结构是平台内部的，而且有缓存；直接读写会得到过期数据或破坏元数据。",
    "The metadata tables are the platform's own and are cached, so SQL on them reads stale data or damages it.",
  ),
  fix: say("使用 EntityMetadataCache 或 MetadataServiceHelper。", "Use EntityMetadataCache or MetadataServiceHelper."),
  message: (what) => say(`SQL 直接访问元数据表 ${what}。`, `The SQL uses the metadata table ${what}.`),
  examples: {
    java: {
      failing: `
DB.query(DBRoute.meta, "select fdata from t_meta_entitydesign where fnumber = ?", numbers, handler);`,
      clean: "MainEntityType type = EntityMetadataCache.getDataEntityType(number);",
    },
  },
  check: (file) => reportSqlTokens(file, ({ key, text }) => key.startsWith("T_META_") && text),
};
