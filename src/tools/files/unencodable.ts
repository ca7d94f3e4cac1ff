import { type Encoding, encodeText, findUnencodable } from "../../core/encoding.ts";
import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { m } from "../messages.ts";
import type { Replacement } from "./replacements.ts";

interface EncodedChange {
  path: string;
  encoding: Encoding;
  /** The file's text before the change. */
  before: string;
  replacements: readonly Replacement[];
}

/** Throws where the new text has a character that the file's encoding cannot hold. */
export function refuseUnencodable(
  { settings }: Project,
  { path, encoding, before, replacements }: EncodedChange,
): void {
  const added = replacements.map(({ text }) => text).join("");
  const unencodable = findUnencodable(added, encoding);
  if (unencodable) throw new Failure("invalid_input", m.unencodable(path, encoding, unencodable));

  // kcode reads GBK as its superset GB18030, but a compiler that is set to GBK fails on the extra characters. So those
  // are written only where the file already has one, or where the settings name GB18030.
  if (encoding !== "gb18030" || settings.encoding === "gb18030") return;
  const beyondGbk = findBeyondGbk(added);
  if (beyondGbk && !findBeyondGbk(before)) throw new Failure("invalid_input", m.unencodable(path, "GBK", beyondGbk));
}

/** The first character that takes four bytes in GB18030, such as "✅". GBK has only those that take one or two. */
function findBeyondGbk(text: string): string | undefined {
  const characters = new Set<string>();
  for (const [character] of text.matchAll(/\P{ASCII}/gu)) characters.add(character);
  return [...characters].find((character) => encodeText(character, { encoding: "gb18030", bom: false }).length > 2);
}
