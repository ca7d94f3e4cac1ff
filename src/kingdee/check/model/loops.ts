import { cachedPerFile } from "./cached.ts";
import { asCall, findCalls, findReceivingCall, isFunction, type MethodCall } from "./calls.ts";
import { findIndexEntries, withinAny, withinKinds } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";
import { getWrittenType } from "./types.ts";

/** Methods that call their lambda once for each element: collections, streams, LINQ and Python's built-ins. */
const ITERATING =
  /^(?:forEach\w*|for|map\w*|flatMap\w*|filter|peek|(?:take|drop|skip)While|average|(?:any|all|none)Match|removeIf|replaceAll|reduce|sort(?:ed)?|comparing\w*|groupingBy|partitioningBy|to(?:(?:Concurrent)?Map|Dictionary|Lookup)|select(?:Many)?|where|any|all|count|sum|min|max|(?:first|last|single)(?:OrDefault)?|(?:order|then)By\w*|groupBy|find(?:All|Index)?|exists|removeAll|convertAll|aggregate)$/i;

/** A listener runs later, and a cache's loader only on a miss. */
const NOT_REPEATED = /Listener|^computeIfAbsent$|^GetOrAdd$/;

/** The loops that repeat a node within its method, innermost first. A lambda over a collection is a loop. */
export const findLoopsAround = (node: Node): Node[] =>
  listSurroundings(node).flatMap((around) => {
    const loop = around.as("loop");
    if (loop) {
      const runsOnce = loop.once?.contains(node) || endsLoopAfter(node, around);
      return runsOnce ? [] : around;
    }

    const receivingCall = isFunction(around) ? asCall(findReceivingCall(around)) : undefined;
    return receivingCall && iterates(receivingCall) ? receivingCall.node : [];
  });

/** A node and those around it, up to a lambda that is not called once for each turn. */
function listSurroundings(node: Node): Node[] {
  const all = [node, ...node.ancestors];
  const end = all.findIndex(
    (around) => isFunction(around) && NOT_REPEATED.test(asCall(findReceivingCall(around))?.name ?? ""),
  );
  return end < 0 ? all : all.slice(0, end);
}

/** An Optional has `map` and `filter` too, but holds one value at most. */
function iterates({ name, receiver }: MethodCall): boolean {
  if (!ITERATING.test(name)) return false;
  const isOptional = (value: Node) => /^Optional\b|\.find(?:First|Any)\(\)/.test(getWrittenType(value) ?? value.text);
  return !receiver || !isOptional(receiver);
}

/** Whether the loop ends in the same turn that reaches the node, as a search does once it has found its element. */
function endsLoopAfter(node: Node, loop: Node): boolean {
  const inside = node.ancestors.filter((around) => around.depth > loop.depth);
  // A `return` inside a lambda leaves only that lambda.
  const own = inside.slice(inside.findLastIndex(({ kind }) => kind === "lambda") + 1);
  return own.some((around) => {
    const exit = around.kind === "block" ? around.last : around;
    const breaksIt = exit?.grammarKind === "break_statement" && exit.closest("loop", "case") === loop;
    if (!breaksIt && exit?.kind !== "return" && exit?.kind !== "throw") return false;
    return !/\bcontinue\b/.test(node.file.text.slice(node.end, around.end));
  });
}

/** The calls inside a loop or a lambda, and method references, any of which may be repeated. */
export const findCallsNearLoops = (file: SourceFile, names: RegExp | string): MethodCall[] =>
  findCalls(file, names, createRepeatTest(file));

const createRepeatTest = cachedPerFile((file) => {
  const calls = findIndexEntries(file, "call").map(({ node }) => node);
  const isInReference = withinAny(calls.filter(({ grammarKind }) => grammarKind === "method_reference"));
  const isInLoop = withinKinds(file, "loop", "lambda");
  return (offset: number) => isInLoop(offset) || isInReference(offset);
});
