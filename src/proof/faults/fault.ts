// What a planted fault is, and the replacements that all ways of planting share.
/** The part of a text from `start` up to `end`. */
export interface TextRange {
  start: number;
  end: number;
}

/** Puts `text` in place of the range. */
export interface TextEdit extends TextRange {
  text: string;
}

/** One small mistake, made on purpose to learn whether the check notices it. */
export interface PlantedFault {
  /** The changed line that it tests, from 1. */
  line: number;
  /** Where the function around it starts, or -1 outside any. Faults are spread over all functions. */
  functionStart: number;
  /** For people: the code as it is, and as the fault makes it behave. */
  original: string;
  faulty: string;
  edit: TextEdit;
  /**
   * The same fault behind a condition that is never true. If the check fails with this too, then it objects to the
   * fault's text, as a compiler or a linter does, and the fault shows nothing. Absent where none can be written.
   */
  control?: TextEdit;
  /** A comment that is added at the end of the file, with the fault and with its control. See token-faults.ts. */
  footer?: string;
}

export const applyTextEdit = (source: string, { start, end, text }: TextEdit): string =>
  source.slice(0, start) + text + source.slice(end);

/** The text that stands in for any string. */
export const OTHER_STRING = '"kcode"';

/**
 * "10L" gives "9L", and "0" gives "1". Counting down cannot overflow a type or leave an array. Undefined for a form
 * such as `0x1F` or `1e9`.
 */
export function changeNumber(literal: string): string | undefined {
  const [, whole, rest] = literal.match(/^(0|[1-9]\d{0,14})((?:\.\d+)?(?:[a-z]{1,2}|_?[iuf](?:\d+|size))?)$/i) ?? [];
  if (whole === undefined) return undefined;
  const value = Number(whole);
  return `${value > 1 ? value - 1 : value + 1}${rest}`;
}

/** Each operator, and the one that a fault puts in its place. */
export const OTHER_OPERATORS = new Map(
  Object.entries({
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "//": "*",
    "%": "*",
    "**": "*",
    "<<": ">>",
    ">>": "<<",
    "&": "|",
    "|": "&",
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "&&": "||",
    "||": "&&",
    and: "or",
    or: "and",
    is: "is not",
    "is not": "is",
  }),
);
