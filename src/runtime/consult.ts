// Asks the model one question outside the conversation, as the review of a change does.
import type { Message } from "@earendil-works/pi-ai";
import { Failure } from "../core/failure.ts";
import type { Consultation } from "../core/feature.ts";
import { toRequestSchema } from "./arguments.ts";
import { estimateText, estimateTools } from "./estimate.ts";
import { listCalls } from "./log/history.ts";
import type { ModelEndpoint } from "./model/endpoint.ts";
import { type RequestPorts, startRequest } from "./model/request.ts";

/** One request outside the conversation. Gives the arguments of the model's call, or undefined where it made none. */
export async function askForToolCall(
  { instructions, question, tool }: Consultation,
  { endpoint, signal, ...ports }: RequestPorts & { endpoint: ModelEndpoint; signal: AbortSignal },
): Promise<unknown> {
  const tools = [{ ...tool, parameters: toRequestSchema(tool.parameters) }];
  const estimate = estimateText(instructions + question) + estimateTools(tools);
  if (estimate > endpoint.window - endpoint.reserve) throw new Failure("context_window_exceeded");

  const messages: Message[] = [
    { role: "system", content: instructions, toolsAdded: tools, timestamp: 0 },
    { role: "user", content: question, timestamp: 0 },
  ];
  await ports.meter.admit(estimate, endpoint.window);
  const request = await startRequest(endpoint, messages, signal, ports);
  const { message, usage, failure } = await request.reply;
  ports.meter.settle(usage);
  signal.throwIfAborted();
  if (failure) throw failure;

  return listCalls(message).find(({ name }) => name === tool.name)?.arguments;
}
