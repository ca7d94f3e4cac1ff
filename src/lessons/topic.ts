// Recall by topic: whether a prompt asks, in its own words, about what a lesson holds.
import { type Idea, listSynonyms, readIdeas } from "./ideas.ts";
import type { Lesson } from "./lesson.ts";
import { splitIntoWords } from "./terms.ts";

/**
 * What a sentence and a lesson must share: its weight in ordinary words, and the part of the sentence that this is.
 * Two words are enough only where they are the lesson's title's, or where the sentence asks or complains:
 * "add a login page" is a new task, though a lesson's problem mentions both a login and a page.
 */
const ENOUGH = { many: { weight: 2.6, part: 0.45 }, two: { weight: 1.9, part: 0.5 } };
const ASKS_OR_COMPLAINS =
  /[?？吗哪不没丢慢]|怎[么样]|如何|为[什啥]|报错|失败|总是|老是|一直|却|n't\b|\b(?:how|why|what|where|which|should|not|cannot|never|fails?|errors?|keeps?|stuck|missing|wrong)\b/i;
/** A fix names tools and steps that other topics use too, so its words count for less. */
const FIX_WEIGHT = 0.7;
const MOST_TERMS = 160;

export type Topic = readonly { ideas: Idea[]; seeksHelp: boolean }[];

export const readTopic = (sentences: readonly string[]): Topic =>
  sentences.map((sentence) => ({ ideas: readIdeas(sentence), seeksHelp: ASKS_OR_COMPLAINS.test(sentence) }));

/** What to ask the index for, besides the prompt's own words: synonyms, and the usual forms of English words. */
export function listRelatedTerms(topic: Topic): string[] {
  const keyIdeas = topic.flatMap(({ ideas }) => ideas).filter(({ weight }) => weight >= 1);
  const stems = keyIdeas.flatMap(({ senses }) => senses.filter((sense) => !sense.startsWith("#")));
  const forms = stems.flatMap((stem) => ["", "s", "e", "es", "ed", "ing"].map((ending) => stem + ending));
  return splitIntoWords([...keyIdeas.flatMap(listSynonyms), ...forms].join(" ")).slice(0, MOST_TERMS);
}

/** The largest part of a sentence that the lesson accounts for, or 0 where that is too little to interrupt a model. */
export function matchTopic({ title, problem, fix, tags }: Lesson, topic: Topic): number {
  if (topic.length === 0) return 0;
  const listSenses = (text: string) => new Set(readIdeas(text).flatMap(({ senses }) => senses));
  const headingSenses = listSenses([title, ...tags].join("\n"));
  const problemSenses = listSenses(problem);
  const fixSenses = listSenses(fix);
  const isIn = (known: Set<string>, { senses }: Idea) => senses.some((sense) => known.has(sense));

  function weighShared(idea: Idea): number {
    if (isIn(headingSenses, idea) || isIn(problemSenses, idea)) return idea.weight;
    return isIn(fixSenses, idea) ? idea.weight * FIX_WEIGHT : 0;
  }

  function matchSentence({ ideas, seeksHelp }: Topic[number]): number {
    const shared = sum(ideas.map(weighShared));
    const part = shared / sum(ideas.map(({ weight }) => weight));
    if (shared >= ENOUGH.many.weight && part >= ENOUGH.many.part) return part;

    const inHeading = sum(ideas.filter((idea) => isIn(headingSenses, idea)).map(({ weight }) => weight));
    const counted = seeksHelp ? shared : inHeading;
    return counted >= ENOUGH.two.weight && part >= ENOUGH.two.part ? part : 0;
  }

  return Math.max(0, ...topic.map(matchSentence));
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
