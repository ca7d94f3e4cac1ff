// What a rule met and could not judge. Each kind has one sentence for what was left out and one for the step that
// would allow it.
import { groupBy } from "../../core/groups.ts";
import { say } from "../../core/language.ts";
import type { UncheckedRule } from "../findings/report.ts";

const GAPS = {
  formUnknown: (files: string) =>
    say(
      `不知道 ${files} 属于哪个表单，其中的字段标识未检查。请加上 form=表单标识。`,
      `The form of ${files} is not known, so its field keys were not checked. Pass form=FORM_ID.`,
    ),
  formNotImported: (forms: string) =>
    say(
      `没有 ${forms} 的元数据，其字段标识未检查。请用 kd_metadata_parse 导入。`,
      `There is no metadata for ${forms}, so the keys used with it were not checked. Import it with kd_metadata_parse.`,
    ),
  ancestorsMissing: (keys: string) =>
    say(
      `${keys} 不在已知字段中，但可能继承自尚未导入的祖先表单。请用 kd_metadata_parse 导入祖先表单。`,
      `Not among the known fields, but perhaps inherited from a missing ancestor: ${keys}. Import the form's ancestors with kd_metadata_parse.`,
    ),
  propertiesUnknown: (names: string) =>
    say(
      `元数据不含属性名，无法核对 ${names}。请改用字段标识取值，或用 kd_metadata_parse 导入表单的 FKERNELXML。`,
      `The metadata has no property names, so these cannot be checked: ${names}. Go by the field's key, or import the form's FKERNELXML with kd_metadata_parse.`,
    ),
  recordUnknown: (keys: string) =>
    say(
      `看不出 ${keys} 所在的数据包属于哪个表单。请用 kd_metadata_parse 查看该表单并核对。`,
      `The code does not show which form's record has ${keys}. Compare with that form's fields in kd_metadata_parse.`,
    ),
  controlUnknown: (keys: string) =>
    say(
      `${keys} 不是已知的字段，可能是按钮或面板。请在表单设计器中核对。`,
      `No known field, but perhaps a button or a panel: ${keys}. Confirm it in the form's designer.`,
    ),
  keyComputed: (keys: string) =>
    say(
      `字段标识 ${keys} 在运行时才能确定。改用常量即可检查。`,
      `Known only at run time: the field key ${keys}. Use a constant to have it checked.`,
    ),
  declarationsHidden: (keys: string) =>
    say(
      `看不出 ${keys} 是否已在 onPreparePropertys 中声明：父类、其他方法或运行时算出的标识也可能声明字段。请自行核对。`,
      `A base class, another method or a computed key may declare fields in onPreparePropertys, so these could not be checked: ${keys}. Confirm that they are declared.`,
    ),
  notDeclared: (names: string) =>
    say(
      `KingScript 声明中没有 ${names}，而声明只是 SDK 的一部分。请在 kingdee.sdk 中指定 jar 目录。`,
      `KingScript's declarations, a part of the SDK, do not have ${names}. Name the jars' folder in kingdee.sdk.`,
    ),
  notInSdk: (names: string) =>
    say(
      `${names} 可能来自 SDK 之外的库。请把它所在的目录加入 kingdee.sdk。`,
      `Perhaps from a library outside the SDK: ${names}. Add that library's folder to kingdee.sdk.`,
    ),
  pluginKindUnknown: (names: string) =>
    say(
      `${names} 只在列表、报表或过滤插件中存在。请确认脚本注册在哪里。`,
      `Only a list, report or filter plugin has ${names}. Confirm where the script is registered.`,
    ),
  memberUnsure: (names: string) =>
    say(
      `${names} 可能属于 SDK 没有列出的父类或子类。请用 kd_sdk_signature 核对。`,
      `Perhaps a member of a base class or subclass that the SDK does not show: ${names}. Look it up with kd_sdk_signature.`,
    ),
};

export type GapKind = keyof typeof GAPS;

export interface Gap {
  rule: string;
  kind: GapKind;
  /** The key, type or file. */
  subject: string;
}

const MAX_NAMED = 5;

/** One entry for each rule and kind, naming the first few subjects. */
export function summariseGaps(gaps: readonly Gap[]): UncheckedRule[] {
  return [...groupBy(gaps, ({ rule, kind }) => `${rule} ${kind}`).values()].map((group) => {
    const { rule, kind } = group[0] as Gap;
    const subjects = [...new Set(group.map(({ subject }) => subject))];
    const rest = subjects.length > MAX_NAMED ? ` (+${subjects.length - MAX_NAMED})` : "";
    const named = subjects.slice(0, MAX_NAMED).join(", ") + rest;
    return { rule, reason: GAPS[kind](named), isPartial: true };
  });
}
