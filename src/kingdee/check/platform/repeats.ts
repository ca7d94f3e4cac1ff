import { isBatched } from "../model/batched-loops.ts";
import { describeCall, findCalls, type MethodCall } from "../model/calls.ts";
import { findMemberAt, getDeclaredName, isCallTo } from "../model/classes.ts";
import { findCallsNearLoops, findLoopsAround } from "../model/loops.ts";
import { findIndexEntries } from "../model/search.ts";
import type { SourceFile } from "../model/tree.ts";
import type { Hit } from "../rule.ts";

type Test = (call: MethodCall) => boolean;

/** The calls, of those that pass the test, that a loop repeats for each record rather than for each batch. */
export const findRepeatedCalls = (file: SourceFile, names: RegExp | string, test: Test): MethodCall[] =>
  findCallsNearLoops(file, names).filter(
    (call) => test(call) && findLoopsAround(call.node).some((loop) => !isBatched(call.node, loop)),
  );

/**
 * Finds a loop that calls a method of this file, where that method always makes such a call. These hits are only
 * warnings, because the call is one step away from the loop.
 */
export function findRepeatedHelperCalls(file: SourceFile, names: RegExp, test: Test): Hit[] {
  const holders = new Set(findIndexEntries(file, "call", names).map(({ nameStart }) => findMemberAt(file, nameStart)));
  return [...holders].flatMap((helper) => {
    const name = getDeclaredName(helper);
    const callers = name ? findRepeatedCalls(file, name, (call) => isCallTo(call, helper)) : [];
    if (callers.length === 0) return [];

    const inner = findCalls(file, names, helper).find((call) => runsEveryTime(call) && test(call));
    if (!inner) return [];
    return callers.map(({ at }): Hit => ({ at, what: `${name} → ${describeCall(inner)}`, severity: "warning" }));
  });
}

const runsEveryTime = ({ node }: MethodCall) =>
  !node.ancestors.some(({ kind }) => kind === "branch" || kind === "lambda" || kind === "catch");
