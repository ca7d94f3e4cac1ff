import { say } from "../../core/language.ts";
import type { PermissionRule } from "../../core/setup/rules.ts";

export const m = {
  denied: ({ text, source }: PermissionRule) =>
    say(
      `${source} 中的规则 ${text} 禁止这一步。不要设法绕过；只有用户可以修改该规则。`,
      `The rule ${text} in ${source} denies this. Do not look for a way round it; only the user can change the rule.`,
    ),
  asks: ({ text, source }: PermissionRule) =>
    say(`${source} 中的规则 ${text} 要求先询问。`, `The rule ${text} in ${source} asks first.`),
};
