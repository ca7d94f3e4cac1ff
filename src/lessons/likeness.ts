// Whether two lessons say the same, and the keys by which the index finds such pairs.
import { distance } from "fastest-levenshtein";
import { ANY_MASK } from "../core/redact.ts";
import type { LessonDraft } from "./lesson.ts";

const LEAST_LIKENESS = 0.75;
const RUN_BYTES = 5;
const KEYS_PER_TEXT = 16;

/** A word with the signs that join the parts of a name, a path or a flag. */
const WORD = /-{0,2}\w+(?:[./\\:=-]\w+)*/g;
/** Code or a number, where one character changes the meaning: `getText`, `8080`, `lib/cus`, `java.sql.Date`, `--hard`. */
const EXACT_WORD = /[a-z][A-Z]|[\d_./\\:=]|^-/;
/** One of these turns a fix into its opposite. */
const DECIDING_WORDS =
  /\b(?:true|false|not|never|off|(?:en|dis)able|before|after)\b|不[要能用]|[开启禁停][启用]|关闭|之[前后]/gi;

/** A lesson as it is compared. Its texts have only letters and digits, in lower case. */
export interface NormalisedLesson {
  title: string;
  problem: string;
  fix: string;
  exactWords: string[];
}

export function normaliseLesson({
  title,
  problem,
  fix,
}: Pick<LessonDraft, "title" | "problem" | "fix">): NormalisedLesson {
  const unmasked = fix.replaceAll(ANY_MASK, " ");
  const code = (unmasked.match(WORD) ?? []).filter((word) => EXACT_WORD.test(word));
  const exactWords = [...code, ...(unmasked.match(DECIDING_WORDS) ?? [])].map(keepLettersAndDigits);
  return {
    title: keepLettersAndDigits(title),
    problem: keepLettersAndDigits(problem),
    fix: keepLettersAndDigits(unmasked),
    exactWords,
  };
}

/** The titles or the problems are at least 75% alike, and the fixes are alike too. */
export const areNearDuplicates = (a: NormalisedLesson, b: NormalisedLesson): boolean =>
  (areAlike(a.title, b.title) || areAlike(a.problem, b.problem)) && haveAlikeFixes(a, b);

/** The fixes are at least 75% alike, and have the same exact words. */
export const haveAlikeFixes = (a: NormalisedLesson, b: NormalisedLesson): boolean =>
  a.exactWords.every((word) => b.fix.includes(word)) &&
  b.exactWords.every((word) => a.fix.includes(word)) &&
  areAlike(a.fix, b.fix);

function areAlike(a: string, b: string): boolean {
  const allowed = Math.max(a.length, b.length) * (1 - LEAST_LIKENESS);
  return Math.abs(a.length - b.length) <= allowed && distance(a, b) <= allowed;
}

/** A text that has neither stays as it is. */
const keepLettersAndDigits = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "") || text;

/**
 * The smallest hashes of each text's runs of bytes (MinHash). Near-duplicates almost surely share one, so an index
 * of these finds them with no scan. They are stored: changing them needs a new format version.
 */
export const computeLikenessKeys = ({ title, problem }: NormalisedLesson): number[] =>
  [title, problem].flatMap(listSmallestHashes);

/** `field` seeds the hash, so that one lesson's title does not match another's problem. */
function listSmallestHashes(text: string, field: number): number[] {
  const bytes = Buffer.from(`^^${text}$$`);
  const hashes = new Uint32Array(bytes.length - RUN_BYTES + 1);
  for (let start = 0; start < hashes.length; start++) {
    let hash = field + 1;
    for (let at = start; at < start + RUN_BYTES; at++) {
      hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hashes[start] = hash >>> 2;
  }
  const smallest: number[] = [];
  for (const hash of hashes.sort()) {
    if (hash !== smallest.at(-1)) smallest.push(hash);
    if (smallest.length === KEYS_PER_TEXT) break;
  }
  return smallest;
}
