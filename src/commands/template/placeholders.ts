import { type CommandArguments, getArgument, joinArguments, skipArguments } from "./arguments.ts";

/** `$1`, `$ARGUMENTS`, or Claude Code's `$ARGUMENTS[0]`, which is `$1`. A backslash before one makes it text. */
export const PLACEHOLDER = /\\?\$(?:[1-9]\d*|ARGUMENTS(?:\[\d+\])?)/g;

const REST = "$ARGUMENTS";

/** What a placeholder stands for. `words` is for a shell, where `$ARGUMENTS` is several. */
export type PlaceholderValues = (placeholder: string) => { text: string; words: readonly string[] };

export const isEscaped = (placeholder: string): boolean => placeholder.startsWith("\\");

/** Text that stays as it is when it becomes part of a template. */
export const escapePlaceholders = (text: string): string => text.replace(PLACEHOLDER, "\\$&");

/** The placeholders that a template uses, in the order of their numbers. */
export function listPlaceholders(template: string): string[] {
  const { positions, usesRest } = findUsedPlaceholders(template);
  const numbered = positions.map((position) => `$${position}`);
  return usesRest ? [...numbered, REST] : numbered;
}

/**
 * Each `$N` takes one argument, and `$ARGUMENTS` those after the highest `$N`. Without `$ARGUMENTS`, the highest takes
 * them itself: for "a b c", the template "$1 and $2" gives "a and b c".
 */
export function assignArguments(template: string, args: CommandArguments): PlaceholderValues {
  const { positions, usesRest } = findUsedPlaceholders(template);
  const highest = positions.at(-1) ?? 0;
  const others = skipArguments(args, highest);
  const rest = { text: highest ? joinArguments(others) : args.text, words: others.words.map(({ value }) => value) };
  // It may be long, so it is worked out once however often the template uses it.
  const highestText = getArgument(args, highest, usesRest ? 0 : highest);

  return (placeholder) => {
    if (placeholder === REST) return rest;
    const position = parsePosition(placeholder);
    const text = position === highest ? highestText : getArgument(args, position, highest);
    return { text, words: text ? [text] : [] };
  };
}

export const fillPlaceholders = (text: string, values: PlaceholderValues): string =>
  text.replace(PLACEHOLDER, (placeholder) =>
    isEscaped(placeholder) ? placeholder.slice(1) : values(placeholder).text,
  );

function findUsedPlaceholders(template: string) {
  const used = new Set(template.match(PLACEHOLDER)?.filter((placeholder) => !isEscaped(placeholder)));
  const usesRest = used.delete(REST);
  const positions = new Set(Array.from(used, parsePosition));
  return { usesRest, positions: [...positions].sort((a, b) => a - b) };
}

/** `$2` and `$ARGUMENTS[1]` are both 2. */
function parsePosition(placeholder: string): number {
  const number = Number(placeholder.replace(/\D/g, ""));
  return placeholder.endsWith("]") ? number + 1 : number;
}
