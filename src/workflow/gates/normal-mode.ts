// Some work is too risky for quick mode. It is recognised by the wording of the requirement, in Chinese or English.
import { describesIntegration } from "../../core/integration.ts";
import type { Phrase } from "../../core/language.ts";
import { joinPatterns } from "../../core/patterns.ts";
import { m } from "./messages.ts";

const WORK_THAT_NEEDS_NORMAL_MODE: [Phrase, Pick<RegExp, "test">][] = [
  // "第三方 WMS 对接"
  [m.work.integration, { test: describesIntegration }],
  // "用 KSQL 更新", "add a stored procedure"
  [
    m.work.sql,
    /(?<![a-z])[a-z]?sql(?![a-z])|存储过程|\bstored procedure|\b(?:database|db|schema) migration|数据库迁移/i,
  ],
  // "修复历史数据", "backfill the totals". "修复数据源配置" is about a data source, and repairs no data.
  [
    m.work.dataFix,
    joinPatterns(
      [
        /数据(?:修复|修正|订正|迁移|清洗|清理)|(?:修复|修正|订正|迁移|清理|删除|刷)[^，。\n]{0,8}数据(?![源库结类模绑校]|显示|展示|加载|为空)|脏数据|(?:更新|修改|删除|订正)[^，。\n]{0,4}数据库[里中]/,
        /\bdata[- ](?:fix|repair|patch|migration|correction|clean-?up)|\bback-?fill|\brepair (?:the )?data\b|\bupdate (?:the )?database (?:to|rows|records)\b/,
        /\b(?:fix|repair|correct|migrate|purge|delete)\b[^.\n]{0,20}\b(?:bad|corrupt\w*|wrong|existing|historical|customer|legacy) (?:data|records|rows)\b/,
      ],
      "i",
    ),
  ],
  // "和银行联调", "verify externally"
  [m.work.external, /外部验[证收]|联调|\bexternal(?:ly)? (?:verif|validat|accept)|\bverif\w+ externally/i],
  // "发布到生产环境", "deploy to production". A "production order" is a kind of bill.
  [
    m.work.release,
    joinPatterns(
      [
        /生产(?:环境|发布|库|数据|系统)|(?:发布|部署)[到至]?(?:生产|线上|正式)|正式(?:环境|库)|上线(?!程)|投产/,
        /\b(?:to|in|on|into|against) prod(?:uction)?\b(?! (?:order|plan|line|code))|\bprod(?:uction)? (?:release|deploy\w*|database|data|environment|rollout|hotfix|server)|\bgo[- ]live\b/,
      ],
      "i",
    ),
  ],
  [m.work.risky, /高风险|高危|\bhigh[- ]risk\b/i],
];

interface Work {
  requirement?: string;
  files?: readonly string[];
  risk?: string;
}

/** The kind of work that forces normal mode, if the requirement, the plan's files or the risk show one. */
export function findReasonForNormalMode({ requirement = "", files = [], risk }: Work): Phrase | undefined {
  if (risk === "high") return m.work.risky;
  if (files.some((path) => /\.[a-z]?sql$/i.test(path))) return m.work.sql;
  return WORK_THAT_NEEDS_NORMAL_MODE.find(([, pattern]) => pattern.test(requirement))?.[0];
}
