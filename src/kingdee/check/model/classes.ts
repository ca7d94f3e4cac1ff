import { cachedPerFile } from "./cached.ts";
import { asCall, findCalls, isFunction, isOwn, type MethodCall } from "./calls.ts";
import { lastSegment } from "./imports.ts";
import { findIndexEntries, findNodes } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";

export const findClasses = cachedPerFile((file): Node[] => findNodes(file, "class"));

/** The methods of a file, without those of anonymous classes. */
export const allMethods = cachedPerFile((file): Node[] => {
  const inside = (holder: Node): Node[] =>
    holder.children.flatMap((node) => (node.kind === "method" ? node : holdsMembers(node) ? inside(node) : []));
  return inside(file.root);
});

const holdsMembers = ({ kind, parent }: Node) =>
  kind === "class" || kind === "group" || (kind === "block" && parent?.kind === "class");

/** The method, field or import at an offset. It is found without descending into it. */
export function findMemberAt(file: SourceFile, offset: number): Node {
  let node = file.root;
  for (let child = node.childAt(offset); child; child = holdsMembers(node) ? node.childAt(offset) : undefined)
    node = child;
  return node;
}

/** The name of a method or a class. */
export const declaredName = (node: Node | undefined): string =>
  (node?.as("method") ?? node?.as("class"))?.name.text ?? "";

/** The class around a node. A script or a snippet counts as one class. */
export const getEnclosingClass = (node: Node): Node => node.closest("class") ?? node.file.root;

/** The method around a node; outside any, the file. */
export const getEnclosingBody = (node: Node): Node => node.closest("method") ?? node.file.root;

/** A type's name without its package, type arguments and array brackets. */
export const simpleName = (type: string): string => lastSegment(type.replace(/\s*[<[?][\s\S]*/, ""));

/** The simple names of what a class extends and implements, with those of its ancestors in this file. */
export function listSupertypes(type: Node): string[] {
  const names = new Set(directSupers(type));
  for (const name of names) for (const inherited of directSupers(classNamed(type.file, name))) names.add(inherited);
  return [...names];
}

const directSupers = (type: Node | undefined) => type?.as("class")?.supers.map(({ text }) => simpleName(text)) ?? [];

export const classNamed = (file: SourceFile, name: string): Node | undefined => classesByName(file, name);

const classesByName = cachedPerFile((file, name: string) => findNodes(file, "class", name)[0]);

/** The declarations of the methods that a name or a pattern matches. */
export const findMethods = (file: SourceFile, names: RegExp | string, within?: Node): Node[] =>
  findNodes(file, "method", names, within);

/** Whether a node runs later than its method, in a listener or a callback. Lambdas over a collection run at once. */
const isDeferred = (node: Node, method: Node): boolean =>
  node.closest("method") !== method ||
  [node, ...node.ancestors].some((around) => isFunction(around) && isKeptForLater(around));

const isKeptForLater = (callback: Node) =>
  callback.parent?.kind === "variable"
    ? /Listener|Handler|Callback|Runnable/.test(callback.parent.as("variable")?.type?.text ?? "")
    : /^add|^submit|^execute|Listener/i.test(asCall(callback.closest("call"))?.name ?? "");

const MAX_HELPERS = 50;

/** A method, and the methods of this file that it calls, directly or not. */
export const withHelpers = (method: Node): Node[] => helpersOf(method.file, method);

const helpersOf = cachedPerFile((file, method: Node) => {
  const reached = new Set([method]);
  for (const caller of reached) {
    for (const helper of calleesOf(file, caller)) if (reached.size < MAX_HELPERS) reached.add(helper);
  }
  return [...reached];
});

const calleesOf = cachedPerFile((file, caller: Node) =>
  allMethods(file).filter((callee) => {
    const name = declaredName(callee);
    return findCalls(file, name, caller).some((call) => goesTo(call, callee) && !isDeferred(call.node, caller));
  }),
);

/** The calls of a method in its own file. */
export const findCallers = (method: Node): MethodCall[] => callers(method.file, method);

const callers = cachedPerFile((file, method: Node) =>
  findCalls(file, declaredName(method)).filter((call) => goesTo(call, method)),
);

export function goesTo(call: MethodCall, method: Node): boolean {
  const owner = getEnclosingClass(method);
  if (isOwn(call) ? !owner.contains(call.node) : call.receiver?.text !== declaredName(owner)) return false;
  const parameters = parametersOf(method.file, method);
  const takesMore = /\.\.\.|^params\b|^\*/.test(parameters.at(-1)?.text ?? "");
  const mayOmit = method.file.language !== "java" || call.node.grammarKind === "method_reference";
  const surplus = call.args.length - parameters.length;
  return surplus === 0 || (surplus < 0 && mayOmit) || (surplus >= -1 && takesMore);
}

const parametersOf = cachedPerFile((_, method: Node) =>
  (method.field("parameters")?.parts ?? []).filter(({ text }) => text !== "self"),
);

const MAX_CALLERS = 50;

/** What the calls in its own file hand to a parameter. A call that does not show it by position stands for itself. */
export function argumentsFor(parameter: Node): Node[] {
  const method = parameter.closest("method");
  const calls = method ? findCallers(method) : [];
  if (!method || calls.length === 0 || calls.length > MAX_CALLERS) return [];
  const position = parametersOf(method.file, method).findIndex((own) => own.contains(parameter));
  return (position < 0 ? [] : calls).map(({ node, args }) => (args.some(isNamed) ? node : (args[position] ?? node)));
}

const isNamed = ({ grammarKind, parent }: Node) =>
  grammarKind === "keyword_argument" || (parent?.grammarKind === "argument" && parent.parts.length > 1);

/** The calls that are made while an event runs: in its own method and in that method's helpers. */
export function callsDuring(file: SourceFile, events: RegExp, names: RegExp): MethodCall[] {
  const handlers = findIndexEntries(file, "call", names).length > 0 ? findMethods(file, events) : [];
  return [...new Set(handlers.flatMap(withHelpers))].flatMap((method) =>
    findCalls(file, names, method).filter((call) => !isDeferred(call.node, method)),
  );
}
