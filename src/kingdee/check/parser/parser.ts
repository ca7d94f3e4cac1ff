// Parses source text into a flat table of numbers. Asking a parser about one node at a time costs several times as
// much as parsing, so each tree is copied out once, whole. A table can also pass between threads at no cost.
import { readFile } from "node:fs/promises";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { resolvePackageFile } from "../../../core/package.ts";
import type { CodeLanguage } from "../languages.ts";
import { cached } from "../model/cached.ts";
import { respellPython } from "./respell-python.ts";

/** The named nodes of a syntax tree, each parent before its children. Punctuation and keywords are left out. */
export interface FlatTree {
  /** For each node, one row of `ROW_LENGTH` numbers, in the order of `COLUMN`. */
  rows: Int32Array<ArrayBuffer>;
  /** The offset of the first syntax error. */
  errorOffset: number | undefined;
}

/** `parent` is the number of the parent's row, and -1 for the root. Offsets count UTF-16 units, as strings do. */
export const COLUMN = { kindId: 0, fieldId: 1, start: 2, end: 3, parent: 4 } as const;
export const ROW_LENGTH = 5;

export interface LanguageParser {
  language: CodeLanguage;
  parse(text: string): FlatTree;
  /** The grammar's kinds of node, such as `method_invocation`, by their ids. */
  kindNames: readonly string[];
  /** The roles that a node can have in its parent, such as `body`, by their ids. */
  fieldNames: readonly (string | null)[];
}

/** The build copies these files, and the parser's own, into dist/grammars. */
const GRAMMAR_FILES: Record<CodeLanguage, string> = {
  java: "tree-sitter-java.wasm",
  csharp: "tree-sitter-c-sharp.wasm",
  python: "tree-sitter-python.wasm",
  kingscript: "tree-sitter-typescript.wasm",
};

/** tree-sitter's id for a stretch of text that it could not parse. */
const ERROR_ID = 65535;

const resolveGrammarFile = (name: string) => resolvePackageFile(`dist/grammars/${name}`);

const startTreeSitter = cached<void, Promise<void>>(() => Parser.init({ locateFile: resolveGrammarFile }));

/** Loads a language's parser, once for each thread. */
export const loadParser = cached(async (language: CodeLanguage): Promise<LanguageParser> => {
  const [binary] = await Promise.all([readFile(resolveGrammarFile(GRAMMAR_FILES[language])), startTreeSitter()]);
  const grammar = await Language.load(binary);
  const parser = new Parser().setLanguage(grammar);
  const isNamed = Array.from(grammar.types, (_, id) => grammar.nodeTypeIsNamed(id));

  function parse(text: string): FlatTree {
    // There is no tree only where the parser has no language or was cancelled.
    const tree = parser.parse(language === "python" ? respellPython(text) : text) as Tree;
    try {
      return flattenTree(tree, isNamed);
    } finally {
      tree.delete();
    }
  }

  return { language, parse, kindNames: grammar.types, fieldNames: grammar.fields };
});

function flattenTree(tree: Tree, isNamed: readonly boolean[]): FlatTree {
  const { descendantCount, hasError } = tree.rootNode;
  const rows = new Int32Array(descendantCount * ROW_LENGTH);
  const cursor = tree.walk();
  let rowCount = 0;
  let parent = -1;
  let error: { start: number; end: number } | undefined;

  /** One error can make the parser give up on all around it, so an error inside the first one replaces it. */
  function noteError(start: number, end: number) {
    if (!error || end <= error.end) error = { start, end };
  }

  /** Copies the node at the cursor, and tells whether it got a row. */
  function copyNode(): boolean {
    const kindId = cursor.nodeTypeId;
    if (!isNamed[kindId] && kindId !== ERROR_ID) {
      if (hasError && cursor.nodeIsMissing) noteError(cursor.startIndex, cursor.endIndex);
      return false;
    }

    const { startIndex: start, endIndex: end } = cursor;
    // The parser fills in a missing name or an empty Python block as a node with no text.
    if (kindId === ERROR_ID || start === end) noteError(start, end);

    const row = rowCount++ * ROW_LENGTH;
    rows[row + COLUMN.kindId] = kindId;
    rows[row + COLUMN.fieldId] = cursor.currentFieldId;
    rows[row + COLUMN.start] = start;
    rows[row + COLUMN.end] = end;
    rows[row + COLUMN.parent] = parent;
    return true;
  }

  /** Goes to the next sibling, or else to that of the nearest ancestor that has one. */
  function leaveNode(): boolean {
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent()) return false;
      parent = rows[parent * ROW_LENGTH + COLUMN.parent] as number;
    }
    return true;
  }

  // A loop in place of recursion, because a long chain of `+` nests deeper than the stack allows.
  for (let hasMore = true; hasMore; ) {
    if (copyNode() && cursor.gotoFirstChild()) parent = rowCount - 1;
    else hasMore = leaveNode();
  }

  cursor.delete();
  return { rows: rows.subarray(0, rowCount * ROW_LENGTH), errorOffset: error?.start };
}
