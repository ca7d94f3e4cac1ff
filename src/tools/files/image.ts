import { Failure } from "../../core/failure.ts";
import type { ToolResult } from "../../core/tool.ts";
import { m } from "../messages.ts";

export const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp)$/i;

/** As base64 this is 5 MB, the most that every provider takes. */
export const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;

const SIGNATURES = { png: /^89504e470d0a1a0a/, jpeg: /^ffd8ff/, gif: /^47494638/, webp: /^52494646.{8}57454250/ };

/** The type comes from the bytes: providers refuse a JPEG that is sent as a PNG. */
export function toImageResult(path: string, bytes: Buffer): ToolResult {
  const start = bytes.toString("hex", 0, 12);
  const [type] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!type) throw new Failure("invalid_input", m.notAnImage(path));
  const text = m.image(type, Math.ceil(bytes.length / 1024));
  return { text, summary: text, images: [{ data: bytes.toString("base64"), mimeType: `image/${type}` }] };
}
