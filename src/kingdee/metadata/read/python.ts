import { joinPatterns } from "../../../core/patterns.ts";
import { parseJson } from "../../../core/records.ts";

/** The parts of Python's output that JSON spells differently. */
const PIECE = joinPatterns(
  [
    // A string, even one that is cut short.
    /'[^'\n]*'?|"[^"\n]*"?/,
    // datetime.datetime(2024, 1, 31, tzinfo=timezone(timedelta(0))), with two levels of inner brackets at most.
    /\b(?:datetime\.\w+|Decimal|UUID)\((?:[^()]|\([^()]{0,200}(?:\([^()]{0,200}\))?\)){0,200}\)/,
    /\b(?:None|True|False)\b/,
  ],
  "g",
);
/** \x27, \u5355, \U0001f600, or a backslash before any other character. */
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/g;
const WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
]);
const ESCAPES = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
]);

/** Rows as Python prints a list of dicts, which is how MCP servers in that language often answer. */
export function parsePythonRows(text: string): unknown {
  if (!/^\s*(?:\[\s*)?\{\s*'/.test(text)) return undefined;
  // With no escaped quote left, a string's pattern needs no repeated group, which a long one would overflow.
  const plain = text.replace(/\\([\\'"])/g, (_, character: string) => `\\x${character.charCodeAt(0).toString(16)}`);
  return parseJson(plain.replace(PIECE, asJson));
}

/** Dates and decimals say nothing about a form, so they become null. A string that is cut short stays invalid. */
function asJson(piece: string): string {
  if (!/^['"]/.test(piece)) return WORDS.get(piece) ?? "null";
  if (piece.length < 2 || piece.at(-1) !== piece[0]) return "'";
  const decode = (_: string, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES.get(code) ?? code);
  return JSON.stringify(piece.slice(1, -1).replace(ESCAPE, decode));
}
