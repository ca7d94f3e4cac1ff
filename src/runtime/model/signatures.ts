// Gemini signs its tool calls, and from version 3 refuses a call that comes back unsigned.
import type { Api, AssistantMessage, Message, Model } from "@earendil-works/pi-ai";
import { parseJson } from "../../core/records.ts";
import { normaliseName } from "./makers.ts";
import type { ChatMessage, GeminiContent } from "./payloads.ts";

interface ChatChunk {
  choices?: { delta?: { tool_calls?: { id?: string; extra_content?: unknown }[] } }[];
}

/** Google's documented stand-in for a call that another model made. */
const UNSIGNED = "skip_thought_signature_validator";

const demandsSignatures = ({ id }: Model<Api>): boolean => /^gemini-(?![12]-)/.test(normaliseName(id));

/** In the chat completions format the signature is a call's `extra_content`, which pi-ai does not keep. */
export function createSignatureCollector() {
  const signatures = new Map<string, string>();
  let callId = "";
  return {
    read(chunk: unknown): void {
      for (const call of (chunk as ChatChunk | null)?.choices?.[0]?.delta?.tool_calls ?? []) {
        callId = call.id || callId;
        if (call.extra_content) signatures.set(callId, JSON.stringify(call.extra_content));
      }
    },
    attachTo({ content }: AssistantMessage): void {
      for (const part of content) {
        if (part.type === "toolCall" && signatures.has(part.id)) part.thoughtSignature = signatures.get(part.id);
      }
    },
  };
}

/** `history` is what `chat` was made from. Some gateways repeat ids, so turns are paired by their order. */
export function signChatCalls(chat: ChatMessage[], model: Model<Api>, history: Message[]): void {
  if (model.provider !== "custom") return;
  const mustSign = demandsSignatures(model);
  if (!mustSign && !history.some(hasSignedCall)) return;

  const turns = history.filter(
    (message): message is AssistantMessage =>
      message.role === "assistant" && message.content.some((part) => part.type === "toolCall"),
  );
  for (const [turnIndex, message] of chat.filter(({ tool_calls }) => tool_calls).entries()) {
    const turn = turns[turnIndex];
    const isOwn = turn?.model === model.id && turn.api === model.api;
    const originals = isOwn ? turn.content.filter((part) => part.type === "toolCall") : [];
    for (const [index, call] of (message.tool_calls ?? []).entries()) {
      const signature = originals[index]?.thoughtSignature;
      // OpenRouter carries the signature in `reasoning_details` instead.
      const needsStandIn = mustSign && index === 0 && !message.reasoning_details;
      if (signature) call.extra_content = parseJson(signature);
      else if (needsStandIn) call.extra_content = { google: { thought_signature: UNSIGNED } };
    }
  }
}

const hasSignedCall = (message: Message): boolean =>
  message.role === "assistant" && message.content.some((part) => part.type === "toolCall" && part.thoughtSignature);

/** Of several calls in one turn, only the first is signed. */
export function signGeminiCalls(contents: GeminiContent[], model: Model<Api>): void {
  if (!demandsSignatures(model)) return;
  for (const { parts } of contents) {
    const firstCall = parts.find((part) => part.functionCall);
    if (firstCall) firstCall.thoughtSignature ??= UNSIGNED;
  }
}
