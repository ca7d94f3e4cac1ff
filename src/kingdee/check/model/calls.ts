import { isArgumentList, listArguments } from "../grammars/common.ts";
import type { Within } from "./search.ts";
import { findNodes } from "./search.ts";
import type { Node, Shapes, SourceFile } from "./tree.ts";

/** A call, with its parts ready to use. For `Helper.load(id)`, the name is `load` and the receiver is `Helper`. */
export class MethodCall {
  /** The whole call. */
  readonly node: Node;
  readonly name: string;
  /** The node of the method's name, which is where a finding should point. */
  readonly at: Node;
  readonly receiver: Node | undefined;
  private readonly list: Node | undefined;

  constructor(node: Node, { name, receiver, list }: Shapes["call"]) {
    this.node = node;
    this.name = name.text;
    this.at = name;
    this.receiver = receiver;
    this.list = list;
  }

  get args(): Node[] {
    return listArguments(this.list);
  }
}

/** The calls of the methods whose name is, or matches, `names`: `findCalls(file, /^load/)`. */
export const findCalls = (file: SourceFile, names: RegExp | string, within?: Within): MethodCall[] =>
  findNodes(file, "call", names, within).flatMap((node) => asCall(node) ?? []);

/** The call that a node is, inside any brackets and casts. */
export function asCall(node: Node | undefined): MethodCall | undefined {
  const shape = node?.bare.as("call");
  return node && shape && new MethodCall(node.bare, shape);
}

/** The `new` expressions of the types that a pattern matches. */
export const findCreations = (file: SourceFile, types: RegExp, within?: Within): Node[] =>
  findNodes(file, "new", types, within);

/** Java's `Type::new`. */
export const findConstructorReferences = (file: SourceFile, type: string): Node[] =>
  findNodes(file, "call", "new").filter((node) => isFunction(node) && node.parts[0]?.text === type);

/** The call that is made on this value: `value.next()`. */
export function findCallOn(value: Node): MethodCall | undefined {
  const { wrapped } = value;
  const call = asCall(wrapped.parent?.kind === "member" ? wrapped.parent.parent : wrapped.parent);
  return call?.receiver === wrapped ? call : undefined;
}

/** The call or `new` that takes this value as an argument. */
export function findReceivingCall(value: Node): Node | undefined {
  const { wrapped } = value;
  const receivingCall = wrapped.parent && isArgumentList(wrapped.parent) ? wrapped.parent.parent : undefined;
  return receivingCall?.kind === "call" || receivingCall?.kind === "new" ? receivingCall : undefined;
}

/** The name that a value is read by: a variable's, a member's or a method's. */
export function getValueName(value: Node | undefined): string {
  const bare = value?.bare;
  if (bare?.kind === "name") return bare.text;
  return (bare?.as("member") ?? bare?.as("call"))?.name.text ?? "";
}

/** Whether a call goes to a method of the code's own object or class. */
export const isOwnCall = ({ receiver }: MethodCall): boolean => !receiver || isThis(receiver);

export const isThis = (node: Node): boolean =>
  node.kind === "this" || (node.file.language === "python" && /^(?:this|self)$/.test(node.text));

/** Whether a node is a lambda or a method reference. */
export const isFunction = (node: Node): boolean => node.kind === "lambda" || node.grammarKind === "method_reference";

/** How a message names a call: `Helper.load`, or just `load` after a long receiver. */
export function describeCall({ receiver, name }: MethodCall): string {
  return receiver?.kind === "name" ? `${receiver.text}.${name}` : name;
}
