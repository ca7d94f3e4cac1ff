import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { getNativeClipboard } from "@earendil-works/pi-tui/dist/native-platform.js";
import { Failure } from "../../core/failure.ts";
import type { Image } from "../../core/tool.ts";
import { IMAGE_NAME } from "../../tools/files/image.ts";
import { m } from "../messages.ts";

/** The `@` mention for pasted text that is the path of an image, as terminals write it when a file is dragged in. */
export function mentionDraggedImage(pasted: string): string | undefined {
  const text = pasted.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (!/^[^\n"]{1,1000}$/.test(text) || !IMAGE_NAME.test(text)) return undefined;
  // fileURLToPath throws on a malformed address; this decoding leaves it as it is.
  const fromUrl = percentDecoded(text.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, ""));
  const spellings = [text, text.replace(/\\(.)/g, "$1"), fromUrl];
  const path = spellings.find((spelling) => isAbsolute(spelling) && existsSync(spelling));
  return path && `@"${path}"`;
}

/** The clipboard's image, or else its text. */
export async function readClipboard(): Promise<Image | string> {
  const clipboard = getNativeClipboard();
  const bytes = await clipboard?.getImage();
  if (bytes === undefined) throw new Failure("invalid_input", m.noClipboard);
  if (bytes) return (await import("./screenshot.ts")).convertScreenshot(Buffer.from(bytes));
  const text = await clipboard?.getText();
  if (!text) throw new Failure("invalid_input", m.emptyClipboard);
  return text;
}
