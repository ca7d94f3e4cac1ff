// The ways to look something up in a file: in its index by kind and name, or by a whole word of its text.
import { groupBy } from "../../../core/groups.ts";
import { countBefore } from "../../../core/sorted.ts";
import { cached, cachedPerFile } from "./cached.ts";
import { type IndexEntry, type Kind, type Node, refuseIfTooDeep, type SourceFile, type SourceRange } from "./tree.ts";

/** The kinds that the index holds. "other" is there for C#'s `from` clause, which declares a variable. */
export const INDEXED_KINDS = [
  ...(["call", "new", "member", "index", "assign", "string"] as const),
  ...(["variable", "method", "class", "import", "loop", "lambda", "catch", "other"] as const),
] satisfies Kind[];

export type IndexedKind = (typeof INDEXED_KINDS)[number];

/** Where to look: in a node or another range, or at the offsets that pass a test. */
export type Within = SourceRange | ((offset: number) => boolean);

export const ANY_NAME = /^/;

/**
 * The nodes of one kind whose name is, or matches, `names`, in the order of the text. For example,
 * `findNodes(file, "new", /Exception$/)` finds each `new KDBizException(…)`.
 */
export const findNodes = (
  file: SourceFile,
  kind: IndexedKind,
  names: RegExp | string = ANY_NAME,
  within?: Within,
): Node[] => findIndexEntries(file, kind, names, within).map(({ node }) => refuseIfTooDeep(node));

/** Like `findNodes`, with each node's name and where that stands. */
export function findIndexEntries(
  file: SourceFile,
  kind: IndexedKind,
  names: RegExp | string = ANY_NAME,
  within?: Within,
): readonly IndexEntry[] {
  const entries = names === ANY_NAME ? (file.index.get(kind) ?? NO_ENTRIES) : createNameFilter(file, kind)(names);
  if (!within || entries.length === 0) return entries;
  if (typeof within === "function") return entries.filter(({ nameStart }) => within(nameStart));

  const offsets = listNameStarts(file, entries);
  return entries.slice(countBefore(offsets, within.start), countBefore(offsets, within.end));
}

const NO_ENTRIES: readonly IndexEntry[] = [];

const listNameStarts = cachedPerFile((_, entries: readonly IndexEntry[]) => entries.map(({ nameStart }) => nameStart));

/** A file uses the same few names again and again, so a pattern is tried once on each different name. */
const createNameFilter = cachedPerFile((file, kind: IndexedKind) => {
  const byName = groupBy(file.index.get(kind) ?? [], ({ name }) => name);
  const allNames = [...byName.keys()];

  function findMatching(pattern: RegExp): readonly IndexEntry[] {
    const entries: IndexEntry[] = [];
    for (const name of allNames) {
      if (!pattern.test(name)) continue;
      for (const entry of byName.get(name) ?? []) entries.push(entry);
    }
    return entries.sort(byNameStart);
  }

  const findCached = cached(findMatching);
  return (names: RegExp | string) =>
    typeof names === "string" ? (byName.get(names) ?? NO_ENTRIES) : findCached(names);
});

export const byNameStart = (a: IndexEntry, b: IndexEntry): number => a.nameStart - b.nameStart;

/** The nodes of some of the grammar's own kinds, for the few that have no `Kind`, such as C#'s `typeof_expression`. */
export const findByGrammarKind = (file: SourceFile, grammarKinds: ReadonlySet<string>): Node[] =>
  file.nodes.filter(({ grammarKind }) => grammarKinds.has(grammarKind)).map(refuseIfTooDeep);

/** Whether a UTF-16 unit can be part of a name: a Latin letter, a digit, `_`, `$` or a Chinese character. */
export const isNameLetter = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) ||
  (code >= 0x41 && code <= 0x5a) ||
  (code >= 0x30 && code <= 0x39) ||
  code === 0x5f ||
  code === 0x24 ||
  (code >= 0x4e00 && code <= 0x9fff);

/** The offsets at which a word stands whole in the text, comments and strings included. */
export const findWordOffsets = cachedPerFile(({ text }, word: string): number[] => {
  const offsets: number[] = [];
  if (!word) return offsets;

  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    const isWhole = !isNameLetter(text.charCodeAt(at - 1)) && !isNameLetter(text.charCodeAt(at + word.length));
    if (isWhole) offsets.push(at);
  }
  return offsets;
});

/** Those of some ascending offsets that fall in a range. */
export function selectOffsets(offsets: readonly number[], range: SourceRange | undefined): readonly number[] {
  return range ? offsets.slice(countBefore(offsets, range.start), countBefore(offsets, range.end)) : offsets;
}

/** The nodes at which a word is used in code, outside comments and strings. */
export const findMentions = (file: SourceFile, word: string, within?: SourceRange): Node[] =>
  selectOffsets(findWordOffsets(file, word), within)
    .map((offset) => file.at(offset))
    .filter(({ kind }) => kind !== "comment" && kind !== "text" && kind !== "string");

/**
 * The nodes at which a global pattern's matches start, each once and without comments. This is for what is text by
 * nature, such as a keyword. Look calls and declarations up with `findNodes`, which finds them however they are spelt.
 */
export function findByText(file: SourceFile, pattern: RegExp, within?: SourceRange): Node[] {
  const { start, end } = within ?? { start: 0, end: file.text.length };
  const found = new Set<Node>();
  for (const { index } of file.text.slice(start, end).matchAll(pattern)) found.add(file.at(start + index));
  return [...found].filter((node) => node.kind !== "comment");
}

/** Makes a test of whether an offset lies in any of these ranges, which may nest. */
export function withinAny(ranges: readonly SourceRange[]): (offset: number) => boolean {
  const starts: number[] = [];
  const furthestEnds: number[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    starts.push(start);
    furthestEnds.push(Math.max(end, furthestEnds.at(-1) ?? 0));
  }
  return (offset) => offset < (furthestEnds[countBefore(starts, offset + 1) - 1] ?? 0);
}

/** Makes a test of whether an offset lies in a node of any of these kinds. */
export const withinKinds = (file: SourceFile, ...kinds: IndexedKind[]): ((offset: number) => boolean) =>
  withinAny(kinds.flatMap((kind) => findIndexEntries(file, kind).map(({ node }) => node)));
