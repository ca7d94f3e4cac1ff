// What the grammars' mappings have in common. A mapping gives each of a grammar's own kinds of node one of the kinds
// in ../model/tree.ts, and a function that reads its shape.
import type { Node, PlainKind, Shapes } from "../model/tree.ts";

type KindWithReader = { [K in keyof Shapes]: readonly [K, (node: Node) => Shapes[K] | undefined] }[keyof Shapes];

/** A kind of node that the mapping leaves out is "other". */
export type GrammarMapping = Readonly<Record<string, KindWithReader | readonly [PlainKind]>>;

/** For each kind of node that is indexed by a name, the grammar's field that ends with that name. */
export type NameFields = Readonly<Record<string, string>>;

/** Stands in place of a field where the node itself ends with its name, as `bill.number` does. */
export const OWN_LAST_WORD = "$";

/** The values in a call's list of arguments. */
export function listArguments(list: Node | undefined): Node[] {
  // A Python call's only argument may be a generator, with no list around it.
  if (list?.grammarKind === "generator_expression") return [list];
  if (!list || !isArgumentList(list)) return [];
  // C# wraps each value in a node that may also hold `ref` or the parameter's name.
  return list.file.language === "csharp" ? list.parts.map((argument) => argument.last ?? argument) : list.parts;
}

export const isArgumentList = ({ grammarKind }: Node): boolean =>
  grammarKind.endsWith("argument_list") || grammarKind === "arguments";

const COMMENTS_AND_SPACES = /\/\*[\s\S]*?\*\/|(?:\/\/|#).*|[\s\\]+/g;

const readOperator = (left: Node, right: Node) =>
  left.file.text.slice(left.end, right.start).replace(COMMENTS_AND_SPACES, "");

/** Reads a call in the grammars where `a.b()` is a call of the member `a.b`. */
export function readCall(callee: Node | undefined, list: Node | undefined): Shapes["call"] | undefined {
  if (!callee || !list) return undefined;
  const member = callee.as("member");
  return { name: member?.name ?? callee, receiver: member?.receiver, list };
}

function readBinary({ parts: [left, right] }: Node) {
  return left && right && { left, operator: readOperator(left, right), right };
}

function readAssignment({ parts: [target, value] }: Node) {
  return target && value && { target, operator: readOperator(target, value), value };
}

function readMethod({ children }: Node) {
  const name = children.findLast(({ kind }) => kind === "name");
  return name && { name };
}

function readParameter(node: Node) {
  const name = node.field("name");
  return name && { name, head: node, type: node.field("type"), value: node.field("value") };
}

/** The entries that several mappings share. */
export const COMMON = {
  binary: ["binary", readBinary],
  assign: ["assign", readAssignment],
  member: ["member", ({ parts: [receiver], last: name }) => receiver && name && { receiver, name }],
  index: ["index", ({ parts: [receiver, key] }) => receiver && key && { receiver, key }],
  string: ["string", ({ parts }) => ({ pieces: parts })],
  stringWithoutPieces: ["string", () => ({ pieces: [] })],
  list: ["list", ({ parts }) => ({ items: parts })],
  choice: ["choice", ({ parts: [condition, ...values] }) => condition && { condition, values }],
  wrapper: ["wrapper", ({ last: inner }) => inner && { inner }],
  cast: ["wrapper", ({ parts: [type], last: inner }) => inner && { inner, type }],
  castWithAs: ["wrapper", ({ parts: [inner, type] }) => inner && { inner, type }],
  loop: ["loop", () => ({})],
  branch: ["branch", ({ parts: [condition] }) => condition && { condition }],
  method: ["method", readMethod],
  parameter: ["variable", readParameter],
} satisfies GrammarMapping;
