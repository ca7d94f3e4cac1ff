import { Failure } from "../../core/failure.ts";
import type { Host, Turn } from "../../core/feature.ts";
import { localize } from "../../core/language.ts";
import { m } from "./messages.ts";
import { MAX_TIMEOUT_SECONDS } from "./time-limits.ts";

/** `!command`. It makes no request, but the model reads what happened at the next one. */
export async function runOwnCommand(host: Host, command: string, turn: Turn): Promise<void> {
  // Piped text may be anyone's, such as the body of a ticket.
  if (!host.ask && !host.allowed.has("shell")) throw new Failure("not_allowed", m.ownCommandNeedsAllow);
  if (!command) throw new Failure("invalid_call", m.ownCommandUsage);

  // The user is watching and can cancel the command, so it gets the longest time-out.
  const { signal } = turn;
  const outcome = await host.callTool("bash", { command, timeout: MAX_TIMEOUT_SECONDS }, { origin: "user", signal });
  const { output } = (outcome.data ?? {}) as { output?: string };
  if (output !== undefined) {
    const shown = host.project.redactor.mask(command);
    turn.remember(`The user ran this command themselves:\n$ ${shown}\n${localize(outcome.text, "en")}`);
    // The failure below says how it ended.
    turn.report(outcome.failed ? output.trimEnd() : outcome.text, outcome.data);
  }
  signal.throwIfAborted();
  if (outcome.state !== "done") throw new Failure(outcome.reason ?? "not_passed", outcome.summary);
}
