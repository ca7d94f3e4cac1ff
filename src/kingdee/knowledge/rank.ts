import { compileTerm } from "./pattern.ts";
import type { KnowledgeQuery, Term } from "./query.ts";
import type { SearchResult } from "./result.ts";

/** An article, a section of a note, or a lesson. */
export interface Passage extends SearchResult {
  keywords?: string;
  /** How people put it who do not know what the topic is called. */
  symptoms?: string;
  text: string;
}

interface Ranked extends Passage {
  points: number;
  /** It shares only a few words with the query, and may be about something else. */
  isLoose: boolean;
}

/** A passage, and how strongly it holds each term of the query. */
interface Match {
  passage: Passage;
  strengths: number[];
}

const FIELD = { title: 4, keywords: 3, symptoms: 2, text: 0.7 };
const KIND: Record<Term["kind"], number> = { name: 1.5, idea: 1.3, word: 1, occasion: 0.3, character: 0.3 };
/** BM25's constants. */
const SATURATION = 3;
const LENGTH_EFFECT = 0.5;
const USUAL_LENGTH = 700;
/** Terms that meet in one phrase say more than the same terms apart. */
const TOGETHER = 0.5;
/** The share of the query that one passage must account for, less if its title names the topic, or all articles. */
const COVERAGE = { alone: 0.7, titled: 0.5, together: 0.8 };
/** A business case is mostly words that no passage needs, so a score can stand in for coverage. */
const SCORE = { convincing: 11, least: 3 };
/** The worth of a term that is rare enough to say what a title is about. */
const TOPIC = 2;
const SHARE_OF_BEST = 0.35;

/**
 * The passages that answer a query, best first, by BM25 over weighted fields. A few short texts are scanned faster
 * than an index of them is loaded.
 */
export function rankPassages(query: KnowledgeQuery, articles: Passage[], others: Passage[]): Ranked[] {
  const patterns = query.terms.map(compileTerm);
  const match = (passage: Passage) => ({ passage, strengths: patterns.map((pattern) => strength(passage, pattern)) });
  const bundled = articles.map(match);
  // How rare a term is comes from the articles alone, since the others were picked for holding it.
  const sought = patterns.map((pattern, at) => ({
    pattern,
    worth: KIND[query.terms[at]?.kind ?? "word"] * rarity(bundled, at),
  }));
  const topics = sought.filter(({ worth }) => worth >= TOPIC);

  function judge(each: Match, isArticle: boolean): Ranked | [] {
    if (!isRelevant(each, query)) return [];
    const covered = coverage([each], query);
    // Among thousands of notes, one has a few of any question's rare words by chance.
    const points = score(each, sought) * (isArticle ? 1 : (1 + covered) / 2);
    const isTitled = topics.some(({ pattern }) => each.passage.title.search(pattern) >= 0);
    const isLoose = points < SCORE.convincing && covered < (isTitled ? COVERAGE.titled : COVERAGE.alone);
    return { ...each.passage, points, isLoose };
  }

  const isOnTopic = query.isAboutKingdee || coverage(bundled, query) >= COVERAGE.together;
  const ranked = [
    ...bundled.flatMap((each) => judge(each, true)),
    ...others.flatMap((each) => judge(match(each), false)),
  ]
    .filter(({ points, isLoose }) => !isLoose || (isOnTopic && points >= SCORE.least))
    .sort((a, b) => b.points - a.points);
  return ranked.filter(({ points }) => points >= SHARE_OF_BEST * (ranked[0]?.points ?? 0));
}

function score({ passage, strengths }: Match, sought: { pattern: RegExp; worth: number }[]): number {
  const held = sought.map((term, at) => ({ ...term, strength: strengths[at] ?? 0 })).filter(({ strength }) => strength);
  const weighPhrase = (phrase: string) =>
    sum(held.map(({ pattern, worth }) => (phrase.search(pattern) < 0 ? 0 : worth)));
  const phrases = [passage.title, ...(passage.symptoms ?? passage.text).split(/[；;。\n]/)];
  const apart = sum(held.map(({ worth, strength }) => (worth * strength) / (strength + SATURATION)));
  return apart + TOGETHER * phrases.reduce((most, phrase) => Math.max(most, weighPhrase(phrase)), 0);
}

function strength({ title, keywords = "", symptoms = "", text }: Passage, pattern: RegExp): number {
  const count = (field: string) => field.match(pattern)?.length ?? 0;
  const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / USUAL_LENGTH;
  return (
    FIELD.title * Math.min(1, count(title)) +
    FIELD.keywords * Math.min(1, count(keywords)) +
    FIELD.symptoms * Math.sqrt(count(symptoms)) +
    (FIELD.text * count(text)) / length
  );
}

/** A passing mention makes a term only a little commoner. */
function rarity(articles: Match[], term: number): number {
  const holders = sum(articles.map(({ strengths }) => Math.min(1, (strengths[term] ?? 0) / FIELD.symptoms)));
  return Math.log(1 + (articles.length - holders + 0.5) / (holders + 0.5));
}

/** How much of the query these passages account for. */
function coverage(matches: Match[], { terms }: KnowledgeQuery): number {
  const found = terms.filter((_, at) => matches.some(({ strengths }) => strengths[at]));
  return extent(terms) ? extent(found) / extent(terms) : 1;
}

function isRelevant({ strengths }: Match, { terms }: KnowledgeQuery): boolean {
  // An article on a real type must not seem to vouch for a member that someone made up.
  if (terms.every(({ kind }) => kind === "name")) return terms.length > 0 && strengths.every(Boolean);
  return terms.some(({ kind }, at) => strengths[at] && (kind !== "character" || terms.length === 1));
}

const extent = (terms: Term[]) => new Set(terms.flatMap(({ covers }) => covers)).size;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
