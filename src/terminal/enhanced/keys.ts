import { decodePrintableKey } from "@earendil-works/pi-tui/dist/keys.js";
import { escapeControls } from "../escape.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

/** The text of a bracketed paste; undefined for a key. */
export const getPastedText = (data: string): string | undefined =>
  data.startsWith(PASTE_START) ? data.slice(PASTE_START.length, -PASTE_END.length) : undefined;

/** Escapes pasted text, and mends its line ends. Terminals paste a line's end as CR, and tmux as the code for Ctrl+J. */
export const cleanPaste = (text: string): string =>
  escapeControls(text.replaceAll("\x1b[106;5u", "\n").replace(/\r\n?/g, "\n"));

/** Marks text as a paste, so that pi-tui takes none of it for a key. */
export const wrapAsPaste = (text: string): string => PASTE_START + cleanPaste(text) + PASTE_END;

/** What a key or a paste would write; undefined for any other key. */
export const getTypedText = (data: string): string | undefined =>
  getPastedText(data) ?? decodePrintableKey(data) ?? (/^\P{Cc}/u.test(data) ? data : undefined);

/**
 * Tells, chunk by chunk, which input is a paste that the terminal did not mark as one. The console of Windows 10 marks
 * none, and each pasted line would be sent by itself. Nobody types text after Enter within one chunk.
 */
export function createPasteDetector(): (chunk: string) => boolean {
  let isInMarkedPaste = false;
  return (chunk) => {
    const lastStart = chunk.lastIndexOf(PASTE_START);
    const lastEnd = chunk.lastIndexOf(PASTE_END);
    if (lastStart !== lastEnd) isInMarkedPaste = lastStart > lastEnd;

    const hasTextAfterEnter = /\r\n?[^\r\n]/.test(chunk);
    return hasTextAfterEnter && !isInMarkedPaste && !chunk.includes("\x1b");
  };
}
