import { createHmac, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const KEY_BYTES = 32;
const DIGITS = 10;

/**
 * Gives each value the number in its mask, as in `[kcode:masked:4817302965]`. The number is a keyed hash, not a count.
 * So it means the same value in a resumed conversation, a mistyped number means none, and guessing cannot reverse it.
 */
export function createNumbering(home: string | undefined): (value: string) => string {
  let key: Buffer | undefined;
  return (value) => {
    key ??= loadKey(home);
    const hash = createHmac("sha256", key).update(value).digest();
    return String(hash.readUIntBE(0, 6) % 10 ** DIGITS).padStart(DIGITS, "0");
  };
}

function loadKey(home: string | undefined): Buffer {
  const fresh = randomBytes(KEY_BYTES);
  if (!home) return fresh;
  const path = join(home, "masks.key");
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(path, fresh, { flag: "wx", mode: 0o600 });
    return fresh;
  } catch {
    return readKey(path) ?? fresh;
  }
}

/** Without the stored key, older masks match nothing and are refused, which costs one more read and loses nothing. */
function readKey(path: string): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    return stored.length === KEY_BYTES ? stored : undefined;
  } catch {
    return undefined;
  }
}
