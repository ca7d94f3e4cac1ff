import type { Node } from "./node.ts";

/** What the rules see of a node, the same in every language. */
export interface Shapes {
  /** Also a Java method reference, with no list. Most calls are dismissed by name, so `argumentsIn` opens the list. */
  call: { name: Node; receiver?: Node; list?: Node };
  new: { type: Node; args: Node[] };
  member: { name: Node; receiver: Node };
  index: { receiver: Node; key: Node };
  /** Literal text as it is spelt, and the values interpolated into it. */
  string: { pieces: Node[] };
  /** An array, list or tuple written out. */
  list: { items: Node[] };
  binary: { left: Node; operator: string; right: Node };
  /** `a ? b : c` */
  choice: { condition: Node; values: Node[] };
  /** Brackets, a cast or a named argument. */
  wrapper: { inner: Node; type?: Node };
  assign: { target: Node; operator: string; value: Node };
  /** The declaration of a field, local or parameter. `head` starts at its modifiers. */
  variable: { name: Node; head: Node; type?: Node; value?: Node };
  /** `once` runs before the first turn. A for-each names its element and its source. */
  loop: { once?: Node; element?: Node; type?: Node; source?: Node; step?: Node };
  /** An `if` or a `switch`. */
  branch: { condition: Node };
  method: { name: Node };
  class: { name: Node; supers: Node[] };
}

/** Nodes of which only the kind matters. `group` holds declarations, as a namespace or a class's body does. */
type Plain =
  | "block"
  | "case"
  | "catch"
  | "comment"
  | "field"
  | "group"
  | "import"
  | "lambda"
  | "name"
  | "null"
  | "number"
  | "return"
  | "statement"
  | "super"
  | "text"
  | "this"
  | "throw";

export type Kind = keyof Shapes | Plain | "other";

/** A part is absent only in code that does not parse, and then the node has no shape. */
type Reader = { [K in keyof Shapes]: readonly [K, (node: Node) => Shapes[K] | undefined] }[keyof Shapes];

/** Maps a grammar's own kinds of node to the shapes. */
export type GrammarMapping = Readonly<Record<string, Meaning>>;

/** For each kind of node that has a name, the grammar's field that ends with it; `$` where the node itself does. */
export type NameFields = Readonly<Record<string, string>>;

export type Meaning = Reader | readonly [Plain | "other"];

/** A Python call's only argument may be a generator, with no list around it. */
export function argumentsIn(list: Node | undefined): Node[] {
  if (list?.grammarKind === "generator_expression") return [list];
  if (!list || !isArgumentList(list)) return [];
  return list.file.language === "csharp" ? list.parts.map((argument) => argument.last ?? argument) : list.parts;
}

export const isArgumentList = ({ grammarKind }: Node): boolean =>
  grammarKind.endsWith("argument_list") || grammarKind === "arguments";

/** The operator between two operands, without the comments around it. */
const between = (left: Node, right: Node) =>
  left.file.text.slice(left.end, right.start).replace(/\/\*[\s\S]*?\*\/|(?:\/\/|#).*|[\s\\]+/g, "");

/** Readers that the grammars share. */
export const COMMON = {
  binary: ["binary", ({ parts: [left, right] }) => left && right && { left, operator: between(left, right), right }],
  assign: [
    "assign",
    ({ parts: [target, value] }) => target && value && { target, operator: between(target, value), value },
  ],
  member: ["member", ({ parts: [receiver], last: name }) => receiver && name && { receiver, name }],
  index: ["index", ({ parts: [receiver, key] }) => receiver && key && { receiver, key }],
  list: ["list", ({ parts }) => ({ items: parts })],
  choice: ["choice", ({ parts: [condition, ...values] }) => condition && { condition, values }],
  wrapper: ["wrapper", ({ last: inner }) => inner && { inner }],
  cast: ["wrapper", ({ parts: [type], last: inner }) => inner && { inner, type }],
  loop: ["loop", () => ({})],
  branch: ["branch", ({ parts: [condition] }) => condition && { condition }],
  method: [
    "method",
    ({ children }) => {
      const name = children.findLast(({ kind }) => kind === "name");
      return name && { name };
    },
  ],
  parameter: [
    "variable",
    (node) => {
      const name = node.field("name");
      return name && { name, head: node, type: node.field("type"), value: node.field("value") };
    },
  ],
  for: [
    "loop",
    (node) => ({
      once: node.field(node.file.language === "java" ? "init" : "initializer"),
      step: node.field("update"),
    }),
  ],
} satisfies GrammarMapping;
