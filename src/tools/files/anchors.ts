import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { m } from "../messages.ts";

/** An anchor is bound to the whole file, so after any change it cannot settle on another line that looks the same. */
export const makeAnchor = (line: number, fileHash: string): string =>
  `${line}#${sha256(`${fileHash}:${line}`).slice(0, 6)}`;

/** The line, from 1, that an anchor names. Models often copy the line's content along with it. */
export function resolveAnchor(anchor: string, fileHash: string): number {
  // "12#a1b2c3|int qty;" gives the anchor "12#a1b2c3" and the line "12".
  const [, bare, line] = /^\s*((\d+)#\w+)\s*(?:\||$)/.exec(anchor) ?? [];
  if (!bare) throw new Failure("invalid_input", m.notAnAnchor(anchor));
  if (makeAnchor(Number(line), fileHash) !== bare) throw new Failure("stale_read", m.staleAnchor(bare));
  return Number(line);
}
