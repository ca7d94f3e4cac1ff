import { say } from "../../../../core/language.ts";
import type { MethodCall } from "../../model/calls.ts";
import { getPlatformClass } from "../../model/types.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls, findRepeatedHelperCalls } from "../../platform/repeats.ts";
import type { CheckRule } from "../../rule.ts";

export const serviceCallInLoop: CheckRule = {
  name: "service-call-in-loop",
  severity: "error",
  reason: say("每次微服务调用都可能是一次远程请求。", "Each microservice call may be a request to another node."),
  fix: say(
    "改用接收一批数据的服务方法，在循环外调用一次。",
    "Call a method of the service that takes the whole batch, once, outside the loop.",
  ),
  message: (what) =>
    say(`循环中的 ${what} 每次都调用微服务。`, `${what} calls a microservice in every turn of a loop.`),
  examples: {
    java: {
      failing: `
for (Long id : ids) {
    DispatchServiceHelper.invokeBizService("scmc", "im", "StockService", "reserve", id);
}`,
      clean: 'DispatchServiceHelper.invokeBizService("scmc", "im", "StockService", "reserveAll", ids);',
    },
    kingscript: {
      failing: `
for (const id of ids) DispatchServiceHelper.invokeBizService("scmc", "im", "Stock", "reserve", id);`,
      clean: `
DispatchServiceHelper.invokeBizService("scmc", "im", "Stock", "reserveAll", ids);`,
    },
  },
  check: (file) => [
    ...findRepeatedCalls(file, INVOKE, isDispatch).map(toCallHit),
    ...findRepeatedHelperCalls(file, INVOKE, isDispatch),
  ],
};

const INVOKE = /^invoke/;

const isDispatch = (call: MethodCall) => getPlatformClass(call) === "DispatchServiceHelper";
