// Reads a text as a list of ideas, so that two wordings of one topic can be compared.
import { readFileSync } from "node:fs";
import { stemmer } from "stemmer";
import { resolvePackageFile } from "../core/package.ts";
import { searchTerms } from "../store/terms.ts";

/**
 * One word of a text. Two words mean the same where they share a sense. A sense is a line of synonyms in the
 * vocabulary, such as `#12`, or else the word's own stem.
 */
export interface Idea {
  senses: readonly string[];
  /** An ordinary word weighs 1. */
  weight: number;
}

const WEIGHTS = { filler: 0, common: 0.3, ordinary: 1, unknownPair: 0.6 };
/** A line of the vocabulary may start with one of these, to say that its words tell little about a topic. */
const MARKS: Record<string, number> = { "!": WEIGHTS.filler, "~": WEIGHTS.common };
const FILES = ["assets/knowledge/synonyms.txt", "assets/lessons/words.txt"];
const LONGEST_CHINESE_WORD = 6;
const HAN = /^\p{Script=Han}/u;

let vocabulary: ReturnType<typeof readVocabulary> | undefined;

/** Each idea once, without words that say nothing of a topic. */
export function readIdeas(text: string): Idea[] {
  const runs = text.normalize("NFKC").match(/\p{Script=Han}+|\P{Script=Han}+/gu) ?? [];
  const ideas = runs.flatMap((run) => (HAN.test(run) ? readChinese(run) : searchTerms(run).map(readWord)));
  const meaningful = ideas.filter(({ weight }) => weight > 0);
  const bySense = new Map(meaningful.map((idea) => [idea.senses.at(-1), idea]));
  return [...bySense.values()];
}

/** The vocabulary's other words for an idea. */
export function listSynonyms({ senses }: Idea): string[] {
  vocabulary ??= readVocabulary();
  const { lines } = vocabulary;
  return senses.flatMap((sense) => lines.get(sense) ?? []);
}

function lookUp(word: string): Idea | undefined {
  vocabulary ??= readVocabulary();
  return vocabulary.ideas.get(word);
}

function readWord(word: string): Idea {
  const stem = stemmer(word);
  return lookUp(word) ?? lookUp(stem) ?? { senses: [stem], weight: word.length > 1 ? WEIGHTS.ordinary : 0 };
}

/** Takes the longest known word at each place. What lies between known words is read as pairs of characters. */
function readChinese(run: string): Idea[] {
  const ideas: Idea[] = [];
  for (let at = 0; at < run.length; ) {
    let length = Math.min(LONGEST_CHINESE_WORD, run.length - at);
    while (length > 0 && !lookUp(run.slice(at, at + length))) length--;
    const known = lookUp(run.slice(at, at + length));
    if (known) ideas.push(known);
    else if (at + 1 < run.length && !startsKnownWord(run, at + 1)) {
      ideas.push({ senses: [run.slice(at, at + 2)], weight: WEIGHTS.unknownPair });
    }
    at += length || 1;
  }
  return ideas;
}

const startsKnownWord = (run: string, at: number) =>
  lookUp(run.charAt(at))?.weight === WEIGHTS.filler || lookUp(run.slice(at, at + 2)) !== undefined;

function readVocabulary() {
  const ideas = new Map<string, Idea>();
  const lines = new Map<string, string[]>();
  for (const line of FILES.flatMap(
    (file) => readFileSync(resolvePackageFile(file), "utf8").match(/^[^#\s].*/gm) ?? [],
  )) {
    const weight = MARKS[line.charAt(0)] ?? WEIGHTS.ordinary;
    const words = line.replace(/^[!~] /, "").split(" ");
    const sense = `#${lines.size}`;
    lines.set(sense, words);
    // Filler is known only as it is written: the stem of "being" or "one" may be that of a meaningful word.
    const forms =
      weight === WEIGHTS.filler ? words : [...words, ...words.filter((word) => !HAN.test(word)).map(stemmer)];
    for (const form of new Set(forms)) {
      const earlier = ideas.get(form) ?? { senses: [], weight };
      ideas.set(form, { senses: [...earlier.senses, sense], weight: Math.min(earlier.weight, weight) });
    }
  }
  return { ideas, lines };
}
