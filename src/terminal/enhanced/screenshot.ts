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

const BITMAP_HEADER_BYTES = 54;
/** The two values of a bitmap's compression field that mean none. */
const UNCOMPRESSED = [0, 3];

/** Takes only what a screen gives: 24 or 32 bits, uncompressed. Alpha is dropped, since it is often left 0. */
function convertBitmapToPng(bitmap: Buffer): Buffer {
  if (bitmap.length < BITMAP_HEADER_BYTES) throw new Failure("invalid_input", m.unusableImage);

  const pixelsStart = bitmap.readUInt32LE(10);
  const width = bitmap.readUInt32LE(18);
  const height = Math.abs(bitmap.readInt32LE(22));
  const isBottomUp = bitmap.readInt32LE(22) > 0;
  const pixelBytes = bitmap.readUInt16LE(28) / 8;
  const rowBytes = Math.ceil((width * pixelBytes) / 4) * 4;

  const isSupported = [3, 4].includes(pixelBytes) && UNCOMPRESSED.includes(bitmap.readUInt32LE(30));
  const isWhole = width > 0 && height > 0 && pixelsStart + rowBytes * height <= bitmap.length;
  if (!isSupported || !isWhole) throw new Failure("invalid_input", m.unusableImage);

  const data = Buffer.alloc(width * height * 3);
  for (let y = 0; y < height; y++) {
    const rowStart = pixelsStart + rowBytes * (isBottomUp ? height - 1 - y : y);
    for (let x = 0; x < width; x++) {
      // A bitmap has blue first and a PNG red, so the three bytes are written in reverse.
      data.writeUIntBE(bitmap.readUIntLE(rowStart + x * pixelBytes, 3), (y * width + x) * 3, 3);
    }
  }
  return Buffer.from(encode({ width, height, data, channels: 3 }));
}
