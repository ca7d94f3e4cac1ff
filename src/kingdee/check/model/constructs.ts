// The index of a file. One pass of the parser over the tree lists its calls, declarations, literals and so on, with
// their names and places. Rules pick from this list, and step into the tree only at what they have picked.
import type { Rule } from "@ast-grep/napi";
import type { SgNode } from "../../../workspace/syntax.ts";
import type { CodeLanguage } from "../languages.ts";
import { cached } from "./cached.ts";
import { GRAMMARS } from "./grammars.ts";
import type { Kind } from "./shapes.ts";

export interface SourceRange {
  start: number;
  end: number;
}

export interface Construct extends SourceRange {
  grammarKind: string;
  /** What it calls, creates, reads, assigns or declares: `load` in `Helper.load<T>(id)`. Empty where it has none. */
  name: string;
  nameStart: number;
}

const INDEXED: ReadonlySet<Kind> = new Set([
  ...(["call", "new", "member", "index", "assign", "string"] as const),
  ...(["variable", "method", "class", "import", "loop", "lambda", "catch"] as const),
]);

// The parser mends a missing token by putting in an empty one, which is not an ERROR node.
const EMPTY = { regex: "^$" };
/** A pattern copies each node's text, at a cost that grows with the depth. Asking for leaves first is slower, but linear. */
const EMPTY_LEAF = { all: [{ not: { has: { all: [] } } }, EMPTY] };
const LARGE_FILE = 64 * 1024;

/** What the pass matches in these texts: the constructs, and the syntax errors. */
export function indexRules(language: CodeLanguage, texts: readonly string[]): Rule[] {
  const { dialect, nameFields } = GRAMMARS[language];
  const kinds = [...dialect].filter(([grammarKind, [kind]]) => INDEXED.has(kind) || nameFields.has(grammarKind));
  const isLarge = texts.some(({ length }) => length > LARGE_FILE);
  return [...kinds.map(([kind]) => ({ kind })), { kind: "ERROR" }, isLarge ? EMPTY_LEAF : EMPTY];
}

export interface FileIndex {
  /** Those of one kind, in the order of their names in the text. */
  constructs(kind: Kind): readonly Construct[];
  /** Where the first syntax error starts. */
  fault?: number;
}

/** Sorts what `indexRules` matched. Places and names cost a native call each, so a kind gets them on its first use. */
export function buildIndex(language: CodeLanguage, text: string, matches: readonly SgNode[]): FileIndex {
  const { dialect, nameFields } = GRAMMARS[language];
  const byKind = new Map<Kind, [SgNode, string][]>();
  let fault: SourceRange | undefined;
  for (const match of matches) {
    const grammarKind = String(match.kind());
    const kind = dialect.get(grammarKind)?.[0] ?? "other";
    if (INDEXED.has(kind) || nameFields.has(grammarKind)) {
      if (!byKind.get(kind)?.push([match, grammarKind])) byKind.set(kind, [[match, grammarKind]]);
      continue;
    }
    // One error can make the parser give up on all around it, so the innermost says more than the first.
    const { startPos: start, endPos: end } = match.replace("");
    if (!fault || end <= fault.end) fault = { start, end };
  }

  function describe([match, grammarKind]: [SgNode, string]): Construct {
    const { startPos: start, endPos: end } = match.replace("");
    const field = nameFields.get(grammarKind);
    let nameEnd: number | undefined;
    if (field === LAST_WORD) nameEnd = end;
    else if (field) nameEnd = match.field(field)?.replace("").endPos;
    const name = nameEnd === undefined ? { start, end: start } : findLastName(text, nameEnd);
    return { grammarKind, start, end, name: text.slice(name.start, name.end), nameStart: name.start };
  }

  // In `a().b()` the outer call comes first in the tree, and its name last in the text.
  const constructs = cached((kind: Kind) =>
    (byKind.get(kind) ?? []).map(describe).sort((a, b) => a.nameStart - b.nameStart),
  );
  return { constructs, fault: fault?.start };
}

/** In place of a field's name: the construct's name is its own last word. */
const LAST_WORD = "$";

export const isNameLetter = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 48 && code <= 57) ||
  code === 95 ||
  code === 36 ||
  (code >= 0x4e00 && code <= 0x9fff);

/** The name that a node ends with, before any type arguments. */
function findLastName(text: string, nodeEnd: number): SourceRange {
  let end = nodeEnd;
  if (text[end - 1] === ">") {
    let depth = 0;
    do {
      end--;
      if (text[end] === ">") depth++;
      if (text[end] === "<") depth--;
    } while (depth > 0 && end > 0);
    while (text.charCodeAt(end - 1) <= 32) end--;
  }
  let start = end;
  while (isNameLetter(text.charCodeAt(start - 1))) start--;
  return { start, end };
}
