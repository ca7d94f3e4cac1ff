// Fills in the templates of `String.format`, `string.Format` and Python's `%` and `format`.
import type { Node } from "./tree.ts";

/** A part of a string: text that the code spells out, or, with no `text`, a value that is known only when it runs. */
export interface Piece {
  node: Node;
  text?: string;
  /** It is a space that only separates two alternatives, such as the two values of `a ? b : c`. */
  isSeparator?: boolean;
  /** A `%d` or a `%f` takes the value, so it is a number. */
  isNumber?: boolean;
}

/** `%s`, `%1$s`, `%(name)s` or `%%`. The groups are the position, the name and the conversion. */
const PERCENT = /%%|%(?:(\d+)\$|\((\w+)\))?[-+0#]?\d{0,3}(?:\.\d+)?([sdf])/g;
/** `{0}`, `{}`, `{name:format}`, `{{` or `}}`. The groups are the position and the name. */
const BRACES = /\{\{|\}\}|\{(?:(\d+)|(\w+))?(?:[:,][^{}]{0,40})?\}/g;
const DOUBLED_MARK = /^(.)\1$/;

/** A template with its values put in: `"id = %d"` and `id` give the text `id = ` and the number `id`. */
export function fillTemplate(template: Piece[], values: Node[], splitValue: (value: Node) => Piece[]): Piece[] {
  const usesBraces = template.some(({ text }) => /\{\w*[}:,]/.test(text ?? ""));
  // `{0}` counts from 0, and `%1$s` from 1.
  const firstPosition = usesBraces ? 0 : 1;
  let nextIndex = 0;

  function findValue(position: string | undefined, name: string | undefined) {
    if (name) return values.find(({ parts }) => parts[0]?.text === name) ?? values[0];
    return values[position ? Number(position) - firstPosition : nextIndex++];
  }

  function fillMark([mark, position, name, conversion]: RegExpExecArray, piece: Piece): Piece[] {
    if (DOUBLED_MARK.test(mark)) return [{ ...piece, text: mark.slice(1) }];

    const value = findValue(position, name);
    const pieces = value ? splitValue(value) : [];
    return conversion && conversion !== "s" ? pieces.map((part) => ({ ...part, isNumber: true })) : pieces;
  }

  return template.flatMap((piece) => {
    const { text } = piece;
    if (text === undefined) return piece;

    const filled: Piece[] = [];
    let done = 0;
    for (const match of text.matchAll(usesBraces ? BRACES : PERCENT)) {
      filled.push({ ...piece, text: text.slice(done, match.index) }, ...fillMark(match, piece));
      done = match.index + match[0].length;
    }
    return [...filled, { ...piece, text: text.slice(done) }];
  });
}
