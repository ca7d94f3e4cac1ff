// Turns the parser's flat table into nodes, and indexes the calls, declarations and literals among them by name.
import { OWN_LAST_WORD } from "../grammars/common.ts";
import { GRAMMARS } from "../grammars/index.ts";
import type { CodeLanguage } from "../languages.ts";
import { cached } from "../model/cached.ts";
import { byNameStart, INDEXED_KINDS, isNameLetter } from "../model/search.ts";
import {
  type IndexEntry,
  type Kind,
  Node,
  type NodeType,
  SourceFile,
  type SourceRange,
  type SourceText,
} from "../model/tree.ts";
import { COLUMN, type FlatTree, type LanguageParser, ROW_LENGTH } from "./parser.ts";

interface IndexedType extends NodeType {
  isIndexed: boolean;
  /** The field that ends with the node's name. */
  nameField: string | undefined;
}

const ERROR_TYPE: IndexedType = {
  grammarKind: "ERROR",
  kind: "other",
  readShape: undefined,
  isIndexed: false,
  nameField: undefined,
};

export function buildFile(source: SourceText, { rows }: FlatTree, parser: LanguageParser): SourceFile {
  const file = new SourceFile(source);
  const types = listNodeTypes(parser);
  const toIndex: [Node, IndexedType][] = [];

  for (let row = 0; row < rows.length; row += ROW_LENGTH) {
    const type = types[rows[row + COLUMN.kindId] as number] ?? ERROR_TYPE;
    const parent = row === 0 ? undefined : file.nodes[rows[row + COLUMN.parent] as number];
    const node = new Node(file, type, rows[row + COLUMN.start] as number, rows[row + COLUMN.end] as number, parent);
    node.fieldName = parser.fieldNames[rows[row + COLUMN.fieldId] as number] ?? undefined;
    parent?.addChild(node);
    file.nodes.push(node);
    if (type.isIndexed) toIndex.push([node, type]);
  }

  for (const kind of INDEXED_KINDS) file.index.set(kind, []);
  for (const [node, { nameField }] of toIndex) file.index.get(node.kind)?.push(createEntry(node, nameField));
  // In `a().b()` the outer call comes first in the tree, and its name last in the text.
  for (const entries of file.index.values()) entries.sort(byNameStart);
  return file;
}

/** The types of a grammar's nodes, by their ids. */
const listNodeTypes = cached(({ language, kindNames }: LanguageParser): IndexedType[] =>
  Array.from(kindNames, (grammarKind = "") => describeKind(language, grammarKind)),
);

function describeKind(language: CodeLanguage, grammarKind: string): IndexedType {
  const { mapping, nameFields } = GRAMMARS[language];
  const [kind, readShape] = mapping[grammarKind] ?? ["other"];
  const nameField = nameFields[grammarKind];
  const isIndexed = kind === "other" ? nameField !== undefined : (INDEXED_KINDS as Kind[]).includes(kind);
  return { grammarKind, kind, readShape, isIndexed, nameField };
}

function createEntry(node: Node, nameField: string | undefined): IndexEntry {
  const holder = nameField === OWN_LAST_WORD ? node : nameField && node.field(nameField);
  if (!holder) return { node, name: "", nameStart: node.start };

  const { start, end } = findLastName(node.file.text, holder.end);
  return { node, name: node.file.text.slice(start, end), nameStart: start };
}

/** The name that ends at an offset, before any type arguments: `load` at the end of `Helper.load<List<T>>`. */
function findLastName(text: string, offset: number): SourceRange {
  const end = text[offset - 1] === ">" ? skipTypeArgumentsBackwards(text, offset) : offset;
  let start = end;
  while (isNameLetter(text.charCodeAt(start - 1))) start--;
  return { start, end };
}

function skipTypeArgumentsBackwards(text: string, offset: number): number {
  let position = offset;
  let depth = 0;
  do {
    position--;
    if (text[position] === ">") depth++;
    if (text[position] === "<") depth--;
  } while (depth > 0 && position > 0);

  while (/\s/.test(text.charAt(position - 1))) position--;
  return position;
}
