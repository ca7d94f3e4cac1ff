import type { Redactor } from "../core/redact.ts";
import { shortenMiddle } from "../core/shorten.ts";
import { removeInjectedText } from "./advice.ts";

// Masking comes before the last cut, which could otherwise leave half a secret that no pattern knows.
const MARGIN = 2000;

/**
 * Conversation text as it may be stored or sent on: its two ends, without secrets and without kcode's own advice.
 * `call` is the call that gave the text. Where that names a settings file, more is taken for a secret.
 */
export function shortenAndMask(redactor: Redactor, text: string, head: number, tail: number, call = ""): string {
  const rough = shortenMiddle(removeInjectedText(text), head + MARGIN, tail + MARGIN);
  redactor.readSecretsFiles(call.slice(0, 300));
  return shortenMiddle(redactor.mask(rough, call.slice(0, 300)).trim(), head, tail);
}
