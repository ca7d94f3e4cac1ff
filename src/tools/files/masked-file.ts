import { Failure } from "../../core/failure.ts";
import { ANY_MASK, type Redactor } from "../../core/redact.ts";
import { countBefore } from "../../core/sorted.ts";
import { m } from "../messages.ts";

/** A mask, its offset in the masked text, and the text that it stands for. */
export interface Secret {
  at: number;
  mask: string;
  stored: string;
}

/** A file as the model sees it, with LF line ends and masked secrets, and the way back to what is stored. */
export interface MaskedFile {
  /** The text as it is on disk. */
  stored: string;
  /** The text as the model sees it. */
  text: string;
  secrets: Secret[];
  /** A mask that two values share, however unlikely that is, maps to undefined. */
  valueByMask: Map<string, string | undefined>;
  /** How many masks begin before an offset in `text`. */
  masksBefore(offset: number): number;
  /** Turns an offset in `text` into one in `stored`. */
  toStored(offset: number): number;
}

export const toLf = (text: string): string => text.split("\r\n").join("\n");

export function maskFile(stored: string, redactor: Redactor, path: string): MaskedFile {
  const plain = toLf(stored);
  const secrets: Secret[] = [];
  const valueByMask: MaskedFile["valueByMask"] = new Map();
  /** At index n, how much longer the plain text is than the masked one, after n masks. */
  const shifts = [0];

  let text = "";
  let copied = 0;
  for (const { start, end } of redactor.findSecrets(plain, path)) {
    const value = plain.slice(start, end);
    const mask = redactor.numberedMask(value);
    text += plain.slice(copied, start);
    secrets.push({ at: text.length, mask, stored: value });
    const isShared = valueByMask.has(mask) && valueByMask.get(mask) !== value;
    valueByMask.set(mask, isShared ? undefined : value);
    text += mask;
    shifts.push(end - text.length);
    copied = end;
  }
  text += plain.slice(copied);

  const places = secrets.map(({ at }) => at);
  const masksBefore = (offset: number) => countBefore(places, offset);
  /** The offsets in the plain text at which a CR was taken out. */
  const returns = Array.from(stored.matchAll(/\r\n/g), ({ index }, earlier) => index - earlier);

  function toStored(offset: number): number {
    const unmasked = offset + (shifts[masksBefore(offset)] ?? 0);
    return unmasked + countBefore(returns, unmasked);
  }
  return { stored, text, secrets, valueByMask, masksBefore, toStored };
}

/** Puts back the value that each mask stands for. Only this file's own masks work, so no value travels to another. */
export function unmask(file: MaskedFile, text: string): string {
  return text.replace(ANY_MASK, (mask) => {
    const value = file.valueByMask.get(mask);
    if (value !== undefined) return value;
    // A file may speak of masks, as kcode's own manual does.
    if (file.stored.includes(mask)) return mask;
    throw new Failure("invalid_input", m.maskUnknown(mask));
  });
}
