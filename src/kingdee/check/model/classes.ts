import { groupBy } from "../../../core/groups.ts";
import { cachedPerFile, cachedPerNode } from "./cached.ts";
import {
  asCall,
  describeCall,
  findCallOn,
  findCalls,
  findReceivingCall,
  isFunction,
  isOwnCall,
  type MethodCall,
} from "./calls.ts";
import { getLastSegment } from "./imports.ts";
import { ANY_NAME, findIndexEntries, findNodes } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";

export const findClasses = cachedPerFile((file): Node[] => findNodes(file, "class"));

/** The methods of a file, without those of anonymous classes. */
export const listMethods = cachedPerFile((file): Node[] => {
  function listInside(holder: Node): Node[] {
    return holder.children.flatMap((node) => {
      if (node.kind === "method") return node;
      return holdsMembers(node) ? listInside(node) : [];
    });
  }
  return listInside(file.root);
});

const holdsMembers = ({ kind, parent }: Node) =>
  kind === "class" || kind === "group" || (kind === "block" && parent?.kind === "class");

/** The method, field or import that covers an offset. */
export function findMemberAt(file: SourceFile, offset: number): Node {
  let node = file.root;
  do {
    const child = node.childAt(offset);
    if (!child) break;
    node = child;
  } while (holdsMembers(node));
  return node;
}

/** The name of a method or a class. */
export const getDeclaredName = (node: Node | undefined): string =>
  (node?.as("method") ?? node?.as("class"))?.name.text ?? "";

/** The class around a node. A script or a snippet counts as one class. */
export const getEnclosingClass = (node: Node): Node => node.closest("class") ?? node.file.root;

/** The method around a node; outside any, the file. */
export const getEnclosingBody = (node: Node): Node => node.closest("method") ?? node.file.root;

