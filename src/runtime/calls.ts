import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { Emit } from "../core/events.ts";
import type { ModelStep } from "../core/feature.ts";
import { createId } from "../core/hash.ts";
import { localize } from "../core/language.ts";
import type { ToolOutcome } from "../core/tool.ts";
import { BYTES_PER_TOKEN, COMPACT_AT, estimateMessages } from "./estimate.ts";
import type { ResultEntry } from "./log/entries.ts";
import { listCalls, UNKNOWN_RESULT } from "./log/history.ts";
import type { ConversationLog } from "./log/log.ts";
import { m } from "./messages.ts";
import { createScheduler } from "./schedule.ts";

export type CallOutcome = ToolOutcome & Pick<ResultEntry, "shown">;

export interface CallPorts {
  /** The text of the outcome takes at most `maxResultBytes`. */
  callTool(name: string, args: unknown, maxResultBytes: number, replyId: string): Promise<CallOutcome>;
  emit: Emit;
  signal: AbortSignal;
}

/** The share of the free room that one reply's results may fill. They then always fit beside a summary and the prompt. */
const RESULTS_SHARE = 0.75;
const MIN_RESULT_BYTES = 600;
const NOT_RUN: ToolOutcome = { state: "cancelled", text: "Not run: the user stopped the work first." };

/** Runs the tool calls of one reply, and logs each result as soon as it is known. */
export class ReplyCalls {
  readonly #calls: ToolCall[];
  readonly #log: ConversationLog;
  readonly #ports: CallPorts;
  readonly #maxResultBytes: number;
  readonly #replyId = createId();
  readonly #schedule = createScheduler();
  readonly #started = new Set<ToolCall>();
  readonly #outcomes: ToolOutcome[] = [];

  /** `room` is the tokens that the history may take. */
  constructor(reply: AssistantMessage, log: ConversationLog, room: number, ports: CallPorts) {
    this.#calls = listCalls(reply);
    this.#log = log;
    this.#ports = ports;
    const prompt = log.history.messages.findLast(({ fromUser }) => fromUser);
    const takenTokens = estimateMessages(prompt ? [prompt, reply] : [reply]);
    const resultTokens = (room * COMPACT_AT - takenTokens) * RESULTS_SHARE;
    const bytesPerCall = Math.floor((resultTokens * BYTES_PER_TOKEN) / this.#calls.length);
    this.#maxResultBytes = Math.max(MIN_RESULT_BYTES, bytesPerCall);
  }

  run({ id, name, args, readOnly }: { id: string; name: string; args: unknown; readOnly: boolean }): Promise<void> {
    // Some servers give all calls of a reply the same id.
    const isWaiting = (call: ToolCall) => !call.argumentsError && !this.#started.has(call);
    const index = this.#calls.findIndex((call) => call.id === id && call.name === name && isWaiting(call));
    this.#started.add(this.#calls[index] as ToolCall);
    return this.#schedule(readOnly, async () => {
      const { callTool, signal } = this.#ports;
      this.#record(index, signal.aborted ? NOT_RUN : await callTool(name, args, this.#maxResultBytes, this.#replyId));
    });
  }

  /** Gives a result to each call that never reached a tool. `fromLoop` says why Pi's loop refused it. */
  finish(fromLoop: readonly ToolResultMessage[], known: readonly { name: string }[]): ModelStep["calls"] {
    return this.#calls.map((call, index) => {
      const outcome = this.#outcomes[index] ?? this.#record(index, this.#refuse(call, fromLoop[index], known));
      return { name: call.name, args: call.arguments, outcome };
    });
  }

  /** The loop refuses an unknown name, arguments that are not JSON, and the calls of a reply that was cut short. */
  #refuse(call: ToolCall, fromLoop: ToolResultMessage | undefined, known: readonly { name: string }[]): ToolOutcome {
    if (this.#ports.signal.aborted) return NOT_RUN;
    const refusal = { state: "failed", reason: "invalid_call" } as const;
    const name = known.some((tool) => tool.name === call.name) ? call.name : "unknown";
    this.#ports.emit({ type: "tool", id: createId(), name, effect: "read", ...refusal, message: m.unusableCall });
    const [part] = fromLoop?.content ?? [];
    return { ...refusal, text: part?.type === "text" ? part.text : m.unusableCall };
  }

  #record(call: number, outcome: CallOutcome): ToolOutcome {
    const { state, reason, images, lasting, shown, unsettled } = outcome;
    const text = localize(outcome.text, "en") + (unsettled ? `\n${UNKNOWN_RESULT}` : "");
    this.#log.add({ type: "result", call, text, images, state, reason, lasting, shown });
    this.#outcomes[call] = outcome;
    return outcome;
  }
}
