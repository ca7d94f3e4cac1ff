import { isArgumentList, listArguments } from "../grammars/common.ts";
import type { Within } from "./search.ts";
import { findNodes } from "./search.ts";
import type { Node, Shapes, SourceFile } from "./tree.ts";

export class MethodCall {
  readonly node: Node;
  /** The method's name, and where it stands. */
  readonly name: string;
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

/** The calls of the methods that a name or a pattern matches. */
export const findCalls = (file: SourceFile, names: RegExp | string, within?: Within): MethodCall[] =>
  findNodes(file, "call", names, within).flatMap((node) => asCall(node) ?? []);

export function asCall(node: Node | undefined): MethodCall | undefined {
  const shape = node?.bare.as("call");
  return node && shape && new MethodCall(node.bare, shape);
}

/** The `new` expressions of the types that a pattern matches. */
export const findCreations = (file: SourceFile, types: RegExp, within?: Within): Node[] =>
  findNodes(file, "new", types, within);

/** Java's `Type::new`. */
export const constructorReferences = (file: SourceFile, type: string): Node[] =>
  findNodes(file, "call", "new").filter((node) => isFunction(node) && node.parts[0]?.text === type);

/** The call that is made on this value: `value.next()`. */
export function callOn(value: Node): MethodCall | undefined {
  const { wrapped } = value;
  const call = asCall(wrapped.parent?.kind === "member" ? wrapped.parent.parent : wrapped.parent);
  return call?.receiver === wrapped ? call : undefined;
}

/** The call or `new` that takes this value as an argument. */
export function findReceivingCall(value: Node): Node | undefined {
  const { wrapped } = value;
  const taker = wrapped.parent && isArgumentList(wrapped.parent) ? wrapped.parent.parent : undefined;
  return taker?.kind === "call" || taker?.kind === "new" ? taker : undefined;
}

/** The name that a value is read by: a variable's, a member's or a method's. */
export function getValueName(value: Node | undefined): string {
  const bare = value?.bare;
  return (bare?.kind === "name" ? bare : (bare?.as("member") ?? bare?.as("call"))?.name)?.text ?? "";
}

/** Whether a call goes to a method of the code's own object or class. */
export const isOwn = ({ receiver }: MethodCall): boolean => !receiver || isThis(receiver);

export const isThis = (node: Node): boolean =>
  node.kind === "this" || (node.file.language === "python" && /^(?:this|self)$/.test(node.text));

export const isFunction = (node: Node): boolean => node.kind === "lambda" || node.grammarKind === "method_reference";

/** How a message names a call: `Helper.load`, or just `load` after a long receiver. */
export function describeCall({ receiver, name }: MethodCall): string {
  return receiver?.kind === "name" ? `${receiver.text}.${name}` : name;
}
