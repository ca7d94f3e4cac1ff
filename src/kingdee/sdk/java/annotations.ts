import type { Cursor } from "../bytes.ts";
import { type ClassFilePart, type Pool, readAttributeTable } from "./class-file.ts";
import { SignatureReader } from "./signature.ts";

/** The names of a part's annotations (JVM specification 4.7.16). */
export const readAnnotations = (part: ClassFilePart, pool: Pool): string[] =>
  ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"]
    .flatMap((attribute) => readAttributeTable(part, attribute, readAnnotation))
    .map((index) => new SignatureReader(pool.text(index)).type().text);

function readAnnotation(input: Cursor): number {
  const type = input.u2();
  for (let pairs = input.u2(); pairs > 0; pairs--) {
    input.skip(2);
    skipValue(input);
  }
  return type;
}

function skipValue(input: Cursor) {
  const tag = String.fromCharCode(input.u1());
  if (tag === "@") readAnnotation(input);
  else if (tag === "[") input.list(input.u2(), () => skipValue(input));
  else input.skip(tag === "e" ? 4 : 2);
}
