// The few messages that every start loads. The rest are in messages.ts, which loads with the first call of a tool.
import { say } from "../core/language.ts";

export const about = {
  permissions: say("列出或撤销长期授权", "List or revoke standing permissions"),
};

export const pathCorrected = (spelt: string, path: string) =>
  say(`[${spelt} 已按 ${path} 处理，请使用这个写法。]`, `[${spelt} was taken as ${path}. Use that spelling.]`);