/** A type's name without its package, type arguments and array brackets. */
export const simplifyTypeName = (type: string): string => getLastSegment(type.replace(/\s*[<[?][\s\S]*/, ""));

/** The simple names of what a class extends and implements, with those of its ancestors in this file. */
export function listSupertypes(type: Node): string[] {
  const names = new Set(listDirectSupertypes(type));
  for (const name of names) {
    for (const inherited of listDirectSupertypes(findClass(type.file, name))) names.add(inherited);
  }
  return [...names];
}

const listDirectSupertypes = (type: Node | undefined) =>
  type?.as("class")?.supers.map(({ text }) => simplifyTypeName(text)) ?? [];

/** The class of this file that has a name. */
export const findClass = (file: SourceFile, name: string): Node | undefined => findNodes(file, "class", name)[0];

/** The declarations of the methods that a name or a pattern matches. */
export const findMethods = (file: SourceFile, names: RegExp | string, within?: Node): Node[] =>
  findNodes(file, "method", names, within);

/** Whether a node runs later than its method, in a listener or on another thread. Lambdas over a collection run at once. */
const isDeferred = (node: Node, method: Node): boolean =>
  node.closest("method") !== method ||
  [node, ...node.ancestors].some((around) => isFunction(around) && isKeptForLater(around));

function isKeptForLater(callback: Node): boolean {
  if (callback.parent?.kind === "variable") {
    return /Listener|Handler|Callback|Runnable/.test(callback.parent.as("variable")?.type?.text ?? "");
  }
  const createdType = findReceivingCall(callback)?.as("new")?.type.text;
  if (createdType && THREAD_TYPES.test(simplifyTypeName(createdType))) return true;

  const call = asCall(callback.closest("call"));
  if (!call || isWaitedFor(call)) return false;
  return CALLS_LATER.test(call.name) || describeCall(call) === "Task.Run";
}

const THREAD_TYPES = /^(?:Thread|ThreadStart|FutureTask|Task|Timer)$/;
const CALLS_LATER = /^(?:add|submit|execute|schedule)|Listener|^(?:(?:run|supply)Async|StartNew|QueueUserWorkItem)$/i;

/** `pool.submit(work).get()` runs on another thread, but the method waits until it is done. */
const isWaitedFor = (call: MethodCall): boolean => /^(?:get|join|Wait)$/.test(findCallOn(call.node)?.name ?? "");

const MAX_HELPERS = 50;

/** A method, and the methods of this file that it calls, directly or not. */
export const listWithHelpers = cachedPerNode((method): Node[] => {
  const reached = new Set([method]);
  for (const caller of reached) {
    for (const helper of findCallees(caller)) {
      if (reached.size < MAX_HELPERS) reached.add(helper);
    }
  }
  return [...reached];
});

/** The methods of the file that a method calls itself, in the order of the text. */
const findCallees = cachedPerNode((caller): Node[] => {
  const { file } = caller;
  const methodsByName = groupMethodsByName(file);
  const calledNames = new Set(findIndexEntries(file, "call", ANY_NAME, caller).map(({ name }) => name));
  const candidates = [...calledNames]
    .flatMap((name) => methodsByName.get(name) ?? [])
    .sort((a, b) => a.start - b.start);

  return candidates.filter((callee) => {
    const calls = findCalls(file, getDeclaredName(callee), caller);
    return calls.some((call) => isCallTo(call, callee) && !isDeferred(call.node, caller));
  });
});

const groupMethodsByName = cachedPerFile((file) => groupBy(listMethods(file), getDeclaredName));

/** The calls of a method in its own file. */
export const findCallers = cachedPerNode((method): MethodCall[] =>
  findCalls(method.file, getDeclaredName(method)).filter((call) => isCallTo(call, method)),
);

/** Java's `String... names`, C#'s `params string[] names` and Python's `*names`. */
const REST_PARAMETER = /\.\.\.|^params\b|^\*/;

/** Whether a call that has a method's name goes to that method, judged by its receiver and its number of arguments. */
export function isCallTo(call: MethodCall, method: Node): boolean {
  const owner = getEnclosingClass(method);
  const reachesOwner = isOwnCall(call) ? owner.contains(call.node) : call.receiver?.text === getDeclaredName(owner);
  if (!reachesOwner) return false;

  const parameters = listParameters(method);
  const surplus = call.args.length - parameters.length;
  if (surplus === 0) return true;

  // Only Java has no optional parameters, and a method reference shows no arguments at all.
  const mayOmit = method.file.language !== "java" || call.node.grammarKind === "method_reference";
  if (surplus < 0 && mayOmit) return true;
  return surplus >= -1 && REST_PARAMETER.test(parameters.at(-1)?.text ?? "");
}

const listParameters = cachedPerNode((method) =>
  (method.field("parameters")?.parts ?? []).filter(({ text }) => text !== "self"),
);

const MAX_CALLERS = 50;

/** What the calls in its own file hand to a parameter. A call that does not show it by position stands for itself. */
export function findPassedValues(parameter: Node): Node[] {
  const method = parameter.closest("method");
  const calls = method ? findCallers(method) : [];
  if (!method || calls.length === 0 || calls.length > MAX_CALLERS) return [];

  const position = listParameters(method).findIndex((own) => own.contains(parameter));
  if (position < 0) return [];
  return calls.map(({ node, args }) => (args.some(isNamedArgument) ? node : (args[position] ?? node)));
}

const isNamedArgument = ({ grammarKind, parent }: Node) =>
  grammarKind === "keyword_argument" || (parent?.grammarKind === "argument" && parent.parts.length > 1);

/** The calls that are made while an event runs: in its own method and in that method's helpers. */
export function findCallsDuring(file: SourceFile, events: RegExp, names: RegExp): MethodCall[] {
  if (findIndexEntries(file, "call", names).length === 0) return [];

  const methods = new Set(findMethods(file, events).flatMap((handler) => listWithHelpers(handler)));
  return [...methods].flatMap((method) =>
    findCalls(file, names, method).filter((call) => !isDeferred(call.node, method)),
  );
}

/** The text before a method's or a class's name, which holds its annotations and modifiers. */
export const readModifiers = (node: Node): string =>
  node.file.text.slice(node.start, (node.as("method") ?? node.as("class"))?.name.start);

/** Whether a method is marked as one that overrides another. */
export const isMarkedOverride = (method: Node): boolean => /@Override\b|\boverride\b/.test(readModifiers(method));
