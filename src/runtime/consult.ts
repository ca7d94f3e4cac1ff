import type { Message } from "@earendil-works/pi-ai";
import { Failure } from "../core/failure.ts";
import type { Consultation } from "../core/feature.ts";
import { toRequestSchema } from "./arguments.ts";
import { estimateText, estimateTools } from "./estimate.ts";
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
  const { message, usage, failure } = await (await startRequest(endpoint, messages, signal, ports)).reply;
  ports.meter.settle(usage);
  signal.throwIfAborted();
  if (failure) throw failure;
  return message.content.flatMap((part) => (part.type === "toolCall" && part.name === tool.name ? part : []))[0]
    ?.arguments;
}
