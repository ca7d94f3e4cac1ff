import type { Redactor } from "../../core/redact.ts";
import { countBefore } from "../../core/sorted.ts";

/** A mask in the view, and the text that it stands for. */
export interface Secret {
  at: number;
  mask: string;
  stored: string;
}

/** A file as the model sees it, with LF line ends and masked secrets, and the way back to what is stored. */
export interface MaskedFile {
  stored: string;
  text: string;
  secrets: Secret[];
  /** Undefined too for a mask that two values share, however unlikely that is. */
  valueByMask: Map<string, string | undefined>;
  /** How many masks begin before an offset in the view. */
  masksBefore(offset: number): number;
  /** The stored offset of an offset in the view. */
  toStored(offset: number): number;
}

export const toLf = (text: string): string => text.split("\r\n").join("\n");

export function maskFile(stored: string, redactor: Redactor, path: string): MaskedFile {
  const plain = toLf(stored);
  const secrets: Secret[] = [];
  const valueByMask: MaskedFile["valueByMask"] = new Map();
  const shifts = [0];
  let text = "";
  let copied = 0;
  for (const { start, end } of redactor.findSecrets(plain, path)) {
    const value = plain.slice(start, end);
    const mask = redactor.numberedMask(value);
    text += plain.slice(copied, start);
    secrets.push({ at: text.length, mask, stored: value });
    valueByMask.set(mask, valueByMask.has(mask) && valueByMask.get(mask) !== value ? undefined : value);
    text += mask;
    shifts.push(end - text.length);
    copied = end;
  }
  text += plain.slice(copied);

  const places = secrets.map(({ at }) => at);
  const masksBefore = (offset: number) => countBefore(places, offset);
  const returns = Array.from(stored.matchAll(/\r\n/g), ({ index }, earlier) => index - earlier);

  function toStored(offset: number): number {
    const unmasked = offset + (shifts[masksBefore(offset)] ?? 0);
    return unmasked + countBefore(returns, unmasked);
  }
  return { stored, text, secrets, valueByMask, masksBefore, toStored };
}
