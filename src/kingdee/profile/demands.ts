import { describesIntegration } from "../../core/integration.ts";
import * as L from "./labels.ts";

/** Each kind of job, and what cannot be guessed about it. A job that is none of these needs no facts. */
const JOBS: { wording: Pick<RegExp, "test">; needs: string[] }[] = [
  {
    wording:
      /单据|订单|表单|[库货料款用请价划整拨点销工]单|凭证|基础资料|分录|字段|插件|列表|报表|下推|反写|\b(?:bills?|orders?|forms?|fields?|entry|entries|plug-?ins?|invoices?|vouchers?|receipts?|push-?down|write-?back)\b/i,
    needs: [L.FORM, L.FIELDS],
  },
  {
    wording: /校验|检查|拦截|禁止|不允许|不能|必填|\b(?:validat\w+|block|forbid|reject|prevent|must not)\b/i,
    needs: [L.FORM, L.FIELDS, L.TRIGGER, L.RULE, L.ON_FAILURE],
  },
  {
    wording:
      /计算|赋值|带出|携带|联动|下推|反写|自动生成|\b(?:calculat\w+|comput\w+|auto-?fill|push-?down|write-?back)\b/i,
    needs: [L.FORM, L.FIELDS, L.TRIGGER, L.RULE],
  },
  { wording: /报表|取数|统计|\breport\b/i, needs: [L.FORM, L.FIELDS, L.ACCESS] },
  {
    wording:
      /(?<![a-z])k?sql(?![a-z])|存储过程|数据(?:修复|修正|订正|迁移)|(?:修复|订正|刷).{0,8}数据|\bdata[- ](?:fix|repair|migration)|\bstored procedure/i,
    needs: [L.FORM, L.TABLES, L.SCOPE],
  },
  {
    wording: { test: (text) => describesIntegration(text) || /\b(?:wms|mes|crm|srm|tms|plm)\b/i.test(text) },
    needs: [L.FORM, L.DIRECTION, L.CONTRACT, L.MAPPING, L.AUTHENTICATION, L.DUPLICATES, L.RECOVERY],
  },
];

const HOUSEKEEPING =
  /^(?:更新|修改|补充|编写|完善|update|write|fix).{0,30}(?:readme|文档|注释|docs?|comments?|typo)(?:说明)?$/i;

export const isHousekeeping = (requirement: string): boolean => HOUSEKEEPING.test(requirement.trim());

/** The facts that this requirement needs in normal mode, in the labels' own order. */
export function listDemandedFacts(requirement: string): string[] {
  if (isHousekeeping(requirement)) return [];
  const needed = JOBS.filter(({ wording }) => wording.test(requirement)).flatMap(({ needs }) => needs);
  // SQL uses columns. Field keys are for plugins.
  const needsNoKeys = needed.includes(L.SCOPE) && !/插件|plug-?in/i.test(requirement);
  const labels = L.LABELS.map(({ label }) => label);
  return labels.filter((label) => needed.includes(label) && !(needsNoKeys && label === L.FIELDS));
}

export const isSqlWork = (requirement: string): boolean => listDemandedFacts(requirement).includes(L.SCOPE);
