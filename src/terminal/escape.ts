// Text from a model, a tool or a file must not be able to drive the terminal, so it passes through here first.
import { shorten } from "../core/shorten.ts";

/** Control characters but for the tab and the line feed, and the marks that reorder text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Shows each control character as a symbol, such as `␛` or `<U+202E>`. */
export const escapeControls = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${toHex(control).toUpperCase()}>`;
  });

/** The same for text that comes in pieces, where a CRLF may be split. */
export function createControlEscaper(): (piece: string) => string {
  let held = "";
  return (piece) => {
    const text = held + piece;
    held = text.endsWith("\r") ? "\r" : "";
    return escapeControls(held ? text.slice(0, -1) : text);
  };
}

/** Escapes a text, puts it on one line, and cuts it where it is longer than anyone would read there. */
export function toSafeLine(text: string, maxLength = 200): string {
  return escapeControls(shorten(text.trim(), maxLength)).replaceAll("\n", " ↵ ").replaceAll("\t", " ");
}

/** One line of JSON Lines. JSON itself escapes only the controls below U+0020. */
export const toJsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(CONTROLS, (control) => `\\u${toHex(control)}`)}\n`;

const toHex = (character: string) => character.charCodeAt(0).toString(16).padStart(4, "0");
