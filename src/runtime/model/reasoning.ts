// A server with no reasoning parser sends the reasoning as the start of the answer. Some models write both tags
// round it. For others the chat template has written <think> already, so only </think> shows where it ends.
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ModelEndpoint } from "./endpoint.ts";
import { normaliseName } from "./makers.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Models whose chat template writes <think> itself, such as qwen3-5-27b, qwq-32b and kimi-k2-thinking. */
const TEMPLATE_OPENS_REASONING = /^(?:qwen3-[5-9](?:-|$)|qwq|deepseek-r1)|thinking/;

/** Whether each server's last reply began with untagged reasoning. It is a fact about the server, so all share it. */
const sendsUntaggedReasoning = new Map<string, boolean>();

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
  return isOnlyMentioned(text.slice(0, close)) ? 0 : close + CLOSE.length;
}

/** An answer may speak of </think>: after its partner, in quotes, or in a block of code. */
function isOnlyMentioned(textBefore: string): boolean {
  const isQuoted = /[`"'“]$/.test(textBefore);
  const isInCodeBlock = textBefore.split("```").length % 2 === 0;
  return textBefore.includes(OPEN) || isQuoted || isInCodeBlock;
}

/**
 * Gives the public part of a reply as it streams. Untagged reasoning looks like an answer until it ends, so where a
 * server may send it, the text is held back until </think> or the end of the reply. Where nothing gave cause to
 * expect it, `onUnexpected` is called at </think>: all text that was given out before was reasoning.
 */
export function createReasoningFilter({ model, server }: ModelEndpoint, onUnexpected: () => void) {
  const serverKey = `${model.baseUrl} ${model.id}`;
  const isKnownToSendIt = server === "vllm" || TEMPLATE_OPENS_REASONING.test(normaliseName(model.id));
  let text = "";
  /** The end of `text` that has not been given out. */
  let held = "";
  /** Enough of the end of `text` to hold a tag that came in two pieces. */
  let recent = "";
  let hasSeenClose = false;
  let opensWithTag: boolean | undefined;

  function releaseAtClose(partial: AssistantMessage, wasExpected: boolean): string {
    const answerStart = findAnswerStart(text, lacksParser(partial)) ?? 0;
    if (answerStart === 0) return held;
    if (!text.trimStart().startsWith(OPEN)) {
      sendsUntaggedReasoning.set(serverKey, true);
      const hasGivenOutText = held.length < text.length;
      if (hasGivenOutText || !wasExpected) onUnexpected();
    }
    return text.slice(answerStart);
  }

  /** Keeps back only an end that may be the start of the closing tag, such as "</th". */
  function releaseUpToTag(): string {
    const tagStart = held.lastIndexOf("<");
    const mayBeTag = tagStart >= 0 && CLOSE.startsWith(held.slice(tagStart));
    const released = mayBeTag ? held.slice(0, tagStart) : held;
    held = held.slice(released.length);
    return released;
  }

  return {
    push(piece: string, partial: AssistantMessage, mayLackParser: boolean): string {
      if (hasSeenClose) return piece;
      recent = recent.slice(-CLOSE.length) + piece;
      text += piece;
      held += piece;

      const isExpected = sendsUntaggedReasoning.get(serverKey) ?? (isKnownToSendIt || mayLackParser);
      hasSeenClose = recent.includes(CLOSE);
      if (hasSeenClose) return releaseAtClose(partial, isExpected);

      const mayBecomeOpeningTag = opensWithTag === undefined && OPEN.startsWith(text.trimStart());
      if (mayBecomeOpeningTag) return "";
      opensWithTag ??= text.trimStart().startsWith(OPEN);
      if (opensWithTag || (isExpected && lacksParser(partial))) return "";
      return releaseUpToTag();
    },

    /** What is still held of a reply that has ended. */
    finish(message: AssistantMessage): string {
      const isTagged = text.trimStart().startsWith(OPEN);
      const wasCut = message.stopReason === "length";
      const wasCutWhileReasoning = wasCut && sendsUntaggedReasoning.get(serverKey);
      if (text && !wasCut) {
        sendsUntaggedReasoning.set(serverKey, !isTagged && findAnswerStart(text, lacksParser(message)) !== 0);
      }
      return hasSeenClose || isTagged || wasCutWhileReasoning ? "" : held;
    },
  };
}
