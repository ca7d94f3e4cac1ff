/** A run of Chinese characters, a word in other letters, or a number. `单据getId 42` has three. */
const WORD = /\p{Script=Han}+|[^\P{L}\p{Script=Han}][\p{Script=Latin}\d]*|\d+/gu;
/** Where an identifier's next part starts: `parseXMLFile` is cut into `parse`, `XML` and `File`. */
const PART_START = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/;

/**
 * The words that full-text search indexes and looks for, in lower case. No FTS5 tokenizer finds a two-character
 * Chinese word, so Chinese becomes overlapping pairs. `loadSingle` gives itself, `load` and `single`.
 */
export function searchTerms(text: string): string[] {
  return (text.normalize("NFKC").match(WORD) ?? [])
    .flatMap((word) => (/^\p{Script=Han}/u.test(word) ? listPairs([...word]) : withParts(word)))
    .map((term) => term.toLowerCase());
}

/** An FTS5 query for any, or all, of the text's terms. Whatever the text holds stays text. Empty where it has none. */
export const matchQuery = (text: string, join: "OR" | "AND" = "OR"): string =>
  [...new Set(searchTerms(text))].map((term) => `"${term}"`).join(` ${join} `);

const listPairs = (characters: string[]) =>
  characters.length === 1 ? characters : characters.slice(1).map((character, index) => characters[index] + character);

function withParts(word: string): string[] {
  const parts = word.split(PART_START);
  return parts.length > 1 ? [word, ...parts] : parts;
}
