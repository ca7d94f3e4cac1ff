// The model loop: one request, then the reply's tool calls, and again until the model stops.
import {
  type AgentEvent,
  type AgentTool,
  type AgentTurnContext,
  runAgentLoopContinue,
} from "@earendil-works/pi-agent-core";
import type { AssistantMessage, Message } from "@earendil-works/pi-ai";
import { Failure } from "../core/failure.ts";
import type { ModelStep, Note, Prompt, StepDecision } from "../core/feature.ts";
import type { Redactor } from "../core/redact.ts";
import { createAnswerStream } from "./answer.ts";
import { type CallPorts, ReplyCalls } from "./calls.ts";
import { compactIfFull } from "./compact.ts";
import { estimateMessages, estimateText, estimateTools, type ToolDeclaration } from "./estimate.ts";
import type { ConversationLog } from "./log/log.ts";
import { m } from "./messages.ts";
import { extractAnswer } from "./model/reasoning.ts";
import { isBroken, type ModelReply, startRequest } from "./model/request.ts";
import type { SummaryPorts } from "./summary.ts";

/** What the loop needs from outside. A sub-agent's process gets these from its parent. */
export interface StepPorts extends SummaryPorts, CallPorts {
  system: string;
  /** `offered` are shown to the model; a call to any of `callable` goes to the guards. */
  tools(): Promise<{ offered: ToolDeclaration[]; callable: { name: string; readOnly: boolean }[] }>;
  notes(): Promise<readonly Note[]>;
  afterStep(step: ModelStep): Promise<StepDecision | undefined>;
  /** What the user has said since the last request. The loop takes it out of this list. */
  steering?: Prompt[];
  /** With one, the answer is streamed as text events. */
  redactor?: Redactor;
}

const ANY_ARGUMENTS = {};

/** Pi's loop wants a message to go on from. What is sent comes from the log. */
const PLACEHOLDER: Message = { role: "user", content: "", timestamp: 0 };

/** Runs the model and its tools from the log's history until it stops, and gives its last answer. */
export async function runSteps(log: ConversationLog, ports: StepPorts): Promise<string> {
  const { endpoint, meter, emit, signal, steering = [] } = ports;
  const { history } = log;
  const tools: AgentTool[] = [];
  const streamAnswer = createAnswerStream(emit, ports.redactor);
  let offered: ToolDeclaration[] = [];
  /** The tokens that the history may take. */
  let room = 0;
  let reply: Promise<ModelReply> | undefined;
  let calls: ReplyCalls | undefined;
  let lastAnswer = "";

  // The toolbox checks arguments, so that every caller gets the same errors.
  const toLoopTool = ({ name, readOnly }: { name: string; readOnly: boolean }): AgentTool => ({
    name,
    label: name,
    description: "",
    parameters: ANY_ARGUMENTS,
    async execute(id, args) {
      await calls?.run({ id, name, args, readOnly });
      return { content: [], details: undefined };
    },
  });

  async function admitRequest(): Promise<Message[]> {
    signal.throwIfAborted();
    const [available, notes] = await Promise.all([ports.tools(), ports.notes()]);
    offered = available.offered;
    tools.splice(0, Infinity, ...available.callable.map(toLoopTool));
    const fixedTokens = estimateText(ports.system) + estimateTools(offered);
    room = endpoint.window - endpoint.reserve - fixedTokens;

    const waitingText = [...history.selectNewNotes(notes), ...steering].map(({ text }) => text).join("\n");
    const summary = await compactIfFull(history, room - estimateText(waitingText), ports);
    if (summary) log.add(summary);
    for (const note of history.selectNewNotes(notes)) log.add({ type: "note", ...note });
    for (const { text, images } of steering.splice(0)) log.add({ type: "steer", text, images });

    const size = estimateMessages(history.messages);
    if (size > room) throw new Failure("context_window_exceeded");
    await meter.admit(fixedTokens + size, endpoint.window);
    return [{ role: "system", content: ports.system, toolsAdded: offered, timestamp: 0 }, ...history.messages];
  }

  async function send(_model: unknown, { messages }: { messages: Message[] }) {
    const request = await startRequest(endpoint, messages, signal, ports);
    reply = request.reply.then((settled) => {
      meter.settle(settled.usage);
      return settled;
    });
    return request.events;
  }

  /** Pi's loop waits for this before it runs the reply's calls. */
  async function takeReply(message: AssistantMessage): Promise<void> {
    const failure = (await reply)?.failure;
    if (failure) throw failure;
    calls = undefined;
    if (isBroken(message)) return;
    log.add({ type: "reply", message });
    calls = new ReplyCalls(message, log, room, ports);
  }

  async function handleEvent(event: AgentEvent): Promise<void> {
    streamAnswer(event);
    if (event.type === "message_end" && event.message.role === "assistant") await takeReply(event.message);
  }

  async function finishTurn({ message, toolResults }: AgentTurnContext) {
    const finished = calls?.finish(toolResults, tools) ?? [];
    // Before each turn Pi's loop would compare all of these with its own transcript, which kcode does not send.
    tools.length = 0;
    signal.throwIfAborted();

    if (message.stopReason === "length") {
      if (toolResults.length === 0) throw new Failure("provider_invalid_response", m.answerCut);
      emit({ type: "notice", level: "warning", message: m.answerCut });
    }

    lastAnswer = extractAnswer(message);
    const decision = await ports.afterStep({ text: lastAnswer, calls: finished });
    signal.throwIfAborted();
    if (decision?.action === "fail") throw decision.failure;
    if (decision?.action === "continue") log.add({ type: "note", text: decision.text });
    // The user's words get an answer, even where the work would have ended here.
    if (steering.length > 0) return { action: "continue" as const };
    return decision && { action: decision.action };
  }

  const config = {
    model: endpoint.model,
    // Pi hands over all calls at once, and ReplyCalls decides which of them may overlap.
    toolExecution: "parallel" as const,
    convertToLlm: admitRequest,
    finishTurn,
    missingToolError: ({ name }: { name: string }) =>
      m.unknownTool(name, offered.map((tool) => tool.name).join(", ")).en,
  };
  await runAgentLoopContinue({ messages: [PLACEHOLDER], tools }, config, handleEvent, signal, send);
  return lastAnswer;
}
