// Text that a broken stream has shown cannot be taken back, so the next attempt is asked to go on from it.
import type { AssistantMessage, Message } from "@earendil-works/pi-ai";
import { quoteAsKcode } from "../log/history.ts";

const GO_ON =
  "A connection fault cut your reply off there. Go on from exactly that point, even in mid-word, and repeat none of it. No tool call in that reply was run.";

export const askToResume = (messages: Message[], broken: AssistantMessage, shown: string): Message[] => [
  ...messages,
  { ...broken, content: [{ type: "text", text: shown }], stopReason: "stop" },
  { role: "user", content: quoteAsKcode(GO_ON), timestamp: 0 },
];

/** A model may begin again all the same. This drops the start of the new text where it repeats all of `shown`. */
export function createRepeatFilter(shown: string) {
  let held = "";
  let isDecided = !shown;
  return {
    push(piece: string): string {
      if (isDecided) return piece;
      // Only the new piece is compared, since all that is held has matched already.
      const goesOnRepeating = shown.startsWith(piece, held.length);
      held += piece;
      if (goesOnRepeating && held.length < shown.length) return "";
      isDecided = true;
      return held.startsWith(shown) ? held.slice(shown.length) : held;
    },
    finish: (): string => (isDecided ? "" : held),
  };
}

/** The last attempt's message, with the text of all the attempts. */
export function replaceReplyText(message: AssistantMessage, text: string): AssistantMessage {
  const thinking = message.content.filter((part) => part.type === "thinking");
  const calls = message.content.filter((part) => part.type === "toolCall");
  return { ...message, content: [...thinking, { type: "text", text }, ...calls] };
}
