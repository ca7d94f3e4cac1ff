// Decides when a summary replaces the history, and what stays beside it word for word.
import { COMPACT_AT, estimateMessages, estimateText } from "./estimate.ts";
import type { LogEntry } from "./log/entries.ts";
import { type History, type HistoryMessage, isReply, SUMMARY_KEY } from "./log/history.ts";
import { type SummaryPorts, summariseMessages } from "./summary.ts";

type SummaryEntry = Extract<LogEntry, { type: "summary" }>;

/** The most of the room that lasting results, such as loaded skills, may take after a summary. */
const LASTING_SHARE = 0.25;

/** A summary for a history that is close to `room` tokens, else undefined. */
export async function compactIfFull(history: History, room: number, ports: SummaryPorts) {
  const size = estimateMessages(history.messages);
  if (size <= room * COMPACT_AT) return undefined;
  const kept = selectKept(history, room);
  const keptSize = estimateMessages(kept);
  if (keptSize > room) return undefined;

  // While the history still fits, a summary that frees under a tenth of the room is not worth its request.
  if (size <= room && size - keptSize < room / 10) return undefined;
  return compact(history, kept, room, ports);
}

export interface SummaryRequest {
  /** What the user wants the summary to keep. */
  hint: string;
  /** The summary must stand alone, so it covers unfinished work too. */
  whole?: boolean;
}

/** A summary that the user asked for. It covers all that is committed, however short. */
export function compactNow(
  history: History,
  ports: SummaryPorts,
  { hint, whole }: SummaryRequest,
): Promise<SummaryEntry> {
  const room = ports.endpoint.window - ports.endpoint.reserve;
  const kept = history.hasUnfinishedWork && !whole ? selectKept(history, room) : [];
  return compact(history, kept, room, ports, hint);
}

async function compact(history: History, kept: HistoryMessage[], room: number, ports: SummaryPorts, hint?: string) {
  const { messages } = history;
  // The summary also reads the prompts that stay, since the steps after them make no sense without.
  const earlier = messages.slice(0, messages.findLastIndex((message) => !kept.includes(message)) + 1);
  const summary = await summariseMessages(earlier.length ? earlier : messages, ports, hint);
  const lastingRoom = Math.min(
    room * LASTING_SHARE,
    room * COMPACT_AT - estimateMessages(kept) - estimateText(summary),
  );
  const text = [summary, ...describeLasting(history, lastingRoom)].join("\n\n");
  return { type: "summary", text, kept: [...new Set(kept.map(({ entry }) => entry))] } satisfies SummaryEntry;
}

/**
 * The messages that stay word for word beside the summary. The first of these that fits is taken:
 * 1. All the user's prompts since the last success, and what the model has not seen yet.
 * 2. Only the last prompt, and what the model has not seen yet.
 * 3. The last prompt, and the last reply with its results.
 * 4. The last prompt alone.
 */
function selectKept({ messages, unfinished }: History, room: number): HistoryMessage[] {
  const lastReply = messages.findLastIndex(isReply);
  const hasResults = messages[lastReply + 1]?.role === "toolResult";
  const unseen = messages.slice(hasResults ? lastReply : lastReply + 1).filter(({ note }) => note !== SUMMARY_KEY);
  const lastStep = unseen.filter(({ role }) => role !== "user");
  const prompts = unfinished.filter(({ fromUser }) => fromUser);
  const lastPrompt = prompts.slice(-1);
  const fits = (kept: Set<HistoryMessage>, share: number) => estimateMessages([...kept]) < room * share;

  for (const kept of [new Set([...prompts, ...unseen]), new Set([...lastPrompt, ...unseen])]) {
    if (fits(kept, COMPACT_AT)) return [...kept];
  }
  const least = new Set([...lastPrompt, ...lastStep]);
  return fits(least, 1) ? [...least] : lastPrompt;
}

/** Each lasting result in full while there is room, and otherwise the call that gets it again. */
function describeLasting({ lasting }: History, room: number): string[] {
  let left = room;
  return lasting.map(({ call, text }) => {
    if (estimateText(text) > left) return `The result of this call still holds. Repeat the call to see it: ${call}`;
    left -= estimateText(text);
    return `The result of this call still holds: ${call}\n${text}`;
  });
}
