// Every way in which kcode cuts text that is too long. No cut falls inside a character such as an emoji.

/** `shorten("abcdef", 4)` is "abc…". The result, with its ellipsis, is at most `maxLength` long. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${takeStart(text, maxLength - 1)}…`;
}

/** Joins the lines and then shortens: `shortenToLine("a\n  b", 80)` is "a b". */
export const shortenToLine = (text: string, maxLength: number): string =>
  shorten(text.replace(/\s+/g, " ").trim(), maxLength);

/** For models, which may want the rest: `shortenWithCount("abcdef", 4)` is "abcd[… 2 more characters]". */
export function shortenWithCount(text: string, keptLength: number): string {
  if (text.length <= keptLength) return text;
  const kept = takeStart(text, keptLength);
  return kept + describeOmission(text.length - kept.length);
}

/** Keeps a text's start and its end. `mark` is given the number of characters left out, and stands in their place. */
export function shortenMiddle(
  text: string,
  startLength: number,
  endLength: number,
  mark: (omitted: number) => string = () => "\n[…]\n",
): string {
  if (text.length <= startLength + endLength) return text;
  const start = takeStart(text, startLength);
  const end = takeEnd(text, endLength);
  return start + mark(text.length - start.length - end.length) + end;
}

export const describeOmission = (characters: number): string => `[… ${characters} more characters]`;

export const isShortened = (text: string): boolean => /\[… \d+ more characters\]/.test(text);

const takeStart = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

const takeEnd = (text: string, length: number): string =>
  text.slice(text.length - length).replace(/^[\udc00-\udfff]/, "");
