// Most servers refuse a request that is too long. Ollama drops its oldest messages and answers as if it had read them.
import type { Message } from "@earendil-works/pi-ai";
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { estimateMessages, estimateText } from "../estimate.ts";
import { fitToServer, type ModelEndpoint } from "./endpoint.ts";
import { inspectOllama, loadOllamaModel } from "./local.ts";
import { m } from "./messages.ts";

export type Warn = (message: Phrase) => void;

/** Below this, the tools and a few files fill the window. */
export const SMALL_WINDOW = 16_384;
/** kcode's instructions and tools are never dropped and take more than this, so a lower count is no real count. */
const LEAST_REAL_COUNT = 500;

/**
 * Throws where Ollama cannot hold the whole request. It is asked each time, because it chooses the window when it
 * loads the model. The endpoint takes that window, so that later steps are compacted in time.
 */
export async function checkOllamaWindow(endpoint: ModelEndpoint, messages: Message[], signal: AbortSignal, warn: Warn) {
  let server = await inspectOllama(endpoint);
  if (server && !server.window) {
    await loadOllamaModel(endpoint, AbortSignal.any([signal, AbortSignal.timeout(endpoint.stallMs)]));
    server = await inspectOllama(endpoint);
  }
  if (signal.aborted) return;
  const window = server?.window;
  if (!window) {
    if (!endpoint.limits.contextWindow) warn(m.ollamaUnknown);
    return;
  }

  fitToServer(endpoint, window);
  if (estimateHigh(collectText(messages)) > window) {
    throw new Failure("context_window_exceeded", m.ollamaOverflow(window));
  }
  if (window < SMALL_WINDOW) warn(m.ollamaSmall(window));
}

/**
 * Compares the server's count of the prompt with the fewest tokens that it can have had. Some gateways leave cached
 * tokens out of their count, so only Ollama's is taken as proof.
 */
export function checkPromptCount(endpoint: ModelEndpoint, messages: Message[], counted: number, warn: Warn): void {
  if (endpoint.model.provider !== "custom" || counted < LEAST_REAL_COUNT) return;
  // Counting words at every step is slow, and a count of half the usual estimate is above the number of words anyway.
  if (counted >= estimateMessages(messages) / 2) return;
  if (counted >= estimateLow(collectText(messages))) return;
  if (endpoint.server === "ollama") throw new Failure("context_window_exceeded", m.promptShortened(counted));
  warn(m.promptShortened(counted));
}

/** The text that a model is sure to be shown. A chat template may leave out earlier reasoning. */
function collectText(messages: Message[]): string {
  const pieces = messages.flatMap((message) => {
    const tools = message.role === "system" ? JSON.stringify(message.toolsAdded ?? []) : "";
    if (typeof message.content === "string") return [message.content, tools];
    return message.content.map((part) => {
      if (part.type === "toolCall") return JSON.stringify(part.arguments);
      return part.type === "text" ? (part.text.split("</think>").at(-1) ?? "") : "";
    });
  });
  return pieces.join("\n");
}

/** Many tokenizers spend a whole token on each digit, three times what the usual estimate allows. */
function estimateHigh(text: string): number {
  const withoutDigits = text.replace(/\d+/g, "");
  return estimateText(withoutDigits) + text.length - withoutDigits.length;
}

/** A token holds at most one word, or on average far fewer than four Chinese characters. */
const estimateLow = (text: string): number => text.match(/[\w'.-]+|[\u4e00-\u9fff]{4}/g)?.length ?? 0;
