// What a hook's exit code and output mean, as Claude Code's reference of hooks has it.
import { parseJson } from "../../core/records.ts";
import { isRecord } from "../../core/schema.ts";
import type { HookEvent } from "../../core/settings/hooks.ts";
import { shortenWithCount } from "../../core/shorten.ts";

export interface HookAnswer {
  /** Why the call, the prompt or the stop is refused. After a call, it is a complaint for the model. */
  block?: string;
  /** Why the whole execution must end. */
  halt?: string;
  permission?: { action: "allow" | "ask"; reason: string };
  updatedInput?: Record<string, unknown>;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** It failed, which blocks nothing. */
  error?: string;
}

const BLOCKING_CODE = 2;
const MAX_CHARS = 10_000;
/** For these, plain output is context for the model. */
const TAKES_PLAIN_TEXT: HookEvent[] = ["UserPromptSubmit", "SessionStart"];

export function readHookAnswer(
  event: HookEvent,
  ended: { code: number | null; stdout: string; stderr: string },
): HookAnswer {
  const { code, stdout, stderr } = ended;
  const json = stdout.startsWith("{") ? parseJson(stdout) : undefined;
  const answer = isRecord(json) ? readJsonAnswer(json) : {};
  if (code === BLOCKING_CODE) return { ...answer, block: answer.block || asText(stderr) || "(no reason given)" };
  if (isRecord(json)) return answer;
  if (code !== 0) return { error: asText(stderr.split("\n")[0]) || `exit ${code}` };
  return TAKES_PLAIN_TEXT.includes(event) ? { context: asText(stdout) } : {};
}

function readJsonAnswer(json: Record<string, unknown>): HookAnswer {
  const specific = isRecord(json.hookSpecificOutput) ? json.hookSpecificOutput : {};
  // `approve` and `block` are the older words for a decision about a call.
  const decision = specific.permissionDecision ?? (json.decision === "approve" ? "allow" : undefined);
  const reason = asText(specific.permissionDecisionReason ?? json.reason);
  // kcode cannot put a call off until later, so a deferred one does not run.
  const isBlocked = decision === "deny" || decision === "defer" || json.decision === "block";
  return {
    block: isBlocked ? reason || "(no reason given)" : undefined,
    halt: json.continue === false ? asText(json.stopReason) : undefined,
    permission: decision === "allow" || decision === "ask" ? { action: decision, reason } : undefined,
    updatedInput: isRecord(specific.updatedInput) ? specific.updatedInput : undefined,
    context: asText(specific.additionalContext),
    message: asText(json.systemMessage),
  };
}

const asText = (value: unknown): string => (typeof value === "string" ? shortenWithCount(value, MAX_CHARS) : "");

/** Merges the answers of one event's hooks. Any refusal holds, and `ask` wins over `allow`. */
export function combineAnswers(answers: HookAnswer[]): HookAnswer {
  const join = (part: "block" | "context") => answers.flatMap((answer) => answer[part] || []).join("\n") || undefined;
  const permissions = answers.flatMap(({ permission }) => permission ?? []);
  return {
    block: join("block"),
    context: join("context"),
    halt: answers.find(({ halt }) => halt !== undefined)?.halt,
    permission: permissions.find(({ action }) => action === "ask") ?? permissions[0],
    updatedInput: answers.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
  };
}
