// Asks the side model whether a proposed loop is one, while the agent waits.
import { setTimeout as sleep } from "node:timers/promises";
import { joinPhrases } from "../../core/language.ts";
import { formatSideAdvice } from "../advice.ts";
import type { SupervisorFinding } from "../finding.ts";
import { m } from "../messages.ts";
import type { SideContext } from "./context.ts";
import type { SideQuestions } from "./questions.ts";
import type { WorkQueue } from "./queue.ts";

const TURNS_SHOWN = 3;
const LONGEST_WAIT_MS = 10_000;
const WAIT_AGAIN_AFTER_MS = 5 * 60_000;

export interface ProposedLoop {
  stepsAgo: readonly number[];
  /** The lines of the error that repeats, if one does. */
  errors: string;
  earlierRemarks: readonly string[];
}

export interface LoopOpinion {
  /** Undefined where the side model is down or late. */
  isLoop?: boolean;
  /** Reports the root cause as a finding about this loop: now, or whenever a late answer comes. */
  reportCause(loop: Pick<SupervisorFinding, "loop" | "signature" | "excerpt">): Promise<void>;
}

export function createLoopConfirmer(
  { project, memory, recent, earlierState, listRecalledLessons, report }: SideContext,
  questions: SideQuestions,
  queue: WorkQueue,
  onError: (error: unknown) => void,
) {
  let slowUntil = earlierState?.slowUntil ?? 0;
  /** The side model has kept the agent waiting lately, and has not answered about a loop since. */
  const isSlow = () => Date.now() < slowUntil;

  async function askKnowledgeService(errors: string) {
    if (!project.settings.lessons?.queryUrl || !errors) return [];
    const store = await memory.store();
    const lessons = await store.askEndpoint(errors, 3);
    return lessons.filter(({ confirmed }) => confirmed);
  }

  async function diagnose({ stepsAgo, errors, earlierRemarks }: ProposedLoop) {
    const stretch = recent.stretch(TURNS_SHOWN);
    try {
      const lessons = [...(await askKnowledgeService(errors)), ...listRecalledLessons().reverse()];
      const diagnosis = await questions.diagnoseLoop({ stretch, stepsAgo, lessons, earlierRemarks }, queue.signal);
      slowUntil = 0;
      return diagnosis;
    } catch (error) {
      if (!queue.signal.aborted) onError(error);
      return undefined;
    }
  }

  return {
    isSlow,
    slowUntil: () => slowUntil,
    /** `signal` cuts the wait short. */
    async confirm(proposed: ProposedLoop, signal?: AbortSignal): Promise<LoopOpinion> {
      const diagnosing = diagnose(proposed);
      const waiting = sleep(isSlow() ? 0 : LONGEST_WAIT_MS, "late" as const, { signal, ref: false });
      const answer = await Promise.race([diagnosing, waiting.catch(() => "late" as const)]);
      if (answer === "late" && !isSlow()) slowUntil = Date.now() + WAIT_AGAIN_AFTER_MS;

      const reportCause: LoopOpinion["reportCause"] = async (loop) => {
        const diagnosis = await diagnosing;
        if (!diagnosis?.cause || diagnosis.isLoop === false) return;
        const { problem, cause } = diagnosis;
        const message = joinPhrases([problem !== "" && m.loopProblem(problem), m.rootCause(cause)]);
        const advice = formatSideAdvice(`Root cause: ${cause}`, diagnosis.advice);
        await report({ kind: "intervention", message, advice, ...loop }, diagnosis.shown);
      };

      if (answer !== "late") return { isLoop: answer?.isLoop, reportCause };
      return { reportCause: async (loop) => queue.add("loop", () => reportCause(loop)) };
    },
  };
}
