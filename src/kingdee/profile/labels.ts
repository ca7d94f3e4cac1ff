// Every fact that a Kingdee run can hold. Labels are stored in runs, so one that has shipped is never renamed.
import type { FactLabel } from "../../core/profile.ts";

export const VERSION = "产品版本/部署方式";
export const TRIGGER = "触发入口/操作时机";
export const RULE = "业务规则/判断条件";
export const ON_FAILURE = "失败处理/提示方式";
export const REGISTRATION = "插件注册位置";
export const SAMPLES = "验收样例";

export const FORM = "目标 FormId/单据或表单标识";
export const FIELDS = "字段/实体/分录标识";
export const ACCESS = "数据访问方式";
export const TABLES = "数据库表名/字段名";
export const SCOPE = "数据范围/备份方式";

export const DIRECTION = "对接方向/触发方式";
export const CONTRACT = "接口地址/报文样例";
export const MAPPING = "字段映射";
export const AUTHENTICATION = "认证方式/密钥位置";
export const DUPLICATES = "幂等/防重策略";
export const RECOVERY = "超时/重试/补偿";

const defineGroup = (name: string, labels: Record<string, string[]>): FactLabel[] =>
  Object.entries(labels).map(([label, aliases]) => ({ label, group: name, aliases }));

/** The first alias of each is its name in English. Each part of a label between slashes is an alias too. */
export const LABELS: readonly FactLabel[] = [
  ...defineGroup("实现契约", {
    [VERSION]: ["product version and deployment", "version", "deployment", "版本"],
    [TRIGGER]: ["trigger and operations", "trigger", "operations", "触发时机", "触发操作", "插件类型和事件"],
    [RULE]: ["business rule", "rule", "condition", "校验规则", "校验条件"],
    [ON_FAILURE]: ["on failure: block or warn", "on failure", "error handling", "提示信息", "错误处理"],
    [REGISTRATION]: ["plugin registration", "registration", "注册位置", "插件注册"],
    [SAMPLES]: ["acceptance samples", "samples", "acceptance criteria", "验收标准", "测试样例"],
  }),
  ...defineGroup("数据源上下文", {
    [FORM]: ["target form id", "FormId", "form", "bill", "单据标识", "表单标识", "目标单据", "目标表单"],
    [FIELDS]: ["field, entity and entry keys", "fields", "field keys", "字段标识", "实体标识", "字段实体"],
    [ACCESS]: ["data access: model or SQL", "data access", "access layer", "访问层", "数据读写方式"],
    [TABLES]: ["tables and columns", "tables", "columns", "表名", "数据库字段名"],
    [SCOPE]: ["affected rows and backup", "scope", "backup", "影响范围", "备份回滚"],
  }),
  ...defineGroup("第三方对接", {
    [DIRECTION]: ["direction and trigger", "direction", "同步方向"],
    [CONTRACT]: ["endpoint and sample messages", "endpoint", "api contract", "接口文档", "接口契约", "请求响应样例"],
    [MAPPING]: ["field mapping", "mapping", "映射关系"],
    [AUTHENTICATION]: ["authentication and where the secret lives", "authentication", "auth", "鉴权方式"],
    [DUPLICATES]: ["duplicate protection", "idempotency", "幂等策略"],
    [RECOVERY]: ["timeout, retry and reconciliation", "retry", "重试策略", "事务边界", "对账"],
  }),
];
