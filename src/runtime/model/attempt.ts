// One HTTP request to a model, through pi-ai. request.ts decides how many of these a reply may take.
import type {
  AssistantMessage,
  AssistantMessageEvent,
  Message,
  StreamFunction,
  TranscriptContext,
} from "@earendil-works/pi-ai";
import { Failure } from "../../core/failure.ts";
import { isRecord } from "../../core/schema.ts";
import { NO_USAGE, type Usage } from "../../core/usage.ts";
import { skipConvertedMessages } from "./converted.ts";
import type { ModelEndpoint } from "./endpoint.ts";
import { classifyRequestFailure } from "./faults.ts";
import { deriveCacheKey, shapeMessages, shapePayload } from "./shape.ts";
import { createSignatureCollector } from "./signatures.ts";
import { createWatchedFetch, type WireFault } from "./transport.ts";

const WIRE_FORMATS: Record<string, () => Promise<{ streamSimple: unknown }>> = {
  "openai-completions": () => import("@earendil-works/pi-ai/api/openai-completions"),
  "openai-responses": () => import("@earendil-works/pi-ai/api/openai-responses"),
  "anthropic-messages": () => import("@earendil-works/pi-ai/api/anthropic-messages"),
  "google-generative-ai": () => import("@earendil-works/pi-ai/api/google-generative-ai"),
};

const IDENTITY = { userAgent: { custom: "kcode" }, attribution: undefined, client: "kcode" } as const;

/** After one of these connection errors, no request has reached the provider, so it cost nothing. */
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT|SELF_SIGNED|UNABLE_TO|^proxy/;

/** DeepSeek may queue a request for up to half an hour. A gateway can send keep-alives for a dead request for ever. */
const MAX_KEEP_ALIVE_MS = 30 * 60_000;

export interface ModelReply {
  message: AssistantMessage;
  usage: Usage;
  /** Set where the provider failed or its reply is no answer; a cancelled request has none. */
  failure?: Failure;
}

export const isBroken = ({ stopReason }: AssistantMessage): boolean =>
  stopReason === "error" || stopReason === "aborted";

/** vLLM and SGLang each have a field of their own in every chunk, which tells them also behind a proxy. */
function isFromVllmOrSglang(chunk: unknown): boolean {
  const choice = isRecord(chunk) && Array.isArray(chunk.choices) ? chunk.choices[0] : undefined;
  return isRecord(choice) && ("token_ids" in choice || "matched_stop" in choice);
}

/**
 * Sends one HTTP request, and hands each event of its stream to `onEvent`. `mayLackParser` says that the stream comes
 * from a program that leaves reasoning in the answer unless it was started with a parser for it.
 */
export async function sendAttempt(
  endpoint: ModelEndpoint,
  messages: Message[],
  signal: AbortSignal,
  onEvent: (event: AssistantMessageEvent, mayLackParser: boolean) => void,
): Promise<ModelReply & { isFromOllama: boolean }> {
  const { model } = endpoint;
  const format = await WIRE_FORMATS[model.api]?.();
  if (!format) throw new Failure("model_not_found");
  const wire: WireFault = {};
  let lastEventAt = performance.now();
  let isFromOllama = false;
  let mayLackParser = false;
  const signatures = createSignatureCollector();
  const { remaining, complete } = skipConvertedMessages(model, messages);

  const abort = new AbortController();
  const stop = () => abort.abort();
  const silence = setTimeout(stop, endpoint.stallMs);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  function onBytes(): void {
    if (performance.now() - lastEventAt < MAX_KEEP_ALIVE_MS) silence.refresh();
  }

  const options = {
    apiKey: endpoint.key,
    maxTokens: endpoint.reserve,
    reasoning: endpoint.reasoning,
    sessionId: deriveCacheKey(model, messages),
    identity: IDENTITY,
    maxRetries: 0,
    signal: abort.signal,
    fetch: createWatchedFetch(endpoint.proxies, { wire, signal: abort.signal, onBytes }),
    onPayload: (payload: unknown) => complete(shapePayload(payload as Record<string, unknown>, model, remaining)),
    onProviderStreamEvent(chunk: unknown) {
      lastEventAt = performance.now();
      silence.refresh();
      signatures.read(chunk);
      mayLackParser ||= isFromVllmOrSglang(chunk);
      isFromOllama ||= (chunk as { system_fingerprint?: string } | null)?.system_fingerprint === "fp_ollama";
    },
  };
  try {
    const context = { messages: shapeMessages(remaining) } as TranscriptContext;
    const events = (format.streamSimple as StreamFunction)(model, context, options);
    for await (const event of events) onEvent(event, mayLackParser);
    const message = await events.result();
    signatures.attachTo(message);
    const reply = { message, usage: countUsage(message, endpoint, wire), isFromOllama };
    if (signal.aborted || !isBroken(message)) return reply;
    const failure = abort.signal.aborted
      ? new Failure("provider_timeout", undefined, { cause: wire })
      : classifyRequestFailure(wire, message.errorMessage ?? "");
    return { ...reply, failure };
  } finally {
    clearTimeout(silence);
    signal.removeEventListener("abort", stop);
  }
}

function countUsage(message: AssistantMessage, { model }: ModelEndpoint, { status = 0, code = "" }: WireFault): Usage {
  const { input, output, cacheRead, cacheWrite, cost } = message.usage;
  if (status >= 300 || NEVER_SENT.test(code)) return { ...NO_USAGE, calls: 1 };
  // pi-ai reports missing usage as zero, and no real request has an empty prompt.
  const isReported = input + cacheRead + cacheWrite > 0;
  const isPriced = isReported && model.cost.input + model.cost.output > 0;
  return {
    input: input + cacheRead + cacheWrite,
    output,
    cached: cacheRead,
    calls: 1,
    unknownCalls: isReported && !isBroken(message) ? 0 : 1,
    cost: isPriced ? cost.total : 0,
    pricedCalls: isPriced ? 1 : 0,
  };
}
