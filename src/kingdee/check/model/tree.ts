// The syntax tree as rules see it. A node's `kind` and its shape are the same in all four languages; the files in
// ../grammars say how each language's own nodes map to them.
import { Failure } from "../../../core/failure.ts";
import type { CodeLanguage } from "../languages.ts";
import { m } from "../messages.ts";

/** The parts of each kind of node. `node.as("call")` gives the `call` shape. */
export interface Shapes {
  /** `receiver.name(list)`. A Java method reference is a call with no list. `asCall` also gives the arguments. */
  call: { name: Node; receiver?: Node; list?: Node };
  /** `new type(args)` */
  new: { type: Node; args: Node[] };
  /** `receiver.name` */
  member: { name: Node; receiver: Node };
  /** `receiver[key]` */
  index: { receiver: Node; key: Node };
  /** The pieces are the literal text as it is spelt, and the values that are interpolated into it. */
  string: { pieces: Node[] };
  /** An array, list or tuple that is written out. */
  list: { items: Node[] };
  /** `left + right` */
  binary: { left: Node; operator: string; right: Node };
  /** `condition ? values[0] : values[1]` */
  choice: { condition: Node; values: Node[] };
  /** Brackets, a cast to `type` or a named argument around the `inner` value. */
  wrapper: { inner: Node; type?: Node };
  /** `target = value` or `target += value` */
  assign: { target: Node; operator: string; value: Node };
  /** The declaration of a field, local or parameter. `head` is the node that starts with its modifiers. */
  variable: { name: Node; head: Node; type?: Node; value?: Node };
  /** `for (once; …; step)` or `for (type element : source)`. `once` is whatever runs only before the first turn. */
  loop: { once?: Node; element?: Node; type?: Node; source?: Node; step?: Node };
  /** An `if` or a `switch`. */
  branch: { condition: Node };
  method: { name: Node };
  /** `supers` are the types that it extends or implements. */
  class: { name: Node; supers: Node[] };
}

/**
 * The kinds that have no shape. A `group` holds declarations, as a namespace or a class's body does, and `text` is the
 * literal text inside a string.
 */
export type PlainKind =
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
  | "throw"
  | "other";

export type Kind = keyof Shapes | PlainKind;

/** What all nodes of one of a grammar's kinds have in common. */
export interface NodeType {
  grammarKind: string;
  kind: Kind;
  readShape?(node: Node): unknown;
}

/** Offsets into a file's text. `end` is the first offset after the range. */
export interface SourceRange {
  start: number;
  end: number;
}

/** Code that nests deeper is refused, because the rules follow it by recursion. */
const MAX_DEPTH = 1000;

const NO_CHILDREN: Node[] = [];

export class Node implements SourceRange {
  readonly file: SourceFile;
  readonly parent: Node | undefined;
  readonly depth: number;
  readonly start: number;
  readonly end: number;
  readonly kind: Kind;
  /** Its kind in its language's tree-sitter grammar, such as `method_invocation`. */
  readonly grammarKind: string;
  /** The grammar's name for its role in its parent, such as `body`. */
  fieldName: string | undefined;
  /** Its children, with comments but without punctuation and keywords. */
  children = NO_CHILDREN;
  private readonly type: NodeType;
  private shape: unknown;

  constructor(file: SourceFile, type: NodeType, start: number, end: number, parent?: Node) {
    this.file = file;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.start = start;
    this.end = end;
    this.kind = type.kind;
    this.grammarKind = type.grammarKind;
    this.type = type;
  }

  addChild(child: Node): void {
    if (this.children === NO_CHILDREN) this.children = [child];
    else this.children.push(child);
  }

  /** Its shape, if it is of that kind. A node in code that does not parse may lack a part, and then has no shape. */
  as<K extends keyof Shapes>(kind: K): Shapes[K] | undefined {
    if (this.kind !== kind) return undefined;
    this.shape ??= this.type.readShape?.(this);
    return this.shape as Shapes[K] | undefined;
  }

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  /** Its children without the comments. */
  get parts(): Node[] {
    return this.children.some(isComment) ? this.children.filter((child) => !isComment(child)) : this.children;
  }

  /** The last of its parts. */
  get last(): Node | undefined {
    return this.children.findLast((child) => !isComment(child));
  }

  /** The child that has this role in the grammar, such as `body`. */
  field(name: string): Node | undefined {
    return this.children.find((child) => child.fieldName === name);
  }

  /** The child that covers an offset. */
  childAt(offset: number): Node | undefined {
    const { children } = this;
    for (let low = 0, high = children.length - 1; low <= high; ) {
      const middle = (low + high) >> 1;
      const child = children[middle] as Node;
      if (offset < child.start) high = middle - 1;
      else if (offset >= child.end) low = middle + 1;
      else return child;
    }
    return undefined;
  }

  contains(other: Node): boolean {
    return this.start <= other.start && other.end <= this.end;
  }

  /** The nearest node around it that is of one of these kinds. */
  closest(...kinds: Kind[]): Node | undefined {
    let node = this.parent;
    while (node && !kinds.includes(node.kind)) node = node.parent;
    return node;
  }

  /** The nodes around it inside its method, innermost first. */
  get ancestors(): Node[] {
    const found: Node[] = [];
    for (let node = this.parent; node && node.kind !== "method"; node = node.parent) found.push(node);
    return found;
  }

  /** What is inside any brackets and casts: `id` for `((Long) id)`. */
  get bare(): Node {
    return this.as("wrapper")?.inner.bare ?? this;
  }

  /** The node with any brackets and casts around it: `((Long) id)` for `id`. */
  get wrapped(): Node {
    return this.parent?.as("wrapper")?.inner === this ? this.parent.wrapped : this;
  }
}

const isComment = (node: Node) => node.kind === "comment";

/** Every way to look a node up passes it through here, so that no rule starts from a node that is too deep. */
export function refuseIfTooDeep(node: Node): Node {
  if (node.depth > MAX_DEPTH) throw new Failure("invalid_input", m.tooDeep);
  return node;
}

export interface SourceText {
  /** The path is relative to the project, with forward slashes. */
  path: string;
  language: CodeLanguage;
  text: string;
}

/** A call, declaration or other construct, under the name by which rules look it up. */
export interface IndexEntry {
  node: Node;
  /** What it calls, creates, reads, assigns or declares: `load` in `Helper.load<T>(id)`. It is empty if it has none. */
  name: string;
  nameStart: number;
}

/** A parsed file. Rules look things up in it with `findNodes` and `findCalls`. */
export class SourceFile implements SourceText {
  readonly path: string;
  readonly language: CodeLanguage;
  readonly text: string;
  /** Every node, each parent before its children. */
  readonly nodes: Node[] = [];
  /** The constructs of each kind that is indexed, in the order of their names in the text. */
  readonly index = new Map<Kind, IndexEntry[]>();
  /** The answers of the functions that `cachedPerFile` made. */
  readonly caches: unknown[] = [];

  constructor({ path, language, text }: SourceText) {
    this.path = path;
    this.language = language;
    this.text = text;
  }

  get root(): Node {
    return this.nodes[0] as Node;
  }

  /** The smallest node at an offset. */
  at(offset: number): Node {
    let node = this.root;
    for (let child = node.childAt(offset); child; child = node.childAt(offset)) node = child;
    return refuseIfTooDeep(node);
  }
}
