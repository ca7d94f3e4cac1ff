import { decodeText, MAX_FILE_BYTES, readBytes } from "../../../core/text.ts";
import { listZip, MAX_ZIP_BYTES } from "../../inputs/zip.ts";
import type { TypeListing } from "../declaration.ts";
import { parseDeclarations } from "./parse.ts";

const MODULE_INDEX = /(?:^|\/)@(?:cosmic|constellation)\/[^/]+\/index\.d\.ts$/;

/** Reads one module's `index.d.ts`, or those of all the modules in a zip. */
export async function listDeclarations(path: string): Promise<TypeListing> {
  const contents: Buffer[] = [];
  if (/\.zip$/i.test(path)) {
    const modules = await listZip(await readBytes(path, MAX_ZIP_BYTES), path, MODULE_INDEX);
    for (const module of modules) contents.push(await module.read());
  } else {
    contents.push(await readBytes(path, MAX_FILE_BYTES));
  }
  // Kingdee's tool writes some modules in UTF-8 and the rest in GBK.
  const declarations = contents.flatMap((bytes) => parseDeclarations(decodeText(bytes, "gb18030")?.text ?? ""));
  return { types: declarations.map(({ id }) => id), extensions: [], declarations };
}
