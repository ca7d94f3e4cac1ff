import { say } from "../../../../core/language.ts";
import { asCall, findCalls } from "../../model/calls.ts";
import type { Node } from "../../model/tree.ts";
import { getPlatformType } from "../../model/types.ts";
import { comesFrom } from "../../model/values.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const contextMutation: CheckRule = {
  name: "context-mutation",
  severity: "error",
  reason: say(
    "修改请求上下文的账套或租户，会让后续代码读写别人的数据；公有云禁止这样做。",
    "Changing the context's data centre or tenant makes later code read and write someone else's data. The public cloud forbids it.",
  ),
  fix: say(
    "只读取上下文；访问其他账套请调用它的 OpenAPI。",
    "Only read the context. To reach another data centre, call its OpenAPI.",
  ),
  message: (what) => say(`${what} 修改了请求上下文。`, `${what} changes the request's context.`),
  examples: {
    java: {
      failing: "RequestContext.get().setAccountId(accountId);",
      clean: "String accountId = RequestContext.get().getAccountId();",
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    return findCalls(file, /^set(?:Account|Tenant)(?:Id|Code)$/)
      .filter(({ receiver }) => isContext(receiver))
      .map(toCallHit);
  },
};

const isContext = (value: Node | undefined) =>
  /^(?:RequestContext|SessionInfo)$/.test(getPlatformType(value) ?? "") ||
  comesFrom(value, (origin) => /^RequestContext(?:Creator)?$/.test(getPlatformType(asCall(origin)?.receiver) ?? ""));
