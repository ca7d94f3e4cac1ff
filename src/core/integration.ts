import { joinPatterns } from "./patterns.ts";

const WORDINGS = joinPatterns([
  // 对接 MES, 第三方接口, 与 OA 集成. In 针对接收方, the 对 and the 接 belong to other words.
  /(?<![针面应核比相绝校])对接(?![收受近])|(?:第?三方(?!库|依赖|包)|外部)[^，。\n]{0,12}(?:接口|集成|系统|平台|同步|服务|API)|(?:与|和|跟)[^，。\n]{1,20}集成(?!测试)/,
  // "a third-party API"
  /\b(?:third|3rd)[- ]party\b[^.\n]{0,30}\b(?:integrations?|webhooks?|apis?|systems?|services?|platforms?|interfaces?)\b/,
  // "integrate with the bank", "an external system", but not "integration test"
  /\bintegrat(?:e|es|ing|ion)\b(?! test)[^.\n]{0,40}\b(?:with(?! each other)|(?:third|3rd)[- ]party|external)\b|\bexternal (?:system|api|service)s?\b/,
  // "WMS interface", "SAP 同步"
  /\b(?:wms|mes|crm|srm|tms|plm|oa|sap|payment|bank)\b[^.\n]{0,12}(?:integration|interface|sync|接口|同步|集成)/,
  // 把订单推送到 WMS
  /(?:同步|推送)[^，。\n]{0,12}[到至给进] ?(?:(?:wms|mes|crm|srm|tms|plm|oa|sap|erp)\b|金蝶|星空|苍穹|星瀚|商城|电商)/,
  // 钉钉的接口
  /(?:钉钉|企业微信|飞书|支付宝|银企|顺丰)的?(?:接口|API)/,
  // An ERP's API is how another system talks to it.
  /(?:金蝶|星空|苍穹|星瀚|旗舰版|kingdee|k\/?3 ?cloud|\berp)[^。.\n]{0,20}(?:web|open) ?api/,
  // 调用 WebAPI, "sync orders to the ERP"
  /(?:通过|调用|经由)[^，。\n]{0,12}(?:webapi|openapi)|\b(?:sync|push)\w*\b[^.\n]{0,40}\b(?:to|into|from) (?:the )?(?:kingdee|erp|wms|mes|crm|sap)\b/,
]);

const INTEGRATION = new RegExp(WORDINGS, "i");

/** Whether a requirement, in Chinese or English, is about exchanging data with another system. */
export const describesIntegration = (requirement: string): boolean => INTEGRATION.test(requirement);
