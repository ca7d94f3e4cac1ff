import { extname } from "node:path";
import { localize } from "../../core/language.ts";
import { decodeText, readBytes } from "../../core/text.ts";
import { m } from "../messages.ts";

export const DOCUMENT_NAME = /\.(?:doc[xm]|xls[xm]|pdf)$/i;

/** Binary formats of Office and WPS. Exports often give these names to HTML or text, which is read as it is. */
const OLD_DOCUMENT_NAME = /\.(?:doc|xls|wps|et|pptx?)$/i;

export async function isDocument(real: string): Promise<boolean> {
  return DOCUMENT_NAME.test(real) || (OLD_DOCUMENT_NAME.test(real) && !decodeText(await readBytes(real)));
}

/** A document as plain text. `path` is its name in messages. */
export async function readDocumentText(real: string, path: string): Promise<string> {
  const { extractText } = await import("../../workspace/documents/extract.ts");
  const { text, pictures } = await extractText(await readBytes(real), extname(real).toLowerCase(), path);
  const parts = [pictures > 0 && m.picturesLeftOut(pictures), text.trim() || m.noTextInDocument];
  return parts.flatMap((part) => (part ? localize(part, "en") : [])).join("\n");
}
