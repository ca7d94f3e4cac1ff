// Decides which of the waiting messages a hook carries to the agent.
import { formatRefusalAdvice } from "../advice.ts";
import { asString, type Fields } from "../agents/adapter.ts";
import { readOutcome } from "../detect/outcome.ts";
import { createStepEvent } from "../event.ts";
import type { Supervision } from "../supervision.ts";
import type { HookDialect } from "./dialects/dialect.ts";
import type { HookStore, PendingMessage } from "./store.ts";

/** What it gives is taken out of the store. The rest waits for a later hook. */
export function takeDueMessages(
  dialect: HookDialect,
  payload: Fields,
  store: HookStore,
  supervision: Supervision,
): PendingMessage[] {
  if (!dialect.chooseReply(payload)) return [];
  const event = payload.hook_event_name;
  const current = store.listWaiting().filter(supervision.isCurrent);
  // A notice with no advice is for the user, who is shown it with the next prompt.
  if (event === "UserPromptSubmit") return store.take(current);

  const withAdvice = current.filter(({ advice }) => advice);
  const lastAttempt = supervision.lastAttempt();
  if (event === "Stop") {
    // To refuse a stop gives the model one more step, which only unsolved work is worth.
    const isWorthAStep = dialect.needsRefusals && lastAttempt?.failure && !payload.stop_hook_active;
    return isWorthAStep ? store.take(withAdvice) : [];
  }
  if (event !== "PreToolUse") return store.take(withAdvice);

  // A new call may be the one that mends the failure. So a call is refused only where it is the very call that has
  // just failed, or where the failure has come back once more while its advice waited.
  const nextCall = createStepEvent(asString(payload.tool_name), payload.tool_input, "", false).step;
  const isRerun = readOutcome(nextCall).call === lastAttempt?.call;
  const isWorthARefusal = current.some((message) => message.signature && (isRerun || store.hasRecurred(message)));
  if (!isWorthARefusal) return [];

  const [first, ...rest] = store.take(withAdvice);
  return first ? [{ ...first, advice: `${formatRefusalAdvice()}\n\n${first.advice}` }, ...rest] : [];
}
