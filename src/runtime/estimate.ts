// How many tokens something takes, estimated from its bytes.
import type { Message } from "@earendil-works/pi-ai";
import type { Tool } from "../core/tool.ts";

export type ToolDeclaration = Pick<Tool, "name" | "description" | "parameters">;

/** The share of the room at which the history is compacted. */
export const COMPACT_AT = 0.8;

// A Chinese character is three bytes and at most about one token; code and English have more bytes to a token.
export const BYTES_PER_TOKEN = 3;
const IMAGE_TOKENS = 1600;
const MESSAGE_TOKENS = 4;

export const estimateText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

export const estimateTools = (tools: readonly ToolDeclaration[]): number =>
  estimateText(JSON.stringify(tools.map(({ name, description, parameters }) => ({ name, description, parameters }))));

/** A message never changes, so it is measured once. */
const estimates = new WeakMap<Message, number>();

export function estimateMessages(messages: readonly Message[]): number {
  let sum = 0;
  for (const message of messages) {
    let tokens = estimates.get(message);
    if (tokens === undefined) {
      tokens = estimateMessage(message);
      estimates.set(message, tokens);
    }
    sum += tokens;
  }
  return sum;
}

export const listParts = ({ content }: Message) =>
  typeof content === "string" ? [{ type: "text" as const, text: content }] : content;

function estimateMessage(message: Message): number {
  return listParts(message).reduce((sum, part) => {
    if (part.type === "image") return sum + IMAGE_TOKENS;
    return sum + estimateText(part.type === "text" ? part.text : JSON.stringify(part));
  }, MESSAGE_TOKENS);
}

/** The longest start of a text that takes at most so many bytes of UTF-8. It ends on a whole character. */
export function takeBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}
