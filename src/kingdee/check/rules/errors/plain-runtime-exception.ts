import { say } from "../../../../core/language.ts";
import { constructorReferences, findCreations } from "../../model/calls.ts";
import { standardType } from "../../model/types.ts";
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
  check: (file) =>
    [
      ...findCreations(file, /^RuntimeException$/).filter(standardType),
      ...constructorReferences(file, "RuntimeException"),
    ]
      // In a catch it passes on a technical fault.
      .filter((created) => !created.closest("catch") && !isLauncher(file))
      .map((at) => ({ at })),
};
