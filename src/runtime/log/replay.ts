import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { PastEvent } from "../../core/events.ts";
import { type Language, localize } from "../../core/language.ts";
import { m } from "../messages.ts";
import { extractAnswer } from "../model/reasoning.ts";
import type { LogEntry, ResultEntry } from "./entries.ts";
import { listCalls } from "./history.ts";

/** What a view would have shown of these entries. `withDetails` adds each call's arguments and output. */
export function toPastEvents(entries: readonly LogEntry[], language: Language, withDetails = false): PastEvent[] {
  const events: PastEvent[] = [];
  /** Where the last reply's calls start in `events`, and how many they are. */
  let firstCallIndex = 0;
  let callCount = 0;
  let isWorking = false;

  function addReply(message: AssistantMessage, position: number): void {
    const text = extractAnswer(message);
    if (text.trim()) events.push({ type: "text", text });
    const calls = listCalls(message);
    firstCallIndex = events.length;
    callCount = calls.length;
    for (const [index, call] of calls.entries()) {
      const event: PastEvent = {
        type: "tool",
        id: `past-${position}-${index}`,
        name: call.name,
        // Until its result turns up, nothing is known of the call.
        effect: "execute",
        state: "cancelled",
        reason: "write_result_unknown",
      };
      events.push(withDetails ? { ...event, args: call.arguments } : event);
    }
  }

  function addResult({ call, state, reason, text, shown }: ResultEntry): void {
    const event = call < callCount ? events[firstCallIndex + call] : undefined;
    if (event?.type !== "tool") return;
    const { effect = "read", subject, summary, diff } = shown ?? {};
    Object.assign(event, { effect, state, reason, subject, message: summary, diff });
    if (withDetails) event.output = text;
  }

  function addInterruption(): void {
    if (isWorking) events.push({ type: "notice", level: "warning", message: localize(m.leftUnfinished, language) });
    isWorking = false;
  }

  for (const [position, entry] of entries.entries()) {
    if (entry.type === "input") addInterruption();
    if (entry.type === "input" || entry.type === "steer") events.push({ type: "prompt", text: entry.text });
    if (entry.type === "reply") addReply(entry.message, position);
    if (entry.type === "result") addResult(entry);
    if (entry.type === "summary") {
      events.push({ type: "summary", state: "committed", message: localize(m.summaryCommitted, language) });
    }
    if (entry.type === "prompt" || entry.type === "reply") isWorking = true;
    if (entry.type === "ended") isWorking = entry.status !== "ok";
  }
  addInterruption();
  return events;
}
