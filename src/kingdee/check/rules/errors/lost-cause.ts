import { say } from "../../../../core/language.ts";
import { findCreations, getValueName } from "../../model/calls.ts";
import { withinKinds } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, findReads, traceOrigins } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const lostCause: CheckRule = {
  name: "lost-cause",
  severity: "warning",
  reason: say(
    "没有原始异常，日志里就只剩下包装处的堆栈，找不到真正出错的位置。",
    "Without the original exception, the log shows only where it was wrapped and not where it went wrong.",
  ),
  fix: say(
    "把捕获的异常作为 cause 传入，例如 new KDBizException(e, errorCode)。",
    "Pass the caught exception as the cause, as in new KDBizException(e, errorCode).",
  ),
  message: (what) => say(`新异常丢掉了捕获的 ${what}。`, `The new exception drops the caught ${what}.`),
  examples: {
    java: {
      failing: "try { push(bill); } catch (IOException e) { throw new KDBizException(e.getMessage()); }",
      clean: "try { push(bill); } catch (IOException e) { throw new KDBizException(e, PUSH_FAILED); }",
    },
  },
  check: (file) => findCreations(file, /(?:Exception|Error)$/, withinKinds(file, "catch")).flatMap(checkException),
};

function checkException(created: Node): Hit[] {
  const clause = created.closest("catch", "method", "lambda");
  if (clause?.kind !== "catch") return [];
  const caught = resolveVariable(clause.parts[0]?.as("variable")?.name);
  if (!caught || !isThrown(created)) return [];

  const isCause = (origin: Node) =>
    resolveVariable(origin) === caught || /^get(?:Root)?Cause$/.test(getValueName(origin));
  const isPassed = created.as("new")?.args.flatMap(traceOrigins).some(isCause) || clause.text.includes("initCause");
  return isPassed ? [] : [{ at: created, what: caught.name.text }];
}

function isThrown(exception: Node): boolean {
  const holder = findAssignedVariable(exception);
  const uses = holder ? findReads(holder) : [exception];
  return uses.some((use) => use.closest("throw"));
}
