import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { InputLine } from "../app/dispatch.ts";
import { Failure } from "../core/failure.ts";
import { isInside, toProjectPath } from "../core/paths.ts";
import type { Image } from "../core/tool.ts";
import type { Attachment } from "../runtime/attach.ts";
import { m } from "./messages.ts";

/** An editor's prompt as a line, with its pictures and attachments. */
export function toInputLine(blocks: readonly ContentBlock[], dir: string): InputLine {
  const parts = blocks.map((block) => (block.type === "text" ? block.text : readBlock(block, dir)));
  const images = parts.filter((part) => typeof part !== "string" && "data" in part);
  const attachments = parts.filter((part) => typeof part !== "string" && "name" in part);
  // The space keeps a lone absolute path from being read as a command.
  const text = joinText(parts) || attachments.map(({ name }) => ` ${name}`).join("");
  return { text, images, attachments };
}

/**
 * An attachment that the user placed in the text leaves its name there, as in `/kd spec.docx`. Editors also add the
 * open file unasked, before the text or straight after its last word, and that must not become a command's argument.
 */
function joinText(parts: readonly (string | Image | Attachment)[]): string {
  const lastText = parts.findLastIndex((part) => typeof part === "string" && part.trim() !== "");
  let text = "";
  for (const [index, part] of parts.entries()) {
    const endsInSpace = /\s$/.test(text);
    if (typeof part === "string") {
      const wouldRunOn = typeof parts[index - 1] === "string" && text !== "" && !endsInSpace;
      if (text || part.trim()) text += wouldRunOn ? `\n${part}` : part;
      continue;
    }

    const isPlacedInText = text !== "" && (index < lastText || endsInSpace);
    if (!("name" in part) || !isPlacedInText) continue;
    // The shell would take a file's name for code.
    if (text.startsWith("!")) throw new Failure("invalid_call", m.attachmentInCommand);
    text += endsInSpace ? part.name : ` ${part.name}`;
  }
  return text;
}

function readBlock(block: Exclude<ContentBlock, { type: "text" }>, dir: string): Image | Attachment {
  if (block.type === "image") return { data: block.data, mimeType: block.mimeType };
  if (block.type === "resource_link") return toAttachment(block.uri, dir);
  if (block.type === "audio") throw new Failure("invalid_call", m.unreadableAttachment(block.mimeType));

  const { resource } = block;
  const place = toAttachment(resource.uri, dir);
  if ("text" in resource) return { ...place, text: resource.text };
  if (resource.mimeType?.startsWith("image/")) return { data: resource.blob, mimeType: resource.mimeType };
  if (place.path) return place;
  throw new Failure("invalid_call", m.unreadableAttachment(resource.uri));
}

/** A selection's address ends in its lines, as in `file:///shop/Order.java#L10:20`, and its name keeps them. */
function toAttachment(uri: string, dir: string): Attachment {
  try {
    const absolute = fileURLToPath(uri);
    const path = isInside(dir, absolute) ? toProjectPath(dir, absolute) : absolute;
    return { name: path + new URL(uri).hash, path };
  } catch {
    // It is no file of this machine.
    return { name: uri };
  }
}
