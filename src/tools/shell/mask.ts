import type { Redactor } from "../../core/redact.ts";

/** How diff and grep say which file their lines are from. */
const FILE_HEADINGS = /^(?:\+\+\+|---) .+|^[^\s:]+:/gm;

// Colour codes tell a model nothing, and around a match they would stand between a password and its key.
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with ESC
const TERMINAL_CODES = /\x1b\[[\d;?]*[A-Za-z]/g;

/** What a command printed, without colours and without secrets. */
export function maskOutput(redactor: Redactor, command: string, output: string): string {
  const plain = output.replace(TERMINAL_CODES, "");
  // Settings files are masked more broadly, and may be named only by a glob or in the output.
  return redactor.mask(plain, [command, ...(plain.match(FILE_HEADINGS) ?? [])].join(" "));
}
