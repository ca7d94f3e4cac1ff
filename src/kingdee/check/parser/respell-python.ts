// The Python grammar rejects two things that IronPython 2 allows, so the parser is given another spelling of them.
// It has the same length, and the nodes read their text and their lines from the original.
import { joinPatterns } from "../../../core/patterns.ts";

const COMMENT = /#.*\r?\n/;
const LONG_STRING = /"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''/;
const SHORT_STRING = /"(?:\\\r?[\s\S]|[^"\\\n])*"|'(?:\\\r?[\s\S]|[^'\\\n])*'/;
const CONTINUED_LINE = /\\\r?\n/;
const BRACKET_OR_LINE_END = /[()[\]{}\n]/;

/** The first four are matched only so that the brackets and line ends in them are passed over. */
const TOKENS = joinPatterns([COMMENT, LONG_STRING, SHORT_STRING, CONTINUED_LINE, BRACKET_OR_LINE_END], "g");

/** A .NET member with the name of a Python 3 keyword, as in `StringSplitOptions.None`. */
const KEYWORD_AS_MEMBER = /(?<=\.)(?:None|True|False)\b/g;

export const respellPython = (text: string): string =>
  joinLinesInBrackets(text).replace(KEYWORD_AS_MEMBER, (keyword) => "_".repeat(keyword.length));

/**
 * Inside brackets a line may have any indentation, but after `(a and` the grammar takes a shorter one for the end of
 * the block. The lines after a bracket that is never closed stay apart, so that the error is found on its own line.
 */
function joinLinesInBrackets(text: string): string {
  const toJoin = new Set<number>();
  const openBrackets: number[][] = [];

  for (const { 0: token, index } of text.matchAll(TOKENS)) {
    if (token === "\n") openBrackets.at(-1)?.push(index);
    else if ("([{".includes(token)) openBrackets.push([]);
    else if (")]}".includes(token)) for (const lineEnd of openBrackets.pop() ?? []) toJoin.add(lineEnd);
  }
  return text.replace(/\n/g, (lineEnd, index) => (toJoin.has(index) ? " " : lineEnd));
}
