import { say } from "../../../../core/language.ts";
import type { SqlToken } from "../../../ksql/syntax/tokens.ts";
import { reportSqlTokens } from "../../platform/sql.ts";
import type { CheckRule } from "../../rule.ts";

export const createDbObject: CheckRule = {
  name: "create-db-object",
  severity: "error",
  reason: say(
    "视图、存储过程和触发器不在元数据里，不随升级和迁移带走；公有云不允许创建。",
    "Views, procedures and triggers are outside the metadata, so upgrades and migrations leave them behind. The public cloud does not allow them.",
  ),
  fix: say(
    "把逻辑写在插件里。私有云请把 kingdee.deployment 设为 private，此项会降为警告。",
    "Put the logic in a plugin. For a private cloud, set kingdee.deployment to private, which makes this a warning.",
  ),
  message: (what) => say(`代码执行 CREATE ${what}。`, `The code runs CREATE ${what}.`),
  examples: {
    java: {
      failing: 'DB.execute(route, "create view v_demo_order as select fid from tk_demo_order");',
      clean: 'DB.query(route, "select fid from tk_demo_order", handler);',
    },
  },
  check(file, { deployment }) {
    const severity = deployment === "private" ? "warning" : "error";
    return reportSqlTokens(file, findCreatedObject).map((hit) => ({ ...hit, severity }));
  },
};

/** Gives `VIEW` at the first token of `CREATE OR REPLACE VIEW`. */
function findCreatedObject({ key }: SqlToken, index: number, tokens: SqlToken[]): string | undefined {
  if (key !== "CREATE") return undefined;
  const following = tokens.slice(index + 1, index + 5).map((token) => token.key);
  const object = following.find((word) => !/^(?:OR|REPLACE|ALTER|MATERIALIZED)$/.test(word)) ?? "";
  return /^(?:VIEW|PROC|PROCEDURE|FUNCTION|TRIGGER)$/.test(object) ? object : undefined;
}
