// Runs the user's hooks at a conversation's start and end, on a prompt, and when the model stops.
// A "session" here is Claude Code's word for a conversation.
import type { Event } from "../../core/events.ts";
import { Failure } from "../../core/failure.ts";
import type { Note, StepHook } from "../../core/feature.ts";
import { createId } from "../../core/hash.ts";
import type { HookEvent } from "../../core/settings/hooks.ts";
import { createCallHooks, type HookHost } from "./calls.ts";
import { fireHooks } from "./fire.ts";
import { m } from "./messages.ts";

/** As in Claude Code. */
const MAX_STOPS_REFUSED = 8;

/** What has happened since the hooks last ran. It is noted before this file is loaded. */
export interface PendingHookEvents {
  /** Why a session starts, in Claude Code's words. Absent once its hooks have run. */
  start?: "startup" | "resume" | "clear" | "compact";
  /** The line that the user typed. */
  prompt?: string;
}

export function createHookRunner(host: HookHost, pending: PendingHookEvents) {
  const notes: { start?: Note; prompt?: Note } = {};
  /** The id of the conversation for which SessionStart has run, and SessionEnd has not. */
  let startedSession: string | undefined;
  /** Why a hook around a tool call wants the execution to end. */
  let halt: string | undefined;
  /** How many lines of the user's have reached the model. */
  let inputCount = 0;
  let ending: Promise<unknown> | undefined;

  /** `name` is what a matcher is held against. Without one, every hook of the event runs. */
  function fire(event: HookEvent, fields: object, signal: AbortSignal, name?: string) {
    // A hook with an `if` is about tool calls, so it never runs here.
    const hooks = (host.project.setup?.hooks ?? [])
      .filter((hook) => hook.event === event && !hook.condition)
      .filter((hook) => name === undefined || hook.matches(name));
    if (hooks.length > 0 && event !== "SessionEnd") host.emit({ type: "progress", message: m.running(event) });
    return fireHooks(host, hooks, fields, signal);
  }

  const toNote = (key: string, context: string | undefined) =>
    context ? { key, text: `From the user's hooks:\n${context}` } : undefined;

  async function prepare(signal: AbortSignal): Promise<void> {
    await ending;
    const { start, prompt } = pending;
    if (start) {
      const { context, block } = await fire("SessionStart", { source: start }, signal, start);
      pending.start = undefined;
      startedSession = host.conversation().id;
      if (block) host.emit({ type: "notice", level: "warning", message: block });
      // After a summary, the earlier note holds unless a hook gives a new one.
      if (context || start !== "compact") notes.start = toNote("hook:start", context);
    }

    if (prompt === undefined) return;
    pending.prompt = undefined;
    inputCount++;
    await checkPrompt(prompt, signal);
  }

  async function checkPrompt(prompt: string, signal: AbortSignal): Promise<void> {
    const answer = await fire("UserPromptSubmit", { prompt }, signal);
    const refusal = answer.halt ?? answer.block;
    if (refusal !== undefined) throw new Failure("not_allowed", m.refusedPrompt(refusal));
    notes.prompt = toNote(`hook:prompt:${createId()}`, answer.context);
  }

  function watchStops(event: "Stop" | "SubagentStop"): StepHook {
    let refusals = 0;
    let countedInput = inputCount;

    return async ({ text, calls }, signal) => {
      if (halt !== undefined) return { action: "fail", failure: new Failure("not_allowed", m.stopped(halt)) };
      if (calls.length > 0) return undefined;

      // Each new line of the user's starts the count again.
      if (countedInput !== inputCount) refusals = 0;
      countedInput = inputCount;

      const answer = await fire(event, { stop_hook_active: refusals > 0, last_assistant_message: text }, signal);
      if (answer.halt) host.emit({ type: "notice", level: "info", message: m.stopped(answer.halt) });
      const reason = answer.block ?? answer.context;
      if (reason === undefined || answer.halt !== undefined) return undefined;

      refusals++;
      if (refusals <= MAX_STOPS_REFUSED) return { action: "continue", text: `A hook asks you to go on: ${reason}` };
      host.emit({ type: "notice", level: "warning", message: m.keptGoing(MAX_STOPS_REFUSED) });
      return undefined;
    };
  }

  function end(reason: "clear" | "resume" | "other"): Promise<unknown> | undefined {
    const fields = { session_id: startedSession, reason };
    if (startedSession) ending = fire("SessionEnd", fields, new AbortController().signal, reason);
    startedSession = undefined;
    return ending;
  }

  return {
    guard: createCallHooks(host, (reason) => {
      halt = reason;
    }),
    prepare,
    checkPrompt,
    end,
    notes: () => [notes.start, notes.prompt].filter((note) => note !== undefined),
    afterStep: watchStops("Stop"),
    watchSubagent: () => watchStops("SubagentStop"),
    observe({ type }: Event): void {
      if (type === "ended") halt = undefined;
      if (type === "cleared") void end("clear");
      if (type === "resumed") void end("resume");
    },
  };
}
