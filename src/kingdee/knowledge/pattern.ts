import type { Term } from "./query.ts";

/** What finds a term in a text. A name matches only whole. */
export function compileTerm({ kind, spellings }: Term): RegExp {
  const literals = spellings.map((spelling) => spelling.replaceAll("$", "\\$"));
  if (kind === "name") return new RegExp(`\\b${literals[0]}\\b`, "gi");
  return new RegExp(literals.map((word) => (/^\w+$/.test(word) ? inflected(word) : word)).join("|"), "g");
}

/** An English word in any inflection, and as a part of a camelCase name. */
function inflected(word: string): string {
  const stem = word.toLowerCase().replace(/(?<=\w{3})(?:ies|ing|ion|ed|es|e|(?<!s)s|y)$/, "");
  const capitalised = stem.charAt(0).toUpperCase() + stem.slice(1);
  const ending = stem.length < 3 ? "" : `(?:${stem.at(-1)}?(?:ing|ed)|ies|ions?|es|e|s|y)?`;
  return `(?:(?<![A-Za-z])${stem}|${capitalised})${ending}(?![a-z])|\\b${word.toUpperCase()}\\b|\\b${word}\\b`;
}
