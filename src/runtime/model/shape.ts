// The one place where a request is brought into the form that providers take. docs/models.md lists the rules.
// Each change depends only on what comes before it, so a request still starts with the one before, and caches hit.
import type { Api, Message, Model, OpenAICompletionsCompat } from "@earendil-works/pi-ai";
import { sha256 } from "../../core/hash.ts";
import { toPortableSchema } from "../../core/portable-schema.ts";
import type { Schema } from "../../core/schema.ts";
import type { ChatMessage, ContentPart, GeminiContent } from "./payloads.ts";
import { signChatCalls, signGeminiCalls } from "./signatures.ts";

const NOTE_START = "<kcode>\n";
const PAUSE = "(Reading the next message before I go on.)";

/** The changes that are made before pi-ai converts the messages. */
export const shapeMessages = (messages: Message[]): Message[] => messages.map(shapeMessage);

function shapeMessage(message: Message): Message {
  if (message.role === "system" && message.toolsAdded) {
    const toolsAdded = message.toolsAdded.map((tool) => ({
      ...tool,
      parameters: toPortableSchema(tool.parameters as Schema),
    }));
    return { ...message, toolsAdded };
  }
  if (message.role !== "toolResult" || !message.content.some(mayImitateNote)) return message;
  // Notes are joined to results, so a file or a page must not be able to pass for one.
  const content = message.content.map((part) =>
    part.type === "text" ? { ...part, text: part.text.replace(/^<kcode>$/gm, "<\\kcode>") } : part,
  );
  return { ...message, content };
}

const mayImitateNote = ({ text }: ContentPart): boolean => text?.includes("<kcode>") ?? false;

/** The changes that are made after pi-ai has converted `messages` into `payload`, the body of the request. */
export function shapePayload(payload: Record<string, unknown>, model: Model<Api>, messages: Message[]) {
  if (model.api === "openai-completions") {
    const chat = alternateRoles(payload.messages as ChatMessage[]);
    returnReasoning(chat, model);
    signChatCalls(chat, model, messages);
    return { ...payload, messages: chat };
  }
  if (model.api === "anthropic-messages") {
    return { ...payload, messages: joinUserTurns(payload.messages as ChatMessage[]) };
  }
  if (model.api === "google-generative-ai") signGeminiCalls(payload.contents as GeminiContent[], model);
  return payload;
}

/**
 * Chat templates such as Mistral's refuse a user message after a user message or a tool result. kcode's notes join
 * the message before them. The user's own words never go into a tool result, which models are taught not to obey: a
 * short assistant turn comes between.
 */
function alternateRoles(messages: ChatMessage[]): ChatMessage[] {
  const shaped: ChatMessage[] = [];
  for (const message of messages) {
    const last = shaped.at(-1);
    const breaksAlternation = message.role === "user" && (last?.role === "user" || last?.role === "tool");
    if (!breaksAlternation) shaped.push(message);
    else if (last.role === "user" || isNote(message)) last.content = joinContent(last, message);
    else shaped.push({ role: "assistant", content: PAUSE }, message);
  }
  return shaped;
}

const listParts = ({ content }: ChatMessage): ContentPart[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const isNote = (message: ChatMessage): boolean => listParts(message).every(({ text }) => text?.startsWith(NOTE_START));

function joinContent(first: ChatMessage, second: ChatMessage): ChatMessage["content"] {
  const areTexts = typeof first.content === "string" && typeof second.content === "string";
  return areTexts ? `${first.content}\n\n${second.content}` : [...listParts(first), ...listParts(second)];
}

/** Anthropic's format has tool results inside a user turn, with room for text after them. */
function joinUserTurns(messages: ChatMessage[]): ChatMessage[] {
  const shaped: ChatMessage[] = [];
  for (const message of messages) {
    const last = shaped.at(-1);
    if (message.role === "user" && last?.role === "user") last.content = [...listParts(last), ...listParts(message)];
    else shaped.push(message);
  }
  return shaped;
}

/** DeepSeek and Kimi want the field on each of their turns, also where it was empty or another model spoke. */
function returnReasoning(messages: ChatMessage[], { compat }: Model<Api>): void {
  if (!(compat as OpenAICompletionsCompat | undefined)?.requiresReasoningContentOnAssistantMessages) return;
  for (const message of messages) {
    if (message.role === "assistant") message.reasoning_content ??= "";
  }
}

/**
 * Requests with one key go to the same cache. It comes from the start of the conversation, so it outlasts a restart.
 * Anthropic has none, and given one pi-ai would keep the conversation on Anthropic's servers.
 */
export function deriveCacheKey({ provider, api }: Model<Api>, messages: Message[]): string | undefined {
  if (api === "anthropic-messages" && provider !== "openrouter") return undefined;
  const starts = messages.slice(0, 2).map(({ content }) => (typeof content === "string" ? content.slice(0, 4000) : ""));
  return sha256(starts.join("\n")).slice(0, 32);
}
