import type { Term } from "./query.ts";

/** The pattern that finds a term in a text. A name from code matches only whole. */
export function compileTerm({ kind, spellings }: Term): RegExp {
  const literals = spellings.map((spelling) => spelling.replaceAll("$", "\\$"));
  if (kind === "name") return new RegExp(`\\b${literals[0]}\\b`, "gi");
  const alternatives = literals.map((word) => (/^\w+$/.test(word) ? matchInflections(word) : word));
  return new RegExp(alternatives.join("|"), "g");
}

/** An English ending after at least three letters: "saving" and "saves" both leave "sav". */
const ENDING = /(?<=\w{3})(?:ies|ing|ion|ed|es|e|(?<!s)s|y)$/;

/** For "saving", a pattern that also finds "save", "saved" and the part of "beforeSave", but not "savings". */
function matchInflections(word: string): string {
  const stem = word.toLowerCase().replace(ENDING, "");
  const capitalised = stem.charAt(0).toUpperCase() + stem.slice(1);
  // The last letter may be doubled, as in "submitted".
  const ending = stem.length < 3 ? "" : `(?:${stem.at(-1)}?(?:ing|ed)|ies|ions?|es|e|s|y)?`;
  const inflected = `(?:(?<![A-Za-z])${stem}|${capitalised})${ending}(?![a-z])`;
  return `${inflected}|\\b${word.toUpperCase()}\\b|\\b${word}\\b`;
}
