import { toFailure } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import { localize, type Phrase } from "../../core/language.ts";
import type { HookEvent } from "../../core/settings/hooks.ts";
import { isTrusted } from "../../core/settings/trust.ts";
import type { Hook } from "../../core/setup/hooks.ts";
import { combineAnswers, type HookAnswer, readHookAnswer } from "./answer.ts";
import { m } from "./messages.ts";
import { runHookProcess } from "./process.ts";

/** Claude Code's time-outs, in seconds. */
const USUAL_SECONDS = 600;
const SHORTER_SECONDS: Partial<Record<HookEvent, number>> = { UserPromptSubmit: 30, SessionEnd: 1.5 };
const MAX_SECONDS_AT_END = 60;

/** Runs the hooks of one event side by side, and a command that is listed twice only once. */
export async function fireHooks(host: Host, hooks: Hook[], fields: object, signal: AbortSignal): Promise<HookAnswer> {
  const distinct = new Map(hooks.map((hook) => [JSON.stringify([hook.command, hook.args, hook.file.base]), hook]));
  const waitedFor: Promise<HookAnswer>[] = [];
  for (const hook of distinct.values()) {
    const running = runHook(host, hook, fields, signal);
    if (!hook.async) waitedFor.push(running);
  }
  const answers = await Promise.all(waitedFor);
  signal.throwIfAborted();
  return combineAnswers(answers);
}

/** It never throws. A hook that fails or runs out of time is reported, and decides nothing. */
async function runHook(host: Host, hook: Hook, fields: object, signal: AbortSignal): Promise<HookAnswer> {
  const { project, emit } = host;
  const { event, command, file } = hook;
  const warn = (message: Phrase): HookAnswer => {
    emit({ type: "notice", level: "warning", message });
    return {};
  };
  const wanted = hook.timeout || SHORTER_SECONDS[event] || USUAL_SECONDS;
  const seconds = event === "SessionEnd" ? Math.min(wanted, MAX_SECONDS_AT_END) : wanted;
  const input = {
    session_id: host.conversation().id,
    transcript_path: "",
    cwd: project.dir,
    permission_mode: "default",
    hook_event_name: event,
    ...fields,
  };

  try {
    // The model may have edited the script, which would then run outside the sandbox. A hook that guards calls refuses
    // them meanwhile, so that editing its script is no way to switch it off.
    if (file.owner === "project" && !(await isTrusted(project, file.path))) {
      const message = m.noLongerTrusted(file.path);
      return event === "PreToolUse" ? { block: localize(message, "en") } : warn(message);
    }

    const ended = await runHookProcess(project, hook, input, seconds, signal);
    if (ended.ending === "cancelled") return {};
    if (ended.ending === "timeout") return warn(m.timedOut(event, command, seconds));

    const mask = (text: string) => project.redactor.mask(text);
    const answer = readHookAnswer(event, ended);
    if (answer.error) return warn(m.failed(event, command, answer.error));
    if (answer.message) warn(answer.message);
    return { ...answer, block: answer.block && mask(answer.block), context: answer.context && mask(answer.context) };
  } catch (error) {
    return signal.aborted ? {} : warn(m.failed(event, command, localize(toFailure(error).text, project.language)));
  }
}
