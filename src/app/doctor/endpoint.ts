import type { AssistantMessage, Message, Tool, ToolCall } from "@earendil-works/pi-ai";
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { Proxies } from "../../core/proxies.ts";
import { addUsage } from "../../core/usage.ts";
import type { ModelEndpoint } from "../../runtime/model/endpoint.ts";
import { type ModelReply, startRequest } from "../../runtime/model/request.ts";
import type { WireFault } from "../../runtime/model/transport.ts";
import { createSession } from "../lifecycle.ts";
import { describeTokenUsage, formatSeconds } from "../messages.ts";
import { listToolDeclarations } from "../work/ports.ts";
import { m, WIRE_ADVICE } from "./messages.ts";

const MAX_STALL_MS = 30_000;
const INSTRUCTIONS = "This is a test of the connection. Do as the user says, briefly.";
const QUESTION = "Call the read tool on doctor.txt, then answer with the word that it holds.";
const EXPECTED_CALL: ToolCall = { type: "toolCall", id: "doctor001", name: "read", arguments: { path: "doctor.txt" } };

/** The tools that a first prompt in this project would carry, those of MCP servers included. */
export async function collectTools(project: Project, signal: AbortSignal): Promise<Tool[]> {
  const session = createSession(project, () => {});
  try {
    await Promise.all(session.registry.features.map((feature) => feature.prepare?.(signal)));
    return await listToolDeclarations(session);
  } finally {
    await session.registry.close();
  }
}

/**
 * Asks the model for a tool call and sends a result back, since providers refuse as much in the second request as in
 * the first. No tool runs. Throws a Failure that explains what went wrong.
 */
export async function tryRoundTrip(endpoint: ModelEndpoint, tools: Tool[], signal: AbortSignal) {
  // A local server may take long to load a model and to read the tools.
  if (!endpoint.server) endpoint.stallMs = Math.min(endpoint.stallMs, MAX_STALL_MS);
  async function send(toolsAdded: Tool[], ...later: Message[]): Promise<ModelReply> {
    const messages: Message[] = [
      { role: "system", content: INSTRUCTIONS, toolsAdded, timestamp: 0 },
      { role: "user", content: QUESTION, timestamp: 0 },
      ...later,
    ];
    return (await startRequest(endpoint, messages, signal)).reply;
  }

  const began = performance.now();
  const first = await send(tools);
  if (first.failure?.reason === "provider_request_rejected") {
    const withoutTools = await send([]);
    if (!withoutTools.failure) throw new Failure(first.failure.reason, m.noTools);
  }
  if (first.failure) throw explainFailure(first.failure, endpoint);

  const calledTool = listCalls(first.message).length > 0;
  const turn = calledTool ? first.message : { ...first.message, content: [EXPECTED_CALL] };
  const second = await send(tools, turn, ...listCalls(turn).map(createResult));
  if (second.failure) throw explainFailure(second.failure, endpoint, m.resultRefused);

  const usage = addUsage(first.usage, second.usage);
  const facts = joinPhrases(
    [m.roundTrip(tools.length), formatSeconds(performance.now() - began), describeTokenUsage(usage)],
    " · ",
  );
  return { calledTool, facts };
}

const listCalls = ({ content }: AssistantMessage) => content.filter((part) => part.type === "toolCall");

const createResult = ({ id, name }: ToolCall): Message => ({
  role: "toolResult",
  toolCallId: id,
  toolName: name,
  content: [{ type: "text", text: "OK" }],
  isError: false,
  timestamp: 0,
});

export function explainFailure(failure: Failure, endpoint: ModelEndpoint, lead?: Phrase): Failure {
  const { status, code } = (failure.cause ?? {}) as WireFault;
  const sign = code ?? (status ? `HTTP ${status}` : "");
  const advice = WIRE_ADVICE.find(({ when }) => when.test(sign))?.advice ?? failure.text;
  const viaProxy = endpoint.proxies && failure.reason === "provider_connection_failed" && m.viaProxy;
  return new Failure(failure.reason, joinPhrases([lead, sign ? `${sign}:` : undefined, advice, viaProxy], " "));
}

/** The proxy's variables, with any user name and password left out. */
export const describeProxy = ({ httpProxy, httpsProxy, noProxy }: Proxies): string =>
  Object.entries({ HTTPS_PROXY: httpsProxy, HTTP_PROXY: httpProxy, NO_PROXY: noProxy })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${value.replace(/\/\/.*@/, "//")}`)
    .join(" ");
