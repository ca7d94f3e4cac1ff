import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const staticTranslation: CheckRule = {
  name: "static-translation",
  severity: "warning",
  reason: say(
    "静态字段只求值一次，之后所有用户看到的都是第一个用户的语言。",
    "A static field is worked out once, so every user gets the language of the first.",
  ),
  fix: say(
    "改成方法，每次使用时调用 ResManager.loadKDString。",
    "Make it a method that calls ResManager.loadKDString each time.",
  ),
  message: () => say("翻译后的文本被静态保存。", "Translated text is stored statically."),
  examples: {
    java: {
      failing: 'private static final String EMPTY = ResManager.loadKDString("数量不能为空", "Order_0", "demo-scm");',
      clean: `
private static String empty() {
    return ResManager.loadKDString("数量不能为空", "Order_0", "demo-scm");
}`,
    },
  },
  check: (file) =>
    findCalls(file, "loadKDString")
      .filter(({ node }) => isStored(node))
      .map(toCallHit),
};

function isStored(text: Node): boolean {
  if (text.closest("lambda")) return false;
  if (/\bstatic\b/.test(findAssignedVariable(text)?.modifiers ?? "")) return true;
  const runsOnce = (around: Node) =>
    /^(?:static_initializer|enum_constant|constant_declaration)$/.test(around.grammarKind) ||
    /\bstatic\b/.test(resolveVariable(around.as("variable")?.name)?.modifiers ?? "");
  return !text.closest("method") && text.ancestors.some(runsOnce);
}
