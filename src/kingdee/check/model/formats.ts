import type { Piece } from "./strings.ts";
import type { Node } from "./tree.ts";

// `%s`, `%1$s` and `%(name)s`; `{0}`, `{}` and `{name:format}`. Doubled marks stand for themselves.
const PERCENT = /%%|%(?:(\d+)\$|\((\w+)\))?[-+0#]?\d{0,3}(?:\.\d+)?([sdf])/g;
const BRACES = /\{\{|\}\}|\{(?:(\d+)|(\w+))?(?:[:,][^{}]{0,40})?\}/g;

/** A template with its values put in. A value that a `%d` takes is marked as a number. */
export function formatted(template: Piece[], values: Node[], piecesOf: (value: Node) => Piece[]): Piece[] {
  const usesBraces = template.some(({ text }) => /\{\w*[}:,]/.test(text ?? ""));
  let next = 0;

  const fill = ([mark, position, key, conversion]: RegExpExecArray, piece: Piece): Piece[] => {
    if (/^(.)\1$/.test(mark)) return [{ ...piece, text: mark.slice(1) }];
    const index = () => (position ? Number(position) - Number(!usesBraces) : next++);
    const value = key ? (values.find(({ parts }) => parts[0]?.text === key) ?? values[0]) : values[index()];
    const pieces = value ? piecesOf(value) : [];
    return conversion && conversion !== "s" ? pieces.map((part) => ({ ...part, isNumber: true })) : pieces;
  };

  return template.flatMap((piece) => {
    const { text } = piece;
    if (text === undefined) return piece;
    const filled: Piece[] = [];
    let done = 0;
    for (const match of text.matchAll(usesBraces ? BRACES : PERCENT)) {
      filled.push({ ...piece, text: text.slice(done, match.index) }, ...fill(match, piece));
      done = match.index + match[0].length;
    }
    return [...filled, { ...piece, text: text.slice(done) }];
  });
}
