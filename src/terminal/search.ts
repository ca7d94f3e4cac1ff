import type { Question } from "../core/ask.ts";
import type { Theme } from "./theme.ts";

type Option = Question["options"][number];

/** Up to so many options have a digit each. A longer list is searched. */
export const SHORT_LIST = 9;

export const isSearched = ({ options, multiple, searchable }: Question): boolean =>
  !multiple && (searchable || options.length > SHORT_LIST);

/** The options whose label or description has every word, in any order and any case. */
export function searchOptions(options: readonly Option[], words: string, { t }: Theme): Option[] {
  const wanted = normalise(words).split(/\s+/);
  return options.filter(({ label, description = "" }) => {
    const text = normalise(`${t(label)} ${t(description)}`);
    return wanted.every((word) => text.includes(word));
  });
}

/** An input method may give full-width letters, digits and spaces. */
const normalise = (text: string) => text.normalize("NFKC").toLowerCase();
