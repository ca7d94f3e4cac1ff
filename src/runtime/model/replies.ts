// Replies that arrive whole, with status 200, and are still no answer.
import type { AssistantMessage, Message } from "@earendil-works/pi-ai";
import { Failure } from "../../core/failure.ts";
import { parseJson } from "../../core/records.ts";
import { isRecord } from "../../core/schema.ts";
import { m } from "./messages.ts";

/** How models write a call before the server parses it. Each is followed by the tool's name. */
const CALL_MARKUP = {
  deepSeek: /<[｜|]+\s*(?:DSML|tool▁call)/,
  qwenAndGlm: /<tool_call>|<function=/,
  kimi: /<\|tool_calls?_(?:section_)?begin\|>/,
  mistral: /\[TOOL_CALLS\]/,
  claudeAndMiniMax: /<invoke name=/,
  gemma: /<\|tool_call>|<start_function_call>/,
  llama: /<\|python_tag\|>/,
  gptOss: /\bto=functions\./,
};

/** A fenced block of code, or code between backquotes. */
const QUOTED_CODE = /```[\s\S]*?```|`[^`\n]*`/g;
/** What may follow a call's JSON: the end of a code fence, or a tag such as `</tools>`. */
const CLOSING_MARK = /(?:```|<\/\w+>)$/;
/** A bracket that starts a line, or follows an opening fence or tag there, as in `<tools>{`. */
const JSON_START = /(?<=^|^```\w*|^<\w+>) ?[[{]/gm;

/** How many of an answer's last lines that open a bracket are tried as the start of a call. */
const MAX_JSON_STARTS = 5;

/**
 * Throws where the reply makes no tool call, and its public text, `answer`, is empty or is a call written as text.
 * The reply to a request without tools is left for its caller to judge.
 */
export function checkReply(reply: AssistantMessage, answer: string, [system]: Message[]): void {
  const tools = system?.role === "system" ? system.toolsAdded : undefined;
  if (!tools || reply.content.some((part) => part.type === "toolCall")) return;
  if (!answer.trim()) {
    throw new Failure("provider_invalid_response", reply.stopReason === "length" ? m.onlyReasoning : m.emptyAnswer);
  }
  const names = tools.map(({ name }) => name);
  if (hasCallMarkup(answer, names) || endsInCall(answer, names)) {
    throw new Failure("provider_invalid_response", m.callAsText);
  }
}

/** Markup that is quoted as code is only being talked about. */
function hasCallMarkup(answer: string, names: string[]): boolean {
  const prose = answer.replace(QUOTED_CODE, "");
  return Object.values(CALL_MARKUP).some((markup) => {
    const start = prose.search(markup);
    if (start < 0) return false;
    const nextWords = prose.slice(start, start + 200).match(/[\w-]+/g) ?? [];
    return nextWords.some((word) => names.includes(word));
  });
}

/** Small models end their answer with the call's JSON: bare, in a code fence, or in tags of their own making. */
function endsInCall(answer: string, names: string[]): boolean {
  const text = answer.trim().replace(CLOSING_MARK, "");
  const starts = Array.from(text.matchAll(JSON_START), ({ index }) => index);
  return starts.slice(-MAX_JSON_STARTS).some((start) => {
    const [parsed] = [parseJson(text.slice(start))].flat();
    const call = isRecord(parsed) && isRecord(parsed.function) ? parsed.function : parsed;
    return isRecord(call) && names.includes(String(call.name)) && ("arguments" in call || "parameters" in call);
  });
}
