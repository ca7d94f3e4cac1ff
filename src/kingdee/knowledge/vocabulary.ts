import { readFileSync } from "node:fs";
import { resolvePackageFile } from "../../core/package.ts";

const compileAlternatives = (patterns: string, flags = "") => new RegExp(patterns.split(/\s+/).join("|"), flags);
const compileEnglishWords = (patterns: string) =>
  new RegExp(`\\b(?:${compileAlternatives(patterns).source})s?\\b`, "i");

/** Words that any question may have, and that say nothing about its topic. */
export const CHINESE_FILLER = compileAlternatives(
  `各位 老师好? 大佬们? 大神们? 请教 求助 谢谢 为啥 咋 希望 要求 比较好 我们 怎么样 怎么办 怎么 怎样 如何 为什么 什么 哪些 哪个 哪里
  请问 能不能 可不可以 是不是 有没有 可以 应该 需要 我想 一下 一个 一张 时候 以后 金蝶云? 想要 想知道 明明 里面 实现 进行 之后 然后
  但是 还是 这个 这张 自定义(?=字段) [的了吗呢吧把我里]`,
  "g",
);

/** What a customer's bills are about, as against what a developer does with them. */
export const BUSINESS_WORDS = compileAlternatives(
  `采购 销售 生产(?!环境|库|数据) 委外 订单 合同 发票 凭证 申请单? [入出]库单? [收付借]款单? 应[收付]单? 报销单? 库存 仓库
  物料 客户 供应商 员工 数量 单价 金额 税率 批号 备注 币别 汇率 工单 车间 盘点 考勤 费用 工资 报价单? [退发收]货单? [领退]料单?
  调拨单? 质检 折扣 岗位 业务员 联系人 身份证号?`,
  "g",
);

export const ENGLISH_BUSINESS_WORD = compileEnglishWords(
  `purchase sale order contract invoice voucher receipt payment stock warehouse material customer supplier vendor
  employee quantity quantities price amount tax currency discount delivery shipment`,
);

/** These show that a question is about Kingdee development, as the business words do. */
export const KINGDEE_WORDS = [
  compileAlternatives(`(?<![简名])单(?![位独纯词车身曲]) 插件 分录 表头 表体 明细 字段 [审过]核 审批 反审 提交 保存 下推 列表 按钮 基础资料
  套打 [报账]表 账套 二开 金蝶 苍穹 星空 星瀚 弹[窗框] 接口 部署 导[入出] 组织 部门 子公司 分公司 流程 附件 权限 界面 页面`),
  compileEnglishWords("bill plug-?in field form approv\\w+ submit\\w* sav(?:e|ed|ing) button header kingdee BOS ERP"),
];

export const ENGLISH_FILLER = new Set(
  `a about after all an and any are as at be been but by can could do does for from get has have how i if in into is it its
  kingdee me my need of on one or our should so some that the their then there this to use using want was way we what
  when where which while who why will with would you your`.split(/\s+/),
);

/** Groups of words for one idea. The English ones let an English question reach the articles' Chinese text. */
export const readSynonyms = (): string[][] =>
  (readFileSync(resolvePackageFile("assets/knowledge/synonyms.txt"), "utf8").match(/^[^#\s].*/gm) ?? []).map((line) =>
    line.split(" "),
  );
