import { encode } from "fast-png";
import { Failure } from "../../core/failure.ts";
import type { Image } from "../../core/tool.ts";
import { MAX_IMAGE_BYTES, toImageResult } from "../../tools/files/image.ts";
import { m } from "../messages.ts";

/** The clipboard's image as models take it. Many Windows programs copy only a bitmap, which none takes. */
export function convertScreenshot(copied: Buffer): Image {
  const bytes = copied.toString("latin1", 0, 2) === "BM" ? convertBitmapToPng(copied) : copied;
  if (bytes.length > MAX_IMAGE_BYTES) throw new Failure("invalid_input", m.imageTooLarge(MAX_IMAGE_BYTES / 2 ** 20));
  const [image] = toImageResult("clipboard", bytes).images ?? [];
  if (!image) throw new Failure("invalid_input", m.unusableImage);
  return image;
}

/** Only what a screen gives: 24 or 32 bits, uncompressed, blue first. Alpha is dropped, since it is often left 0. */
function convertBitmapToPng(bitmap: Buffer): Buffer {
  if (bitmap.length < 54) throw new Failure("invalid_input", m.unusableImage);
  const [start, width, rows] = [bitmap.readUInt32LE(10), bitmap.readUInt32LE(18), bitmap.readInt32LE(22)];
  const [step, height] = [bitmap.readUInt16LE(28) / 8, Math.abs(rows)];
  const stride = Math.ceil((width * step) / 4) * 4;
  const plain = [3, 4].includes(step) && [0, 3].includes(bitmap.readUInt32LE(30));
  if (!plain || !width || !height || start + stride * height > bitmap.length) {
    throw new Failure("invalid_input", m.unusableImage);
  }
  const data = Buffer.alloc(width * height * 3);
  for (let y = 0; y < height; y++) {
    const row = start + stride * (rows > 0 ? height - 1 - y : y);
    for (let x = 0; x < width; x++) data.writeUIntBE(bitmap.readUIntLE(row + x * step, 3), (y * width + x) * 3, 3);
  }
  return Buffer.from(encode({ width, height, data, channels: 3 }));
}
