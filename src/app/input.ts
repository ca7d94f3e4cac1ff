// Wraps the work of one input: it starts the Execution, and turns however the work ends into an outcome.
import type { Event } from "../core/events.ts";
import { toFailure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { REASONS } from "../core/reasons.ts";
import { getWholeText, type InputLine } from "./dispatch.ts";
import { Execution } from "./execution.ts";
import { adviseOnRecovery } from "./recovery.ts";
import type { ProjectSession } from "./session.ts";

export type EndedEvent = Extract<Event, { type: "ended" }>;
export type InputOutcome = Omit<Extract<Event<Phrase>, { type: "ended" }>, "type" | "input">;

/** The log has the whole text in the prompt, so its copy of the line is only for showing. */
const MAX_SHOWN_LINE = 20_000;

/** `release` is called once the input has reached a model, a tool or the user. */
export async function runInput(
  session: ProjectSession,
  { number, line, signal, release }: { number: number; line: InputLine; signal: AbortSignal; release(): void },
  work: () => Promise<void>,
): Promise<InputOutcome> {
  const { project } = session;
  const execution = new Execution(release);
  // The mask sees well past the cut, since half a secret would not be recognised.
  const text = project.redactor.mask(getWholeText(line).slice(0, 2 * MAX_SHOWN_LINE)).slice(0, MAX_SHOWN_LINE);
  session.running = execution;
  session.log.beginInput(execution.id, text);
  const started = { type: "started", input: number } as const;
  session.emit(session.callDetails ? { ...started, text } : started);

  const outcome = await awaitOutcome(work(), signal, project);
  const { unsettled, unreportedEffects, stoppedBy } = execution;
  if (unreportedEffects.size > 0) {
    const list = [...unreportedEffects].map((effect) => `- ${effect}`).join("\n");
    session.log.add({ type: "note", text: `This happened outside your own calls, and was not undone:\n${list}` });
  }

  if (unsettled && outcome.status === "cancelled") {
    outcome.reason = unsettled;
    outcome.message = REASONS[unsettled];
  }
  if (stoppedBy && outcome.message && outcome.reason === stoppedBy.reason) {
    outcome.message = adviseOnRecovery(session, stoppedBy, outcome.message);
  }

  const facts = execution.hasStartedWork ? execution.toFacts(session.ledger.path) : undefined;
  if (facts) session.lastExecution = { ...facts, status: outcome.status, reason: outcome.reason };
  return { ...outcome, facts };
}

/** Work that finished counts as done, even where a cancellation came too late to stop it. */
export async function awaitOutcome(work: Promise<void>, signal: AbortSignal, { env }: Project): Promise<InputOutcome> {
  try {
    await work;
    return { status: "ok" };
  } catch (error) {
    if (signal.aborted) return { status: "cancelled" };
    const failure = toFailure(error);
    return { status: "failed", reason: failure.reason, message: failure.explain(env) };
  }
}
