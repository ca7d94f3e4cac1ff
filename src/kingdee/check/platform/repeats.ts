import { isBatched } from "../model/batched-loops.ts";
import { describeCall, findCalls, type MethodCall } from "../model/calls.ts";
import { declaredName, findMemberAt, goesTo } from "../model/classes.ts";
import { callsNearLoops, loopsAround } from "../model/loops.ts";
import { findIndexEntries } from "../model/search.ts";
import type { SourceFile } from "../model/tree.ts";
import type { Hit } from "../rule.ts";

type Test = (call: MethodCall) => boolean;

/** The calls, of those that pass the test, that a loop repeats for each record rather than for each batch. */
export const repeated = (file: SourceFile, names: RegExp | string, test: Test): MethodCall[] =>
  callsNearLoops(file, names).filter(
    (call) => test(call) && loopsAround(call.node).some((loop) => !isBatched(call.node, loop)),
  );

/** The calls in a loop of this file's own methods that always make such a call. They only warn, being one step removed. */
export function repeatedThroughHelpers(file: SourceFile, names: RegExp, test: Test): Hit[] {
  const holders = new Set(findIndexEntries(file, "call", names).map(({ nameStart }) => findMemberAt(file, nameStart)));
  return [...holders].flatMap((helper) => {
    const name = declaredName(helper);
    const callers = name ? repeated(file, name, (call) => goesTo(call, helper)) : [];
    const inner =
      callers.length > 0 && findCalls(file, names, helper).find((call) => runsEveryTime(call) && test(call));
    return inner
      ? callers.map(({ at }): Hit => ({ at, what: `${name} → ${describeCall(inner)}`, severity: "warning" }))
      : [];
  });
}

const runsEveryTime = ({ node }: MethodCall) =>
  !node.ancestors.some(({ kind }) => kind === "branch" || kind === "lambda" || kind === "catch");
