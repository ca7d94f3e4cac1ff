import type { Emit } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import { BYTES_PER_TOKEN, estimateText, listParts, takeBytes } from "./estimate.ts";
import { formatToolCall, type HistoryMessage } from "./log/history.ts";
import { m } from "./messages.ts";
import type { Meter } from "./meter.ts";
import type { ModelEndpoint } from "./model/endpoint.ts";
import { requestText } from "./model/request.ts";
import INSTRUCTIONS from "./prompts/summary.md";

export interface SummaryPorts {
  endpoint: ModelEndpoint;
  meter: Meter;
  emit: Emit;
  signal: AbortSignal;
}

const MIN_PIECE_TOKENS = 200;

/**
 * Summarises any amount of history. What does not fit one request is read in turn, so nothing is cut unseen.
 * `hint` is what the user wants of the summary.
 */
export async function summariseMessages(
  messages: readonly HistoryMessage[],
  ports: SummaryPorts,
  hint = "",
): Promise<string> {
  const { endpoint, meter, emit, signal } = ports;
  const instructions = hint ? `${INSTRUCTIONS}\nThe user asks this of the summary: ${hint}` : INSTRUCTIONS;
  emit({ type: "summary", state: "started", message: m.summaryStarted });
  let summary = "";
  let rest = transcribe(messages);
  while (rest) {
    const lead = summary ? `A summary of the earlier part:\n${summary}\n\nIt goes on:\n` : "The conversation:\n";
    const room = endpoint.window - endpoint.reserve - estimateText(instructions + lead);
    if (room < MIN_PIECE_TOKENS) throw new Failure("context_window_exceeded");
    const piece = takeBytes(rest, room * BYTES_PER_TOKEN);
    const question = lead + piece;
    rest = rest.slice(piece.length);

    await meter.admit(estimateText(instructions + question), endpoint.window);
    emit({ type: "activity", activity: "summarising" });
    const { text, usage, failure } = await requestText(endpoint, instructions, question, signal, ports);
    meter.settle(usage);
    signal.throwIfAborted();
    summary = text.trim();
    if (!summary) throw failure ?? new Failure("invalid_summary");
  }
  emit({ type: "summary", state: "prepared", message: m.summaryPrepared });
  return summary;
}

/** The conversation as plain text, without reasoning or pictures. */
function transcribe(messages: readonly HistoryMessage[]): string {
  const sections = messages.map((message) => {
    const parts = listParts(message).flatMap((part) => {
      if (part.type === "toolCall") return formatToolCall(part);
      if (part.type === "image") return "(an image)";
      return part.type === "text" ? part.text : [];
    });
    return `[${message.role}]\n${parts.join("\n")}`;
  });
  return sections.join("\n\n");
}
