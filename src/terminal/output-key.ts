import type { Conversation } from "../app/conversation.ts";
import type { Event } from "../core/events.ts";

/** Gives the line that Ctrl+O sends. Each further press goes back one command, until anything else happens. */
export function createOutputKey(conversation: Conversation): () => string {
  let presses = 0;
  conversation.subscribe((event) => {
    if (!isCausedByKeyPress(event)) presses = 0;
  });

  return () => {
    presses++;
    return presses === 1 ? "/output" : `/output ${presses}`;
  };
}

function isCausedByKeyPress(event: Event): boolean {
  if (event.type === "command") return event.name === "output";
  return event.type === "started" || (event.type === "ended" && event.status === "ok");
}
