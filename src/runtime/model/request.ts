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
import { askToResume, createRepeatFilter, replaceText } from "./resume.ts";
import { chooseDelay, countDown, isTransient, MAX_WAIT_MS } from "./retries.ts";
import { checkOllamaWindow, checkPromptCount, type Warn } from "./truncation.ts";

export { isBroken, type ModelReply } from "./attempt.ts";
export { extractAnswer as answerOf } from "./reasoning.ts";

/**
 * With these, a passing fault is retried up to `limits.retries` times. The caller admits the request and settles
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
  forward?: (event: AssistantMessageEvent) => void;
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
    if (event.type === "done" || event.type === "error" || (event.type === "start" && hasStarted)) return;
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
      if (!failure || !ports || retry > retries || !isTransient(failure)) return reply;
      const delayMs = chooseDelay(failure, retry);
      if (delayMs > MAX_WAIT_MS) {
        const advice = joinPhrases([failure.text, m.waitTooLong(Math.ceil(delayMs / 60_000))], " ");
        return { ...reply, failure: new Failure(failure.reason, advice) };
      }

      ports.meter.settle(reply.usage);
      await countDown({ reason: failure.reason, delayMs, retry, retries }, ports.emit, signal);
      signal.throwIfAborted();
      if (request.forward && text.trim()) {
        shown = text;
        outgoing = askToResume(messages, reply.message, shown);
      }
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

  const reasoning = createReasoningFilter(endpoint, () => warn(m.reasoningShown));
  const repeats = createRepeatFilter(shown);
  let text = shown;
  function show(delta: string, partial: AssistantMessage) {
    text += delta;
    if (delta) forward?.({ type: "text_delta", contentIndex: 0, delta, partial });
  }
  const { isFromOllama, ...reply } = await sendAttempt(endpoint, outgoing, signal, (event, mayLackParser) => {
    if (event.type !== "text_delta") return forward?.(event);
    show(repeats.push(reasoning.push(event.delta, event.partial, mayLackParser)), event.partial);
  });
  if (isBroken(reply.message)) return { ...reply, text };
  show(repeats.push(reasoning.finish(reply.message)) + repeats.finish(), reply.message);
  const message = shown ? replaceText(reply.message, text) : reply.message;

  try {
    if (isFromOllama && endpoint.server !== "ollama") {
      endpoint.server = "ollama";
      await checkOllamaWindow(endpoint, outgoing, signal, warn);
    }
    checkPromptCount(endpoint, outgoing, reply.usage.input, warn);
    // What was withheld is no answer, and nor is text that turned out to be reasoning after it was shown.
    checkReply(message, text.trim() && extractAnswer(message), outgoing);
    return { ...reply, message, text };
  } catch (error) {
    // Marked as broken, the reply's tool calls are not run and it stays out of the history.
    return { ...reply, message: { ...message, stopReason: "error" as const }, failure: toFailure(error), text };
  }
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
