// Chooses the few lessons that may be put before a model unasked.
import type { LessonReader } from "./database.ts";
import type { Lesson } from "./lesson.ts";
import { rankLessons } from "./ranking.ts";
import { listContentWords, listKeywords, scoreRelevance } from "./relevance.ts";
import { splitIntoWords } from "./terms.ts";
import { listRelatedTerms, matchTopic, readTopic } from "./topic.ts";

const MOST_RECALLED = 3;
const CANDIDATES = 30;

export interface RecallRequest {
  text: string;
  /** The text's errors, or a prompt's sentences. */
  lines: readonly string[];
  /** An error must be the lesson's own, while a prompt need only be on its topic. */
  source: "failure" | "prompt";
  prefixes: readonly string[];
  isTrusted(lesson: Lesson): boolean;
  removeSecrets(text: string): string;
}

export async function recallLessons(database: LessonReader, request: RecallRequest): Promise<Lesson[]> {
  const { text, lines, source, prefixes, isTrusted, removeSecrets } = request;
  const topic = source === "prompt" ? readTopic(lines.map(removeSecrets)) : [];
  const keywords = listKeywords(removeSecrets([...lines, text].join("\n")));
  const terms = [...new Set([...keywords, ...listRelatedTerms(topic)])];
  const candidates = await rankLessons(database, terms, prefixes, CANDIDATES);

  const textWords = new Set(splitIntoWords(text));
  const wordsByLine = lines.map(listContentWords);
  return candidates
    .filter(isTrusted)
    .map((lesson) => ({ lesson, score: scoreRelevance(lesson, textWords, wordsByLine) + matchTopic(lesson, topic) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_RECALLED)
    .map(({ lesson }) => lesson);
}
