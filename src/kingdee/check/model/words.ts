// The ways to look something up in a file: in its index by kind and name, or by a whole word.
import { countBefore } from "../../../core/sorted.ts";
import { type Construct, isNameLetter, type SourceRange } from "./constructs.ts";
import { remembered, type SourceFile } from "./file.ts";
import type { Node } from "./node.ts";
import type { Kind } from "./shapes.ts";

/** Where a word stands whole in the text, comments and strings included. */
export const findWordOffsets = remembered(({ text }, word: string): number[] => {
  const offsets: number[] = [];
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!isNameLetter(text.charCodeAt(at - 1)) && !isNameLetter(text.charCodeAt(at + word.length))) offsets.push(at);
  }
  return offsets;
});

/** The ascending offsets that fall in a span. */
export function offsetsIn(offsets: readonly number[], span: SourceRange | undefined): readonly number[] {
  return span ? offsets.slice(countBefore(offsets, span.start), countBefore(offsets, span.end)) : offsets;
}

/** The nodes at which a word is used in code. */
export const findMentions = (file: SourceFile, word: string, within?: SourceRange): Node[] =>
  offsetsIn(findWordOffsets(file, word), within)
    .map((offset) => file.at(offset))
    .filter(({ kind }) => kind !== "comment" && kind !== "text" && kind !== "string");

/** Where to look: a span, or a test of offsets. */
export type Within = SourceRange | ((offset: number) => boolean);

/** The index's entries of one kind whose names match, in the order of the text. */
export function lookUp(file: SourceFile, kind: Kind, names: RegExp | string, within?: Within): readonly Construct[] {
  const { constructs, offsets } = filterByName(file, kind)(names);
  if (!within) return constructs;
  if (typeof within === "function") return constructs.filter(({ nameStart }) => within(nameStart));
  return constructs.slice(countBefore(offsets, within.start), countBefore(offsets, within.end));
}

/** The same, as nodes of the tree. */
export const findNodes = (file: SourceFile, kind: Kind, names: RegExp | string = ANY_NAME, within?: Within): Node[] =>
  lookUp(file, kind, names, within).flatMap((construct) => file.nodeFor(construct) ?? []);

export const ANY_NAME = /^/;

const filterByName = remembered((file, kind: Kind) => {
  const byName = new Map<string, Construct[]>();
  for (const construct of file.constructs(kind)) {
    if (!byName.get(construct.name)?.push(construct)) byName.set(construct.name, [construct]);
  }
  const answers = new Map<RegExp | string, { constructs: Construct[]; offsets: number[] }>();
  const matching = (names: RegExp) => {
    const found: Construct[][] = [];
    for (const [name, constructs] of byName) if (names.test(name)) found.push(constructs);
    return found.length > 1 ? found.flat().sort((a, b) => a.nameStart - b.nameStart) : found[0];
  };
  return (names: RegExp | string) => {
    let answer = answers.get(names);
    if (!answer) {
      const constructs = (typeof names === "string" ? byName.get(names) : matching(names)) ?? [];
      answer = { constructs, offsets: constructs.map(({ nameStart }) => nameStart) };
      answers.set(names, answer);
    }
    return answer;
  };
});

/** A test of whether an offset lies in any of these spans, which may nest. */
export function coveredBy(spans: readonly SourceRange[]): (offset: number) => boolean {
  const starts: number[] = [];
  const ends: number[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    starts.push(start);
    ends.push(Math.max(end, ends.at(-1) ?? 0));
  }
  return (offset) => offset < (ends[countBefore(starts, offset + 1) - 1] ?? 0);
}
