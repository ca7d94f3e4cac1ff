import { cachedPerFile } from "./cached.ts";
import { asCall, findCalls, findReceivingCall, isFunction, type MethodCall } from "./calls.ts";
import { findIndexEntries, withinAny, withinKinds } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";
import { writtenType } from "./types.ts";

/** Methods that call their lambda once for each element: collections, streams, LINQ and Python's built-ins. */
const ITERATING =
  /^(?:forEach\w*|for|map\w*|flatMap\w*|filter|peek|(?:take|drop|skip)While|average|(?:any|all|none)Match|removeIf|replaceAll|reduce|sort(?:ed)?|comparing\w*|groupingBy|partitioningBy|to(?:(?:Concurrent)?Map|Dictionary|Lookup)|select(?:Many)?|where|any|all|count|sum|min|max|(?:first|last|single)(?:OrDefault)?|(?:order|then)By\w*|groupBy|find(?:All|Index)?|exists|removeAll|convertAll|aggregate)$/i;

/** A listener runs later, and a cache's loader only on a miss. */
const NOT_REPEATED = /Listener|^computeIfAbsent$|^GetOrAdd$/;

/** The loops that repeat a node within its method, innermost first. A lambda over a collection is a loop. */
export const loopsAround = (node: Node): Node[] =>
  surroundings(node).flatMap((around) => {
    const loop = around.as("loop");
    if (loop) return loop.once?.contains(node) || leaves(node, around) ? [] : around;
    const taker = isFunction(around) ? asCall(findReceivingCall(around)) : undefined;
    return taker && iterates(taker) ? taker.node : [];
  });

function surroundings(node: Node): Node[] {
  const all = [node, ...node.ancestors];
  const end = all.findIndex(
    (around) => isFunction(around) && NOT_REPEATED.test(asCall(findReceivingCall(around))?.name ?? ""),
  );
  return end < 0 ? all : all.slice(0, end);
}

function iterates({ name, receiver }: MethodCall): boolean {
  if (!ITERATING.test(name)) return false;
  const isOptional = (value: Node) => /^Optional\b|\.find(?:First|Any)\(\)/.test(writtenType(value) ?? value.text);
  return !receiver || !isOptional(receiver);
}

/** Whether the loop ends in the same turn that reaches the node, as a search does once it has found its element. */
function leaves(node: Node, loop: Node): boolean {
  const inside = node.ancestors.filter((around) => around.depth > loop.depth);
  const own = inside.slice(inside.findLastIndex(({ kind }) => kind === "lambda") + 1);
  return own.some((around) => {
    const exit = around.kind === "block" ? around.children.findLast(({ kind }) => kind !== "comment") : around;
    const breaksIt = exit?.grammarKind === "break_statement" && exit.closest("loop", "case") === loop;
    if (!breaksIt && exit?.kind !== "return" && exit?.kind !== "throw") return false;
    return !/\bcontinue\b/.test(node.file.text.slice(node.end, around.end));
  });
}

/** The calls inside a loop or a lambda, and method references, any of which may be repeated. */
export const callsNearLoops = (file: SourceFile, names: RegExp | string): MethodCall[] =>
  findCalls(file, names, mayRepeat(file));

const mayRepeat = cachedPerFile((file) => {
  const calls = findIndexEntries(file, "call").map(({ node }) => node);
  const isInReference = withinAny(calls.filter(({ grammarKind }) => grammarKind === "method_reference"));
  const isInLoop = withinKinds(file, "loop", "lambda");
  return (offset: number) => isInLoop(offset) || isInReference(offset);
});
