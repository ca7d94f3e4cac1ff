// One request as the rest of kcode sees it: one stream and one reply, however many attempts it takes.
import type { AssistantMessage, AssistantMessageEvent, Message } from "@earendil-works/pi-ai";
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai/utils/event-stream";
import type { Emit } from "../../core/events.ts";
import { Failure, toFailure } from "../../core/failure.ts";
import { joinPhrases, localize } from "../../core/language.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { estimateMessages } from "../estimate.ts";
import type { Meter } from "../meter.ts";
import { isBroken, type ModelReply, sendAttempt } from "./attempt.ts";
import type { ModelEndpoint } from "./endpoint.ts";
import { m } from "./messages.ts";
import { createReasoningFilter, extractAnswer } from "./reasoning.ts";
import { checkReply } from "./replies.ts";
import { askToResume, createRepeatFilter, replaceReplyText } from "./resume.ts";
import { chooseDelay, countDown, isTransient, MAX_WAIT_MS } from "./retries.ts";
import { checkOllamaWindow, checkPromptCount, type Warn } from "./truncation.ts";

export { isBroken, type ModelReply } from "./attempt.ts";

/** A piece of the answer. With `replaces`, the reply's earlier pieces were reasoning, and are void. */
export type AnswerDelta = Extract<AssistantMessageEvent, { type: "text_delta" }> & { replaces?: true };

/**
 * With these, a transient fault is retried up to `limits.retries` times. The caller admits the request and settles
 * its reply; the attempts between are settled and admitted here.
 */
export interface RequestPorts {
  meter: Meter;
  emit: Emit;
}

interface ModelRequest {
  endpoint: ModelEndpoint;
  messages: Message[];
  signal: AbortSignal;
  ports: RequestPorts | undefined;
  /** Absent where nobody sees the reply before it is whole. */
  forward?: (event: AssistantMessageEvent | AnswerDelta) => void;
}

/** `events` is the stream, whose text has no reasoning in it. `reply` settles when it has ended, and never rejects. */
export async function startRequest(
  endpoint: ModelEndpoint,
  messages: Message[],
  signal: AbortSignal,
  ports?: RequestPorts,
) {
  const events = createAssistantMessageEventStream();
  let hasStarted = false;
  function forward(event: AssistantMessageEvent) {
    // The stream has one start and one end, however many attempts there are.
    const endsAttempt = event.type === "done" || event.type === "error";
    if (endsAttempt || (event.type === "start" && hasStarted)) return;
    hasStarted = true;
    events.push(event);
  }
  const reply = sendWithRetries({ endpoint, messages, signal, ports, forward }).then((settled) => {
    const { message } = settled;
    if (isBroken(message)) events.push({ type: "error", reason: "error", error: message });
    else events.push({ type: "done", reason: message.stopReason as "stop", message });
    return settled;
  });
  return { events, reply };
}

/** One question with no tools, as for a summary. A reply that failed or was cut at the output limit has no text. */
export async function requestText(
  endpoint: ModelEndpoint,
  system: string,
  question: string,
  signal: AbortSignal,
  ports?: RequestPorts,
) {
  const messages: Message[] = [
    { role: "system", content: system, timestamp: 0 },
    { role: "user", content: question, timestamp: 0 },
  ];
  const { message, usage, failure } = await sendWithRetries({ endpoint, messages, signal, ports });
  const isCut = message.stopReason === "length";
  if (isCut) return { text: "", usage, isCut, failure: new Failure("invalid_summary", m.summaryCut) };
  return { text: isBroken(message) ? "" : extractAnswer(message), usage, isCut, failure };
}

