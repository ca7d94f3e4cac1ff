import { Failure } from "../../core/failure.ts";
import type { Host, Turn } from "../../core/feature.ts";
import { localize } from "../../core/language.ts";
import { m } from "./messages.ts";

/** The user is watching, and can cancel it. */
const TIMEOUT_SECONDS = 24 * 60 * 60;

/** `!command`. It makes no request, but the model reads what happened at the next one. */
export async function runOwnCommand(host: Host, command: string, turn: Turn): Promise<void> {
  // Piped text may be anyone's, such as the body of a ticket.
  if (!host.ask && !host.allowed.has("shell")) throw new Failure("not_allowed", m.ownCommandNeedsAllow);
  if (!command) throw new Failure("invalid_call", m.ownCommandUsage);
  const { signal } = turn;
  const outcome = await host.callTool("bash", { command, timeout: TIMEOUT_SECONDS }, { origin: "user", signal });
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
