// Doctests are tests inside documentation: a Python docstring with `>>>`, or a Rust doc comment with a code block.
// This file moves them between two versions of a source file, each to the function or class that it documents.
import { parseSyntax, type SgNode } from "../workspace/syntax.ts";
import { applyTextEdit, type TextEdit, type TextRange } from "./faults/fault.ts";
import { getField, getKind, listNamedChildren } from "./faults/languages.ts";

/** The place for one definition's documentation. Where it has none, the range and `text` are empty. */
interface DocPlace extends TextRange {
  /** Names the definition in any version of the file, such as "/Cart/total". */
  owner: string;
  text: string;
  /** The edit that puts other documentation here, or none. */
  write(text: string): TextEdit;
}

export interface DoctestLanguage {
  /** Matches documentation that holds an example to run. */
  example: RegExp;
  findPlaces(source: string): DocPlace[];
  /** Adds a definition that only carries this documentation, whose own definition the source lacks. */
  addStub(source: string, documentation: string, number: number): string;
}

export function findDoctests(language: DoctestLanguage, source: string): DocPlace[] {
  if (!language.example.test(source)) return [];
  return language.findPlaces(source).filter(({ text }) => language.example.test(text));
}

/**
 * The code of `source` with the doctests of `other`. A doctest whose function was renamed or deleted goes on a stub,
 * so that renaming a function does not make its old doctest vanish.
 */
export function takeDoctests(language: DoctestLanguage, source: string, other: string): string {
  const { example } = language;
  if (!example.test(source) && !example.test(other)) return source;

  const wanted = indexByOwner(language.findPlaces(other));
  const edits: TextEdit[] = [];
  for (const [owner, place] of indexByOwner(language.findPlaces(source))) {
    const text = wanted.get(owner)?.text ?? "";
    wanted.delete(owner);
    const holdsTest = example.test(place.text) || example.test(text);
    if (holdsTest && text !== place.text) edits.push(place.write(text));
  }

  let result = source;
  for (const edit of edits.reverse()) result = applyTextEdit(result, edit);
  const homeless = [...wanted.values()].filter(({ text }) => example.test(text));
  for (const [index, { text }] of homeless.entries()) result = language.addStub(result, text, index + 1);
  return result;
}

/** Definitions of one name, such as a property's getter and setter, are told apart by their order. */
function indexByOwner(places: DocPlace[]): Map<string, DocPlace> {
  const index = new Map<string, DocPlace>();
  for (const place of places) {
    let key = place.owner;
    while (index.has(key)) key += "'";
    index.set(key, place);
  }
  return index;
}

/** The start of the node's line, up to the node. */
function readIndentation(source: string, node: SgNode): string {
  const start = node.range().start.index;
  return source.slice(source.lastIndexOf("\n", start - 1) + 1, start);
}

export const PYTHON_DOCTESTS: DoctestLanguage = {
  example: />>> /,
  findPlaces: (source) => findDocstrings(source, parseSyntax("python", source), ""),
  addStub: (source, docstring, number) => addToPython(source, `def kcode_doctest_${number}():\n    ${docstring}`),
};

/** A module often ends by running its own tests, so a new definition must come before `if __name__ == …`. */
export function addToPython(source: string, definition: string): string {
  const start = source.match(/^if __name__\b/m)?.index ?? source.length;
  return applyTextEdit(source, { start, end: start, text: `\n${definition}\n` });
}

/** The places in a module, class or function body, and in the definitions inside it, in the order of the text. */
function findDocstrings(source: string, body: SgNode, owner: string): DocPlace[] {
  const statements = listNamedChildren(body);
  const [first] = statements;
  if (!first) return [];

  const isDocstring = getKind(first) === "expression_statement" && first.child(0)?.is("string");
  const start = first.range().start.index;
  const end = isDocstring ? first.range().end.index : start;
  const write = (text: string): TextEdit => {
    if (isDocstring) return { start, end, text: text || (statements.length === 1 ? "pass" : "") };
    const indentation = readIndentation(source, first);
    const isOnHeaderLine = indentation.trim() !== "";
    return { start, end, text: isOnHeaderLine ? `${text}; ` : `${text}\n${indentation}` };
  };

  const inner = statements.flatMap(findPythonDefinitions).flatMap((definition) => {
    const innerBody = getField(definition, "body");
    return innerBody ? findDocstrings(source, innerBody, `${owner}/${getField(definition, "name")?.text()}`) : [];
  });
  return [{ owner, start, end, text: source.slice(start, end), write }, ...inner];
}

/** The outermost functions and classes in a statement, which may stand under a decorator, an `if` or a `try`. */
function findPythonDefinitions(node: SgNode): SgNode[] {
  const kind = getKind(node);
  if (kind === "function_definition" || kind === "class_definition") return [node];
  const mayHoldDefinition = /^(?:decorated_definition|block|(?:if|try|with)_statement|\w+_clause)$/.test(kind);
  return mayHoldDefinition ? listNamedChildren(node).flatMap(findPythonDefinitions) : [];
}

export const RUST_DOCTESTS: DoctestLanguage = {
  example: /```|~~~/,
  findPlaces: (source) => findDocComments(source, parseSyntax("rust", source), ""),
  addStub(source, comment, number) {
    const outerComment = comment.replace(/^(\s*)\/\/!/gm, "$1///").replace(/^\/\*!/, "/**");
    return `${source}\n${outerComment}\n#[allow(dead_code)]\nfn kcode_doctest_${number}() {}\n`;
  },
};

/** `///` and `/**` document the item after them. `//!` and `/*!` document the module that they are in. */
const ITEM_COMMENT = /^\/(?:\/\/|\*\*)/;
const MODULE_COMMENT = /^\/[/*]!/;

/** The places in a file, or in the body of a module, an `impl` or a type, in the order of the text. */
function findDocComments(source: string, body: SgNode, owner: string): DocPlace[] {
  const children = body.children().filter((child) => child.isNamed());
  const isComment = (node: SgNode, style: RegExp) => getKind(node).endsWith("comment") && style.test(node.text());
  const places: DocPlace[] = [];
  const moduleComments = children.filter((child) => isComment(child, MODULE_COMMENT));
  if (children[0]) places.push(toCommentPlace(source, `${owner}!`, moduleComments, children[0]));

  let itemComments: SgNode[] = [];
  for (const child of children) {
    if (isComment(child, ITEM_COMMENT)) itemComments.push(child);
    if (/comment$|attribute_item$/.test(getKind(child))) continue;

    const names = ["name", "trait", "type"].flatMap((field) => getField(child, field)?.text() ?? []);
    const item = `${owner}/${names.join(" ")}`;
    places.push(toCommentPlace(source, item, itemComments, child));
    itemComments = [];
    const innerBody = getField(child, "body");
    if (innerBody && getKind(innerBody) !== "block") places.push(...findDocComments(source, innerBody, item));
  }
  return places;
}

/** With no comments, the place is just before `next`. */
function toCommentPlace(source: string, owner: string, comments: SgNode[], next: SgNode): DocPlace {
  const start = (comments[0] ?? next).range().start.index;
  const text = source.slice(start, comments.at(-1)?.range().end.index ?? start).trimEnd();
  const end = start + text.length;
  const lineBreak = comments.length > 0 ? "" : `\n${readIndentation(source, next).replace(/\S/g, " ")}`;
  return { owner, start, end, text, write: (comment) => ({ start, end, text: comment + lineBreak }) };
}