async function sendWithRetries(request: ModelRequest): Promise<ModelReply> {
  const { endpoint, messages, signal, ports } = request;
  const retries = endpoint.limits.retries ?? 0;
  let outgoing = messages;
  let shown = "";
  try {
    for (let retry = 1; ; retry++) {
      const { text, ...reply } = await sendAndCheck(request, outgoing, shown);
      const { failure } = reply;
      const mayRetry = ports && retry <= retries;
      if (!failure || !mayRetry || !isTransient(failure)) return reply;

      const delayMs = chooseDelay(failure, retry);
      if (delayMs > MAX_WAIT_MS) {
        const advice = joinPhrases([failure.text, m.waitTooLong(Math.ceil(delayMs / 60_000))], " ");
        return { ...reply, failure: new Failure(failure.reason, advice) };
      }

      ports.meter.settle(reply.usage);
      await countDown({ reason: failure.reason, delayMs, retry, retries }, ports.emit, signal);
      signal.throwIfAborted();
      shown = request.forward && text.trim() ? text : "";
      outgoing = shown ? askToResume(messages, reply.message, shown) : messages;
      await ports.meter.admit(estimateMessages(outgoing), endpoint.window);
    }
  } catch (error) {
    const failure = signal.aborted ? undefined : toFailure(error);
    return { message: createUnsentMessage(endpoint), usage: NO_USAGE, failure };
  }
}

/** One attempt. `shown` is the text of earlier attempts, and the result's `text` is that with this attempt's. */
async function sendAndCheck(request: ModelRequest, outgoing: Message[], shown: string) {
  const { endpoint, signal, forward } = request;
  const warn = createWarner(request.ports);
  if (endpoint.server === "ollama") await checkOllamaWindow(endpoint, outgoing, signal, warn);

  const answer = createAnswerCollector(request, shown, warn);
  const { isFromOllama, ...reply } = await sendAttempt(endpoint, outgoing, signal, (event, mayLackParser) => {
    if (event.type === "text_delta") answer.push(event.delta, event.partial, mayLackParser);
    else forward?.(event);
  });
  if (isBroken(reply.message)) return { ...reply, text: answer.getText() };
  const message = answer.finish(reply.message);
  const text = answer.getText();

  try {
    if (isFromOllama && endpoint.server !== "ollama") {
      endpoint.server = "ollama";
      await checkOllamaWindow(endpoint, outgoing, signal, warn);
    }
    checkPromptCount(endpoint, outgoing, reply.usage.input, warn);
    checkReply(message, text, outgoing);
    return { ...reply, message, text };
  } catch (error) {
    // Marked as broken, the reply's tool calls are not run and it stays out of the history.
    return { ...reply, message: { ...message, stopReason: "error" as const }, failure: toFailure(error), text };
  }
}

/** Passes on an attempt's text without its reasoning, and without repeating what earlier attempts have shown. */
function createAnswerCollector({ endpoint, forward }: ModelRequest, shown: string, warn: Warn) {
  let text = shown;
  let continuesEarlierText = shown !== "";
  let repeats = createRepeatFilter(shown);
  let mustReplace = false;

  const reasoning = createReasoningFilter(endpoint, () => {
    mustReplace = text !== "";
    if (mustReplace && forward) warn(m.reasoningShown);
    text = "";
    continuesEarlierText = false;
    repeats = createRepeatFilter("");
  });

  function show(delta: string, partial: AssistantMessage): void {
    text += delta;
    const event = { type: "text_delta", contentIndex: 0, delta, partial } as const;
    if (mustReplace) forward?.({ ...event, replaces: true });
    else if (delta) forward?.(event);
    mustReplace = false;
  }

  return {
    getText: () => text,
    push(piece: string, partial: AssistantMessage, mayLackParser: boolean): void {
      const publicPart = reasoning.push(piece, partial, mayLackParser);
      show(repeats.push(publicPart), partial);
    },
    /** Gives the message for the history. */
    finish(message: AssistantMessage): AssistantMessage {
      show(repeats.push(reasoning.finish(message)) + repeats.finish(), message);
      return continuesEarlierText ? replaceReplyText(message, text) : message;
    },
  };
}

const warningsGiven = new WeakMap<Emit, Set<string>>();

/** Gives each warning once in a conversation. Warnings that differ only in a number are the same one. */
function createWarner(ports: RequestPorts | undefined): Warn {
  return (message) => {
    if (!ports) return;
    const given = warningsGiven.get(ports.emit) ?? new Set();
    const key = localize(message, "en").replace(/\d+/g, "");
    if (!given.has(key)) ports.emit({ type: "notice", level: "warning", message });
    warningsGiven.set(ports.emit, given.add(key));
  };
}

function createUnsentMessage({ model: { api, provider, id } }: ModelEndpoint): AssistantMessage {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
  return { role: "assistant", content: [], api, provider, model: id, usage, stopReason: "error", timestamp: 0 };
}
