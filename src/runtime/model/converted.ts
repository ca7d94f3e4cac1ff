// A request repeats the history of the one before, and pi-ai would convert all of it again at every step.
// For chat completions, pi-ai is given only the end of the history, and the rest is taken from the last request.
import type { Api, Message, Model } from "@earendil-works/pi-ai";
import type { ChatMessage } from "./payloads.ts";

/**
 * The start of a history, and what was sent for it. It ends just before a reply with tool calls: from there on,
 * pi-ai and shape.ts treat messages the same way whatever came before them.
 */
interface ConvertedStart {
  model: Model<Api>;
  history: Message[];
  chat: ChatMessage[];
}

interface Conversion {
  /** What pi-ai still has to convert: the system message, and the end of the history. */
  remaining: Message[];
  /** Puts the start of the history back into the finished body that was made of `remaining`. */
  complete(payload: Record<string, unknown>): Record<string, unknown>;
}

/** Keyed by a history's first message, so that an entry goes when its conversation does. */
const convertedStarts = new WeakMap<Message, ConvertedStart>();

/** `messages` are one system message, and then the history. */
export function skipConvertedMessages(model: Model<Api>, messages: Message[]): Conversion {
  const [system, ...history] = messages;
  const [first] = history;
  if (model.api !== "openai-completions" || !system || !first) {
    return { remaining: messages, complete: (payload) => payload };
  }

  const known = convertedStarts.get(first);
  const skipped = known?.model === model && matchesHistory(known, history) ? known : { history: [], chat: [] };
  return {
    remaining: [system, ...history.slice(skipped.history.length)],
    complete(payload) {
      const converted = payload.messages as ChatMessage[];
      const chat = [...skipped.chat, ...converted.filter((message) => !isInstruction(message))];
      const lastCall = history.findLastIndex(callsTools);
      if (lastCall >= 0) {
        const lastChatCall = chat.findLastIndex(({ tool_calls }) => tool_calls);
        convertedStarts.set(first, { model, history: history.slice(0, lastCall), chat: chat.slice(0, lastChatCall) });
      }
      return { ...payload, messages: [...converted.filter(isInstruction), ...chat] };
    },
  };
}

/** False after a compaction or a rewind has changed that part. A message itself never changes. */
const matchesHistory = (start: ConvertedStart, history: Message[]): boolean =>
  start.history.every((message, index) => message === history[index]) && callsTools(history[start.history.length]);

const callsTools = (message: Message | undefined): boolean =>
  message?.role === "assistant" && message.content.some(({ type }) => type === "toolCall");

const isInstruction = ({ role }: ChatMessage): boolean => role === "system" || role === "developer";
