// Decides from a requirement's words which facts the user must give before a plan is made.
import { describesIntegration } from "../../core/integration.ts";
import * as L from "./labels.ts";

/** Each kind of job, and what cannot be guessed about it. A job that is none of these needs no facts. */
const JOBS: { wording: Pick<RegExp, "test">; needs: string[] }[] = [
  // Any work on a form: "在采购订单上加一个字段".
  {
    wording:
      /单据|订单|表单|[库货料款用请价划整拨点销工]单|凭证|基础资料|分录|字段|插件|列表|报表|下推|反写|\b(?:bills?|orders?|forms?|fields?|entry|entries|plug-?ins?|invoices?|vouchers?|receipts?|push-?down|write-?back)\b/i,
    needs: [L.FORM, L.FIELDS],
  },
  // A validation: "数量不能为零".
  {
    wording: /校验|检查|拦截|禁止|不允许|不能|必填|\b(?:validat\w+|block|forbid|reject|prevent|must not)\b/i,
    needs: [L.FORM, L.FIELDS, L.TRIGGER, L.RULE, L.ON_FAILURE],
  },
  // Filling in values: "选择物料后带出单价".
  {
    wording:
      /计算|赋值|带出|携带|联动|下推|反写|自动生成|\b(?:calculat\w+|comput\w+|auto-?fill|push-?down|write-?back)\b/i,
    needs: [L.FORM, L.FIELDS, L.TRIGGER, L.RULE],
  },
  // A report: "按供应商统计金额".
  { wording: /报表|取数|统计|\breport\b/i, needs: [L.FORM, L.FIELDS, L.ACCESS] },
  // SQL and data repairs: "修复历史数据".
  {
    wording:
      /(?<![a-z])k?sql(?![a-z])|存储过程|数据(?:修复|修正|订正|迁移)|(?:修复|订正|刷).{0,8}数据|\bdata[- ](?:fix|repair|migration)|\bstored procedure/i,
    needs: [L.FORM, L.TABLES, L.SCOPE],
  },
  // An integration with another system: "推送到 WMS".
  {
    wording: { test: (text) => describesIntegration(text) || /\b(?:wms|mes|crm|srm|tms|plm)\b/i.test(text) },
    needs: [L.FORM, L.DIRECTION, L.CONTRACT, L.MAPPING, L.AUTHENTICATION, L.DUPLICATES, L.RECOVERY],
  },
];

/** A requirement that only changes documents or comments, such as "更新 README". */
const HOUSEKEEPING =
  /^(?:更新|修改|补充|编写|完善|update|write|fix).{0,30}(?:readme|文档|注释|docs?|comments?|typo)(?:说明)?$/i;

export const isHousekeeping = (requirement: string): boolean => HOUSEKEEPING.test(requirement.trim());

/** The facts that this requirement needs in normal mode, in the labels' own order. */
export function listDemandedFacts(requirement: string): string[] {
  if (isHousekeeping(requirement)) return [];

  const jobs = JOBS.filter(({ wording }) => wording.test(requirement));
  const needed = new Set(jobs.flatMap(({ needs }) => needs));

  // SQL uses columns, so field keys are needed only if a plugin is written too.
  const isSqlOnly = needed.has(L.SCOPE) && !/插件|plug-?in/i.test(requirement);
  if (isSqlOnly) needed.delete(L.FIELDS);

  return L.LABELS.map(({ label }) => label).filter((label) => needed.has(label));
}

export const isSqlWork = (requirement: string): boolean => listDemandedFacts(requirement).includes(L.SCOPE);
