// A server with no reasoning parser sends the reasoning as the start of the answer. Some models write both tags
// round it. For others the chat template has written <think> already, so only </think> shows where it ends.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ModelEndpoint } from "./endpoint.ts";
import { normaliseName } from "./makers.ts";

const OPEN = "<think>";
const CLOSE = "</think>";
const TEMPLATE_OPENS_REASONING = /^(?:qwen3-[5-9](?:-|$)|qwq|deepseek-r1)|thinking/;

/** Whether each server's last reply began with untagged reasoning. It is a fact about the server, so all share it. */
const opensUntagged = new Map<string, boolean>();

/** The answer without the reasoning at its start. */
export function extractAnswer(message: AssistantMessage): string {
  const text = joinText(message);
  return text.slice(findAnswerStart(text, lacksParser(message)) ?? text.length);
}

const joinText = ({ content }: AssistantMessage): string =>
  content.map((part) => (part.type === "text" ? part.text : "")).join("");

const lacksParser = ({ provider, content }: AssistantMessage): boolean =>
  provider === "custom" && !content.some((part) => part.type === "thinking");

/** Undefined while the text is still inside <think>. */
function findAnswerStart(text: string, allowLoneTag: boolean): number | undefined {
  const close = text.indexOf(CLOSE);
  if (text.trimStart().startsWith(OPEN)) return close < 0 ? undefined : close + CLOSE.length;
  if (close < 0 || !allowLoneTag) return 0;
  // An answer may also speak of the tag: beside its partner, in quotes, or in a block of code.
  const before = text.slice(0, close);
  const isMention = before.includes(OPEN) || /[`"'“]$/.test(before) || before.split("```").length % 2 === 0;
  return isMention ? 0 : close + CLOSE.length;
}

/**
 * Gives the public part of a reply as it streams. Untagged reasoning looks like an answer until it ends, so where a
 * server may send it, the text is held back until </think> or the end of the reply. `onMistake` is called where
 * text that was given out turns out to be reasoning.
 */
export function createReasoningFilter({ model, server }: ModelEndpoint, onMistake: () => void) {
  const serverKey = `${model.baseUrl} ${model.id}`;
  const isSuspect = server === "vllm" || TEMPLATE_OPENS_REASONING.test(normaliseName(model.id));
  let text = "";
  let held = "";
  let recent = "";
  let isDecided = false;
  let opensWithTag: boolean | undefined;

  function release(length: number): string {
    const released = held.slice(0, length);
    held = held.slice(length);
    return released;
  }

  return {
    push(piece: string, partial: AssistantMessage, mayLackParser: boolean): string {
      if (isDecided) return piece;
      recent = recent.slice(-CLOSE.length) + piece;
      text += piece;
      held += piece;
      if (recent.includes(CLOSE)) {
        isDecided = true;
        const start = findAnswerStart(text, lacksParser(partial)) ?? 0;
        if (start > 0 && held.length < text.length) onMistake();
        return text.slice(Math.max(start, text.length - held.length));
      }
      if (opensWithTag === undefined && OPEN.startsWith(text.trimStart())) return "";
      opensWithTag ??= text.trimStart().startsWith(OPEN);
      const holdsBack = opensUntagged.get(serverKey) ?? (isSuspect || mayLackParser);
      if (opensWithTag || (holdsBack && lacksParser(partial))) return "";
      const tagStart = held.lastIndexOf("<");
      return release(tagStart >= 0 && CLOSE.startsWith(held.slice(tagStart)) ? tagStart : held.length);
    },
    /** What is still held of a reply that has ended. */
    finish(message: AssistantMessage): string {
      const isTagged = text.trimStart().startsWith(OPEN);
      const wasCut = message.stopReason === "length";
      const wasCutWhileReasoning = wasCut && opensUntagged.get(serverKey);
      if (text && !wasCut) opensUntagged.set(serverKey, !isTagged && findAnswerStart(text, lacksParser(message)) !== 0);
      return isDecided || isTagged || wasCutWhileReasoning ? "" : held;
    },
  };
}
