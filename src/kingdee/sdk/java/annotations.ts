import type { ByteReader } from "../byte-reader.ts";
import { type ClassFilePart, type ConstantPool, readAttributeTable } from "./class-file.ts";
import { SignatureReader } from "./signature.ts";

/** The names of a part's annotations (JVM specification 4.7.16). */
export const readAnnotations = (part: ClassFilePart, pool: ConstantPool): string[] =>
  ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"]
    .flatMap((attribute) => readAttributeTable(part, attribute, readAnnotation))
    .map((index) => new SignatureReader(pool.text(index)).readType().text);

function readAnnotation(input: ByteReader): number {
  const type = input.u2();
  for (let pairs = input.u2(); pairs > 0; pairs--) {
    input.skip(2);
    skipValue(input);
  }
  return type;
}

/** A value is a nested annotation (`@`), an array (`[`), an enum constant (`e`) or an index into the constant pool. */
function skipValue(input: ByteReader) {
  const tag = String.fromCharCode(input.u1());
  if (tag === "@") readAnnotation(input);
  else if (tag === "[") input.readList(input.u2(), () => skipValue(input));
  else input.skip(tag === "e" ? 4 : 2);
}
