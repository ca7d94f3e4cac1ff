import type { ContentBlock } from "@modelcontextprotocol/client";
import type { Image } from "../core/tool.ts";

const IMAGE_TYPE = /^image\/(?:png|jpeg|gif|webp)$/;
/** In characters of Base64. Providers refuse larger images. */
const MAX_IMAGE_LENGTH = 5_000_000;
const MAX_IMAGES = 8;

/** A server's content as text and images. What a model cannot take is named, so that it does not go missing unseen. */
export function convertContent(blocks: readonly ContentBlock[]): { text: string; images: Image[] } {
  const images: Image[] = [];
  const texts = blocks.flatMap((block) => {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return `[${block.name}](${block.uri})`;
    if (block.type === "resource") {
      const { resource } = block;
      const body = "text" in resource ? resource.text : `[${resource.mimeType ?? "binary data"} left out]`;
      return `<resource uri=${JSON.stringify(resource.uri)}>\n${body}\n</resource>`;
    }
    const { data, mimeType } = block;
    const isUsable = IMAGE_TYPE.test(mimeType) && data.length <= MAX_IMAGE_LENGTH;
    if (!isUsable || images.length === MAX_IMAGES) return `[${mimeType} left out]`;
    images.push({ data, mimeType });
    return [];
  });
  return { text: texts.join("\n"), images };
}
