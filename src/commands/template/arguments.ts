import { joinPatterns } from "../../core/patterns.ts";

/** What followed a command's name: the text as typed, and the arguments in it. */
export interface CommandArguments {
  text: string;
  words: readonly { value: string; start: number }[];
}

/** One argument. An unclosed quote is a letter, and so is every backslash, for the sake of Windows paths. */
const WORD = joinPatterns(
  [
    // A quote opens only at a word's start or after `key=`. An apostrophe between letters does not close one: 'it's so'.
    /([\w-]{1,80}=)?(?:"([^"]*)"|'([^']*(?:(?<=[A-Za-zÀ-ž])'(?=[A-Za-zÀ-ž])[^']*)*)')(?!\S)/,
    // Chinese has no spaces between words, so its quotes need none after them.
    /“([^“”]*)”|‘([^‘’]*)’|「([^「」]*)」|『([^『』]*)』/,
    /\S+/,
  ],
  "g",
);

/** `exact` are further arguments that a shell has already split. */
export function parseArguments(typed: string, exact: readonly string[] = []): CommandArguments {
  let text = typed.trim();
  const words = Array.from(text.matchAll(WORD), (match) => {
    const [whole, key = "", ...quoted] = match;
    return { value: key + (quoted.find((inner) => inner !== undefined) ?? whole), start: match.index };
  });

  for (const value of exact) {
    if (words.length) text += " ";
    words.push({ value, start: text.length });
    text += value;
  }
  return { text, words };
}

export function skipArguments({ text, words }: CommandArguments, count: number): CommandArguments {
  const offset = words[count]?.start ?? text.length;
  return {
    text: text.slice(offset),
    words: words.slice(count).map(({ value, start }) => ({ value, start: start - offset })),
  };
}

/** Several arguments as one value stay as typed, since quotes within SQL or a log are part of it. */
export const joinArguments = ({ text, words }: CommandArguments): string =>
  words.length === 1 ? (words[0]?.value ?? "") : text;

/** The value at a position counted from 1, where the last position takes the rest. */
export const getArgument = (args: CommandArguments, position: number, last: number): string =>
  position === last ? joinArguments(skipArguments(args, position - 1)) : (args.words[position - 1]?.value ?? "");

/** For a prompt that has no place for its arguments. */
export const formatAppendedArguments = ({ text }: CommandArguments): string => (text ? `\n\n${text}` : "");
