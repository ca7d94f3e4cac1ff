import { Failure } from "../../../core/failure.ts";
import type { SgNode } from "../../../workspace/syntax.ts";
import type { CodeLanguage } from "../languages.ts";
import { m } from "../messages.ts";
import { buildIndex, type Construct, type FileIndex, type SourceRange } from "./constructs.ts";
import { GRAMMARS } from "./grammars.ts";
import { Node } from "./node.ts";
import type { Kind, Meaning } from "./shapes.ts";

export interface SourceText {
  /** Relative to the project, with forward slashes. */
  path: string;
  language: CodeLanguage;
  text: string;
}

const MAX_DEPTH = 1000;

/** A parsed file, its index, and the ways from both to its nodes. */
export class SourceFile implements SourceText {
  readonly path: string;
  readonly language: CodeLanguage;
  readonly text: string;
  readonly dialect: Map<string, Meaning>;
  readonly root: Node;
  /** What has been worked out about the file; see `remembered`. */
  readonly memory: unknown[] = new Array(rememberedFunctions);
  private readonly tree: SgNode;
  private readonly index: FileIndex;

  /** `matches` are the nodes that `indexRules` matched in the tree. */
  constructor({ path, language, text }: SourceText, tree: SgNode, matches: readonly SgNode[]) {
    this.path = path;
    this.language = language;
    this.text = text;
    this.dialect = GRAMMARS[language].dialect;
    this.index = buildIndex(language, text, matches);
    this.tree = tree;
    this.root = new Node(this, tree);
  }

  /** Where its first syntax error is. */
  get fault(): number | undefined {
    return this.index.fault;
  }

  constructs(kind: Kind): readonly Construct[] {
    return this.index.constructs(kind);
  }

  nodeFor({ grammarKind, start, end, nameStart }: Construct): Node | undefined {
    for (let node: Node | undefined = this.root; node; node = node.childAt(nameStart)) {
      if (node.depth > MAX_DEPTH) throw new Failure("invalid_input", m.tooDeep);
      if (node.start === start && node.end === end && node.grammarKind === grammarKind) return node;
    }
    return undefined;
  }

  /** The smallest named node at an offset. */
  at(offset: number): Node {
    let node = this.root;
    for (let child = node.childAt(offset); child; child = isName(node) ? undefined : node.childAt(offset)) node = child;
    if (node.depth > MAX_DEPTH) throw new Failure("invalid_input", m.tooDeep);
    return node;
  }

  /**
   * The nodes at which a global pattern's matches start, each once. Matches in comments are left out. It is for what
   * is text by nature, such as a keyword or a string's contents; constructs are looked up in the index.
   */
  find(pattern: RegExp, within?: SourceRange): Node[] {
    const text = within ? this.text.slice(within.start, within.end) : this.text;
    const found = new Set<Node>();
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      found.add(this.at((within?.start ?? 0) + match.index));
    }
    return [...found].filter((node) => node.kind !== "comment");
  }

  /** The nodes that a rule of ast-grep matches. It walks the whole tree, so the index is the first choice. */
  matching(rule: Parameters<SgNode["findAll"]>[0]): Node[] {
    return this.tree.findAll(rule).flatMap((found) => {
      let node: Node | undefined = this.at(found.range().start.index);
      while (node && node.grammarKind !== found.kind()) node = node.parent;
      return node ?? [];
    });
  }
}

/** A name has no children to ask for. Only a short node can be one, and its kind will be wanted anyway. */
const isName = (node: Node) => node.end - node.start < 30 && node.kind === "name";

let rememberedFunctions = 0;

/** Makes a function of a file, and perhaps of a key, work out each answer once. */
export function remembered<Value, Key = void>(work: (file: SourceFile, key: Key) => Value) {
  const slot = rememberedFunctions++;
  return (file: SourceFile, key: Key): Value => {
    file.memory[slot] ??= new Map();
    const answers = file.memory[slot] as Map<Key, Value>;
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as Value;
    const answer = work(file, key);
    answers.set(key, answer);
    return answer;
  };
}
