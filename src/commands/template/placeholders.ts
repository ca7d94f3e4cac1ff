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
  const { positions, rest } = findUsedPlaceholders(template);
  return [...positions.map((position) => `$${position}`), ...(rest ? [REST] : [])];
}

export function assignArguments(template: string, args: CommandArguments): PlaceholderValues {
  const { positions, rest } = findUsedPlaceholders(template);
  const highest = positions.at(-1) ?? 0;
  const others = skipArguments(args, highest);
  const remaining = {
    text: highest ? joinArguments(others) : args.text,
    words: others.words.map(({ value }) => value),
  };
  const last = getArgument(args, highest, rest ? 0 : highest);
  return (placeholder) => {
    if (placeholder === REST) return remaining;
    const position = parsePosition(placeholder);
    const text = position === highest ? last : getArgument(args, position, highest);
    return { text, words: text ? [text] : [] };
  };
}

export const fillPlaceholders = (text: string, values: PlaceholderValues): string =>
  text.replace(PLACEHOLDER, (placeholder) =>
    isEscaped(placeholder) ? placeholder.slice(1) : values(placeholder).text,
  );

function findUsedPlaceholders(template: string) {
  const used = new Set(template.match(PLACEHOLDER)?.filter((placeholder) => !isEscaped(placeholder)));
  const rest = used.delete(REST);
  return { rest, positions: [...new Set(Array.from(used, parsePosition))].sort((a, b) => a - b) };
}

const parsePosition = (placeholder: string) =>
  Number(placeholder.replace(/\D/g, "")) + Number(placeholder.endsWith("]"));
