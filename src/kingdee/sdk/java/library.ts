import { unzipSync } from "fflate";
import type { DeclarationReader } from "../declaration.ts";
import { parseClassFile } from "./class-file.ts";
import { describeClass } from "./describe.ts";

const MAX_CLASS_BYTES = 16 * 1024 * 1024;

export const openJar =
  (jar: Buffer): DeclarationReader =>
  (wanted) => {
    const classes = unzipSync(jar, {
      filter({ name, originalSize }) {
        const id = toClassId(name);
        if (!id || !wanted(id)) return false;
        if (originalSize > MAX_CLASS_BYTES) throw new RangeError(`${name} is too large for a class`);
        return true;
      },
    });
    return Object.values(classes).map(({ buffer, byteOffset, length }) =>
      describeClass(parseClassFile(Buffer.from(buffer, byteOffset, length))),
    );
  };

/** An anonymous or local class, such as `A$1`, or a name that no package can hold, such as `package-info`. */
const UNNAMEABLE_CLASS = /-|\$\d/;

/** The class in a jar's entry, if code can name it: "kd/bos/A$B.class" is "kd.bos.A$B". */
export function toClassId(entry: string): string | undefined {
  if (!entry.endsWith(".class") || UNNAMEABLE_CLASS.test(entry)) return undefined;
  return entry.slice(0, -".class".length).replace(/[\\/]/g, ".");
}
