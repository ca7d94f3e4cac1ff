import { compileTerm } from "./pattern.ts";
import type { KnowledgeQuery, Term } from "./query.ts";
import type { SearchResult } from "./result.ts";

/** An article, a section of a note, or a lesson. */
export interface Passage extends SearchResult {
  keywords?: string;
  /** How people describe the problem when they do not know what the topic is called. */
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

/** A term's pattern, and what finding it is worth. */
interface WeightedTerm {
  pattern: RegExp;
  weight: number;
}

const FIELD_WEIGHT = { title: 4, keywords: 3, symptoms: 2, text: 0.7 };
const KIND_WEIGHT: Record<Term["kind"], number> = { name: 1.5, synonyms: 1.3, word: 1, business: 0.3, character: 0.3 };
/** BM25's k1 and b, and the usual length of an article's text. */
const SATURATION = 3;
const LENGTH_EFFECT = 0.5;
const USUAL_LENGTH = 700;
/** Terms that meet in one phrase say more than the same terms apart. */
const PHRASE_BONUS = 0.5;
/** The share of the query that a passage must account for, or else it is a loose match. */
const MIN_COVERAGE = { usual: 0.7, topicInTitle: 0.5 };
/** A query is about Kingdee where all articles together account for this share of it. */
const ON_TOPIC_COVERAGE = 0.8;
/** A long business case is mostly words that no passage has, so a score this high counts in place of coverage. */
const CONVINCING_SCORE = 11;
const MIN_LOOSE_SCORE = 3;
/** A term of this weight is rare enough to say what a title is about. */
const TOPIC_WEIGHT = 2;
/** A passage is dropped where it scores less than this share of the best one. */
const SHARE_OF_BEST = 0.35;

/**
 * The passages that answer a query, best first, by BM25 over weighted fields. There is no index, because a few short
 * texts are scanned faster than one is loaded.
 */
export function rankPassages(query: KnowledgeQuery, articles: Passage[], others: Passage[]): Ranked[] {
  const patterns = query.terms.map(compileTerm);
  const matchPassage = (passage: Passage): Match => ({
    passage,
    strengths: patterns.map((pattern) => measureStrength(passage, pattern)),
  });
  const articleMatches = articles.map(matchPassage);

  // How rare a term is comes from the articles alone, since the other passages were picked for holding it.
  const terms = patterns.map((pattern, at) => ({
    pattern,
    weight: KIND_WEIGHT[query.terms[at]?.kind ?? "word"] * measureRarity(articleMatches, at),
  }));
  const topics = terms.filter(({ weight }) => weight >= TOPIC_WEIGHT);

  function judge(match: Match, isArticle: boolean): Ranked | [] {
    if (!isRelevant(match, query)) return [];
    const coverage = measureCoverage([match], query);
    // Among thousands of notes, one has a few of any question's rare words by chance.
    const discount = isArticle ? 1 : (1 + coverage) / 2;
    const points = scoreMatch(match, terms) * discount;

    const hasTopicInTitle = topics.some(({ pattern }) => match.passage.title.search(pattern) >= 0);
    const minCoverage = hasTopicInTitle ? MIN_COVERAGE.topicInTitle : MIN_COVERAGE.usual;
    return { ...match.passage, points, isLoose: points < CONVINCING_SCORE && coverage < minCoverage };
  }

  const isOnTopic = query.isAboutKingdee || measureCoverage(articleMatches, query) >= ON_TOPIC_COVERAGE;
  const judged = [
    ...articleMatches.flatMap((match) => judge(match, true)),
    ...others.flatMap((passage) => judge(matchPassage(passage), false)),
  ];
  const ranked = judged
    .filter(({ points, isLoose }) => !isLoose || (isOnTopic && points >= MIN_LOOSE_SCORE))
    .sort((a, b) => b.points - a.points);
  const bestPoints = ranked[0]?.points ?? 0;
  return ranked.filter(({ points }) => points >= SHARE_OF_BEST * bestPoints);
}

function scoreMatch({ passage, strengths }: Match, terms: WeightedTerm[]): number {
  const found = terms.map((term, at) => ({ ...term, strength: strengths[at] ?? 0 })).filter(({ strength }) => strength);
  const termScore = sum(found.map(({ weight, strength }) => (weight * strength) / (strength + SATURATION)));

  const weighPhrase = (phrase: string) =>
    sum(found.map(({ pattern, weight }) => (phrase.search(pattern) < 0 ? 0 : weight)));
  const phrases = [passage.title, ...(passage.symptoms ?? passage.text).split(/[；;。\n]/)];
  const bestPhrase = phrases.reduce((best, phrase) => Math.max(best, weighPhrase(phrase)), 0);
  return termScore + PHRASE_BONUS * bestPhrase;
}

function measureStrength({ title, keywords = "", symptoms = "", text }: Passage, pattern: RegExp): number {
  const count = (field: string) => field.match(pattern)?.length ?? 0;
  const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / USUAL_LENGTH;
  return (
    FIELD_WEIGHT.title * Math.min(1, count(title)) +
    FIELD_WEIGHT.keywords * Math.min(1, count(keywords)) +
    FIELD_WEIGHT.symptoms * Math.sqrt(count(symptoms)) +
    (FIELD_WEIGHT.text * count(text)) / length
  );
}

/** BM25's inverse document frequency. An article that mentions the term in passing counts as part of one. */
function measureRarity(articles: Match[], term: number): number {
  const holders = sum(articles.map(({ strengths }) => Math.min(1, (strengths[term] ?? 0) / FIELD_WEIGHT.symptoms)));
  return Math.log(1 + (articles.length - holders + 0.5) / (holders + 0.5));
}

/** The share of the query that these passages account for, from 0 to 1. */
function measureCoverage(matches: Match[], { terms }: KnowledgeQuery): number {
  const found = terms.filter((_, at) => matches.some(({ strengths }) => strengths[at]));
  const positions = countPositions(terms);
  return positions ? countPositions(found) / positions : 1;
}

function isRelevant({ strengths }: Match, { terms }: KnowledgeQuery): boolean {
  // An article on a real type must not seem to vouch for a member that someone made up.
  if (terms.every(({ kind }) => kind === "name")) return terms.length > 0 && strengths.every(Boolean);
  return terms.some(({ kind }, at) => strengths[at] && (kind !== "character" || terms.length === 1));
}

const countPositions = (terms: Term[]) => new Set(terms.flatMap(({ covers }) => covers)).size;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
