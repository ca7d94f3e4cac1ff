// The one path to a tool, whoever calls it: the model, the user, an MCP client or kcode itself.
import type { Emit } from "../core/events.ts";
import { Failure, toFailure } from "../core/failure.ts";
import { joinPhrases, mapPhrase, type Phrase } from "../core/language.ts";
import { isDenial } from "../core/reasons.ts";
import { maskData, type Redactor } from "../core/redact.ts";
import type { Caller, Guard, Tool, ToolCall, ToolOutcome, ToolResult } from "../core/tool.ts";
import { parseToolArguments } from "./arguments.ts";
import { m } from "./messages.ts";

export interface Toolbox {
  /** The only path to a tool: checks the arguments, passes the guards, masks the result and reports it. */
  call(tool: Tool, args: unknown, caller: Caller, agentGuard?: Guard): Promise<ToolOutcome>;
}

export interface FinishedCall {
  tool: Tool;
  caller: Caller;
  outcome: ToolOutcome;
}

/** How long a cancelled tool may take to clean up before kcode says that it has not. */
const CLEANUP_MS = 5000;

export function createToolbox(options: {
  /** These come before an agent's own guard, and `guards` after it. */
  outermost?: readonly Guard[];
  guards: readonly Guard[];
  redactor: Redactor;
  emit: Emit;
  onFinished(call: FinishedCall): void;
}): Toolbox {
  const { outermost = [], guards, redactor, emit, onFinished } = options;
  let callCount = 0;

  /** Once a tool has changed files, nothing that goes wrong in a guard on the way out may say that it has not. */
  async function runGuarded(id: string, call: ToolCall, [guard, ...rest]: readonly Guard[]): Promise<ToolResult> {
    if (!guard) return runTool(id, call, emit);
    let inner: ToolResult | undefined;
    try {
      return await guard(call, async (passed) => {
        inner = await runGuarded(id, passed, rest);
        return inner;
      });
    } catch (error) {
      if (!inner?.changed?.length) throw error;
      if (call.signal.aborted) return inner;
      const problem = joinPhrases([m.changedThenFailed, toFailure(error, "tool_failed").text], " ");
      emit({ type: "notice", level: "warning", message: problem });
      return { ...inner, text: joinPhrases([inner.text, problem]) };
    }
  }

  return {
    async call(tool, raw, caller, agentGuard) {
      const commonFields = {
        type: "tool",
        id: String(++callCount),
        name: tool.name,
        effect: tool.effect,
        agent: caller.agent,
        typed: caller.origin === "user" || undefined,
      } as const;
      let subject: string | undefined;
      let corrections: Phrase[] = [];
      let outcome: ToolOutcome;
      try {
        caller.signal.throwIfAborted();
        const { args, notes } = parseToolArguments(tool, raw);
        corrections = notes;
        subject = tool.subject?.(args);
        redactor.readSecretsFiles(subject);
        emit({ ...commonFields, state: "started", subject, args });

        const call = { ...caller, id: commonFields.id, tool, args, needs: tool.needs?.(args, caller) ?? [] };
        const allGuards = [...outermost, agentGuard, ...guards].filter((guard) => guard !== undefined);
        const result = await runGuarded(call.id, call, allGuards);
        outcome = { ...result, state: classifyResult(result, caller), reason: result.unsettled };
      } catch (error) {
        outcome = caller.signal.aborted ? { state: "cancelled", text: m.cancelled } : toFailedOutcome(error, caller);
      }

      if (corrections.length > 0) outcome.text = joinPhrases([outcome.text, ...corrections]);
      // A command may have made a secrets file and printed it.
      if (tool.effect !== "read") redactor.readSecretsFiles(subject);
      outcome = maskOutcome(outcome, redactor, subject);
      outcome.call = { effect: tool.effect, subject: subject && redactor.mask(subject) };

      onFinished({ tool, caller, outcome });
      const { state, reason, summary, diff, text } = outcome;
      emit({ ...commonFields, state, reason, subject, message: summary, diff, output: text });
      return outcome;
    },
  };
}

function classifyResult({ failed }: ToolResult, { signal }: Caller): ToolOutcome["state"] {
  if (!failed) return "done";
  return signal.aborted ? "cancelled" : "failed";
}

/** Waits for the tool, after a cancellation too: a write in flight finishes, and a process tree ends. */
async function runTool(id: string, { tool, args, needs: _, ...caller }: ToolCall, emit: Emit): Promise<ToolResult> {
  const { signal } = caller;
  signal.throwIfAborted();
  const interrupted = (unsettled: ToolResult["unsettled"]) => ({ text: m.cancelled, failed: true, unsettled });
  let timer: NodeJS.Timeout | undefined;
  let onAbort = () => {};
  const abandoned = new Promise<ToolResult>((resolve) => {
    onAbort = () => {
      timer = setTimeout(resolve, CLEANUP_MS, interrupted("cleanup_incomplete"));
    };
  });
  signal.addEventListener("abort", onAbort);
  try {
    const progress = (message: Phrase) => emit({ type: "progress", message });
    const output = (text: string) => emit({ type: "output", id, text });
    return await Promise.race([tool.run(args, { ...caller, progress, output }), abandoned]);
  } catch (error) {
    if (signal.aborted && tool.effect !== "read") return interrupted("write_result_unknown");
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", onAbort);
  }
}

/** The text of an unexpected error, such as a library's, helps the model. It is not shown to people or stored. */
export function toFailedOutcome(error: unknown, { origin }: Caller): ToolOutcome {
  const { reason, text } = toFailure(error, "tool_failed");
  const isUnexpected = !(error instanceof Failure) && reason === "tool_failed";
  const detail = isUnexpected && origin === "model" ? String(error) : undefined;
  if (isDenial(reason)) return { state: "denied", reason, text: joinPhrases([`${reason}:`, text], " "), summary: text };
  return { state: "failed", reason, text: joinPhrases([text, detail]), summary: text };
}

function maskOutcome(outcome: ToolOutcome, redactor: Redactor, source: string | undefined): ToolOutcome {
  const mask = (text: string) => redactor.mask(text, source);
  const { text, summary, diff, data } = outcome;
  return {
    ...outcome,
    text: mapPhrase(text, mask),
    summary: summary && mapPhrase(summary, mask),
    diff: diff && mask(diff),
    data: maskData(redactor, data),
  };
}
