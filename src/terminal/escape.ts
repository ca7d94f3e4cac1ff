// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Text that cannot drive a terminal or reorder itself: each control character is shown as a symbol. */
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

/** Harmless text on one line, cut where it is longer than anyone would read there. */
export function toSafeLine(text: string, limit = 200): string {
  const line = escapeControls(text.trim().slice(0, limit)).replaceAll("\n", " ↵ ").replaceAll("\t", " ");
  return text.trim().length > limit ? `${line}…` : line;
}

/** One line of JSON Lines. JSON itself escapes only the controls below U+0020. */
export const toJsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(CONTROLS, (control) => `\\u${toHex(control)}`)}\n`;

const toHex = (character: string) => character.charCodeAt(0).toString(16).padStart(4, "0");
