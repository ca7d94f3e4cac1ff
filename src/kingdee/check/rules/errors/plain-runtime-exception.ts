import { say } from "../../../../core/language.ts";
import { findConstructorReferences, findCreations } from "../../model/calls.ts";
import { getStandardType } from "../../model/types.ts";
import { isLauncher } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

export const plainRuntimeException: CheckRule = {
  name: "plain-runtime-exception",
  severity: "warning",
  isMinor: true,
  reason: say(
    "平台把 RuntimeException 当作系统故障，用户看到的是堆栈而不是提示。",
    "The platform treats a RuntimeException as a fault of the system, and shows the user a stack trace in place of the message.",
  ),
  fix: say("业务失败请抛出 KDBizException。", "Throw a KDBizException for a business failure."),
  message: () => say("用 RuntimeException 报告业务失败。", "A business failure is thrown as a plain RuntimeException."),
  examples: {
    java: {
      failing: 'if (qty.signum() < 0) throw new RuntimeException("数量不能为负");',
      clean: 'if (qty.signum() < 0) throw new KDBizException("数量不能为负");',
    },
  },
  check(file) {
    if (isLauncher(file)) return [];

    // A class of the project's own may have the same name, and `getStandardType` rules that out.
    const created = findCreations(file, /^RuntimeException$/).filter(getStandardType);
    const referenced = findConstructorReferences(file, "RuntimeException");
    // Inside a catch, the exception passes on a technical fault, which is what it is for.
    return [...created, ...referenced].filter((node) => !node.closest("catch")).map((at) => ({ at }));
  },
};
