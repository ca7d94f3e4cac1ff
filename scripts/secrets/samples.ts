// A sample set is files under `=== path` headings. «kind» stands for a made-up secret of that kind, so that no text
// that looks like a real key is in the repository. «=text» is a secret spelt out.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRedactor } from "../../src/core/redact.ts";

const DIGITS = "0123456789";
const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ALPHANUMERIC = UPPER + UPPER.toLowerCase() + DIGITS;
const ALPHABETS: Record<string, string> = {
  hex: `${DIGITS}abcdef`,
  upper: UPPER + DIGITS,
  any: ALPHANUMERIC,
  url: `${ALPHANUMERIC}-_`,
  base: `${ALPHANUMERIC}+/`,
};

/** `kind` is an alphabet and a length, as in `hex32`. The same seed always gives the same value. */
function makeUpSecret(kind: string, seed: string): string {
  if (kind.startsWith("=")) return kind.slice(1);
  const [, name = "", length] = /^([a-z]+)(\d+)$/.exec(kind) ?? [];
  const alphabet = ALPHABETS[name];
  if (!alphabet) throw new Error(`No kind of secret is called ${kind}`);
  const bytes = createHash("shake256", { outputLength: Number(length) })
    .update(seed)
    .digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

/** Reads each file with a new redactor, as `read` would. A secret counts as masked only where all of it is. */
export function measureSamples(setPath: string | URL): { total: number; missed: string[] } {
  const missed: string[] = [];
  let total = 0;
  for (const file of readFileSync(setPath, "utf8").split(/^=== /m).slice(1)) {
    const path = file.slice(0, file.indexOf("\n"));
    const secrets: { start: number; value: string }[] = [];
    let text = "";
    const parts = file.slice(path.length + 1).split(/[«»]/);
    for (const [index, part] of parts.entries()) {
      const isSecret = index % 2 === 1;
      const piece = isSecret ? makeUpSecret(part, `${path} ${index}`) : part;
      if (isSecret) secrets.push({ start: text.length, value: piece });
      text += piece;
    }
    const spans = createRedactor().findSecrets(text, path);
    for (const { start, value } of secrets) {
      total++;
      if (spans.some((span) => span.start <= start && span.end >= start + value.length)) continue;
      missed.push(`${path}: ${text.slice(text.lastIndexOf("\n", start) + 1, start + value.length).trim()}`);
    }
  }
  return { total, missed };
}
