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

/** Leaves out anonymous and local classes, and what no package can hold: `META-INF/…`, `package-info`. */
export const toClassId = (entry: string): string | undefined =>
  entry.endsWith(".class") && !/-|\$\d/.test(entry) ? entry.slice(0, -6).replace(/[\\/]/g, ".") : undefined;
