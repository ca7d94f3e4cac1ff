import { type BilingualText, say } from "../../core/language.ts";
import type { Family } from "../product.ts";

const WAIVE = say(
  "（取不到时：/kd accept --no-evidence <原因>）",
  " (where it cannot be had: /kd accept --no-evidence <reason>)",
);
const orWaive = (zh: string, en = zh) => say(zh + WAIVE.zh, en + WAIVE.en);

const noMetadata = (forms: string[]) =>
  say(`还没有 ${forms.join("、")} 的元数据证据`, `There is no metadata evidence for ${forms.join(", ")}`);

function parseExport(isSqlOnly: boolean): BilingualText {
  const parse = say("kd_metadata_parse path=<导出的元数据>", "kd_metadata_parse path=<exported metadata>");
  if (!isSqlOnly) return orWaive(parse.zh, parse.en);
  return orWaive(
    `${parse.zh}，或 kd_table import=<含所改各表的列清单>`,
    `${parse.en}, or kd_table import=<a column export with every changed table>`,
  );
}

const SDK_PLACES: Record<Family, BilingualText> = {
  cosmic: say(
    "苍穹 jar 所在的目录，或 script_modules 目录或压缩包",
    "the folder of Cosmic's jars, or a script_modules folder or zip",
  ),
  enterprise: say("K3Cloud\\WebSite\\bin 目录或它的副本", "the folder K3Cloud\\WebSite\\bin, or a copy of it"),
};

const sdkLookUp = (subject?: string) => ({
  tool: "kd_sdk_signature",
  subject,
  afterFailure: orWaive(
    "SDK 查询刚刚失败。请在设置项 kingdee.sdk 中写明 SDK 的位置；如果 SDK 已在，则让模型改用真实存在的类型",
    "the SDK look-up has just failed. Name the SDK's folder in the kingdee.sdk setting or, if it is there, have the model use a type that exists",
  ),
});

export const m = {
  askSystem: (tool: string, forms: string[], isSqlOnly: boolean) => ({
    message: noMetadata(forms),
    next: orWaive(`${tool} form=${forms.join(",")}`),
    lookUp: { tool, afterFailure: parseExport(isSqlOnly) },
  }),
  parseExport: (forms: string[], isSqlOnly: boolean) => ({ message: noMetadata(forms), next: parseExport(isSqlOnly) }),
  missingMetadata(family: Family, isSqlWork: boolean, unsetVariable: string | undefined) {
    const files = family === "cosmic" ? ".dym / fdata" : "FKERNELXML / QueryBusinessInfo";
    const setting = family === "cosmic" ? "ok-cosmic.json / kingdee.database" : "kingdee.server";
    const connect = unsetVariable
      ? say(`设置环境变量 ${unsetVariable} `, `set the variable ${unsetVariable}`)
      : say(`在 ${setting} 中配置服务器`, `name a server in ${setting}`);
    return say(
      `表单的元数据：导出的文件（${files}，用 kd_metadata_parse 读入）${isSqlWork ? "或表的列清单（用 kd_table import= 读入）" : ""}；也可以${connect.zh}后重新启动。`,
      `The form's metadata: an export (${files}, for kd_metadata_parse)${isSqlWork ? " or the tables' column export (for kd_table import=)" : ""}; or ${connect.en} and start again.`,
    );
  },
  missingSdk: (family: Family) =>
    say(
      `SDK：${SDK_PLACES[family].zh}（设置项 kingdee.sdk）。没有它就无法核对类型和方法名。`,
      `The SDK: ${SDK_PLACES[family].en} (the kingdee.sdk setting). Without it no type or method name can be checked.`,
    ),
  sdkForThisSession: say(
    "已找到 SDK，退出 kcode 之前有效。要长期使用，请把路径写入设置项 kingdee.sdk。",
    "The SDK was found, and is used until you leave kcode. To keep it, put the path in the kingdee.sdk setting.",
  ),
  noSdk: {
    message: say("还没有核对过任何 SDK 签名", "No SDK signature has been checked yet"),
    next: orWaive("kd_sdk_signature query=<要用的类型>", "kd_sdk_signature query=<a type to be used>"),
    lookUp: sdkLookUp(),
  },
  uncovered: (types: string[]) => {
    const [first = ""] = types;
    const shown = types.slice(0, 8).join(", ") + (types.length > 8 ? ` (+${types.length - 8})` : "");
    return {
      message: say(
        `改动用到的这些 SDK 类型还没有核对签名：${shown}`,
        `The change uses SDK types whose signatures are unchecked: ${shown}`,
      ),
      next: first.endsWith("*")
        ? orWaive(
            `kd_sdk_signature query=<用到的 ${first} 类型>`,
            `kd_sdk_signature query=<the type used from ${first}>`,
          )
        : orWaive(`kd_sdk_signature className=${first}`),
      lookUp: sdkLookUp(first.endsWith("*") ? undefined : first),
    };
  },
};
