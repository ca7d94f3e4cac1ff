// Decides what the side model is asked, and when. Only `review` and a loop's confirmation are waited for.
import { Failure, toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { SUPERVISOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import { formatSideAdvice } from "../advice.ts";
import type { SupervisedEvent } from "../event.ts";
import type { SupervisorFinding } from "../finding.ts";
import { m } from "../messages.ts";
import { takeLastTurns } from "../recent.ts";
import type { SideContext, SideModelState } from "./context.ts";
import { createLessonWriter } from "./lesson-writer.ts";
import { createLoopConfirmer } from "./loop-confirmer.ts";
import { openSideModel } from "./model.ts";
import { createQuestions } from "./questions.ts";
import { createWorkQueue } from "./queue.ts";

const SCAN_TURNS = 3;
const REVIEW_TURNS = 10;

/** A frustration that no fix has followed within this many turns is forgotten. */
const FRUSTRATION_TURNS = 10;

interface EndedTurn {
  turn: number;
  stretch: SupervisedEvent[];
  /** A routine review of it is coming anyway. */
  isReviewed: boolean;
  /** The user asked for a lesson in so many words, and it is being written. */
  isLessonRequested: boolean;
}

export type Advisor = ReturnType<typeof createAdvisor>;

export function createAdvisor(context: SideContext) {
  const { project, recent, report, notify } = context;
  const { scan = {}, frustration = true, analyseEveryTurns = 0 } = project.settings.supervisor ?? {};
  const { enabled: scansForRisk = true, threshold = SUPERVISOR_DEFAULTS.threshold } = scan;

  const model = openSideModel(project, { spent: context.earlierState?.spent });
  const questions = createQuestions(model, project.redactor);
  const queue = createWorkQueue(notifyOnce);
  const lessons = createLessonWriter(context, model, queue);
  const loops = createLoopConfirmer(context, questions, queue, notifyOnce);

  /** Frustration is noticed only to make a lesson of it. */
  const scansForFrustration = frustration && lessons.isEnabled;
  const notified = new Set<"budget" | "fault">();
  let lastTroubledTurn = -1;
  let frustratedTurn: number | undefined;

  /** One notice for a side model that does not work, and one for a spent budget. */
  function notifyOnce(error: unknown) {
    const { reason, text } = toFailure(error);
    const kind = reason === "token_budget_exceeded" ? "budget" : "fault";
    if (!notified.has(kind)) notify(m.goesOn(text));
    notified.add(kind);
  }

  async function reviewStretch(stretch: SupervisedEvent[], why: string, signal: AbortSignal, signature?: string) {
    const { hasProblem, summary, advice, isWorthALesson, shown } = await questions.review(stretch, why, signal);
    if (isWorthALesson) await lessons.learn(stretch, "review");
    if (!hasProblem) return { summary };

    const message = m.risk(summary, advice);
    const finding = await report(
      { kind: "risk", message, advice: formatSideAdvice(summary, advice), signature },
      shown,
    );
    return { summary, finding };
  }

  async function scanTurn({ turn, stretch, isReviewed, isLessonRequested }: EndedTurn, signal: AbortSignal) {
    const { risk, frustrated, solved, keep } = await questions.scan(takeLastTurns(stretch, SCAN_TURNS), signal);

    if (frustratedTurn !== undefined && turn - frustratedTurn > FRUSTRATION_TURNS) frustratedTurn = undefined;
    if (scansForFrustration && frustrated && frustratedTurn === undefined) {
      frustratedTurn = turn;
      await report({ kind: "frustration", message: m.frustration });
    }

    if (solved && frustratedTurn !== undefined) {
      // The trouble began before the user complained of it.
      const detour = takeLastTurns(stretch, turn - frustratedTurn + SCAN_TURNS);
      if (!isLessonRequested) await lessons.learn(detour, "frustration");
      frustratedTurn = undefined;
    } else if (keep && !isLessonRequested) {
      await lessons.learn(stretch, "request");
    }

    const isRisky = scansForRisk && risk > threshold;
    if (isRisky && !isReviewed) await reviewStretch(stretch, `A scan rated the risk ${risk} of 10.`, signal);
  }

  return {
    usage: model.usage,
    loops,
    getState: (): SideModelState => ({ spent: model.usage().spent, slowUntil: loops.slowUntil() }),

    writeRequestedLesson: () => lessons.learn(recent.stretch(REVIEW_TURNS), "request"),

    /** For a failure or a doubt. Only a turn's first is reviewed, or a long repair would spend the budget. */
    reviewTrouble(why: string, signature?: string) {
      if (lastTroubledTurn === recent.turn()) return;
      lastTroubledTurn = recent.turn();
      const stretch = recent.stretch(SCAN_TURNS);
      queue.add("trouble", (signal) => reviewStretch(stretch, why, signal, signature));
    },

    async endTurn(isLessonRequested: boolean) {
      const turn = recent.turn();
      const stretch = recent.stretch(REVIEW_TURNS + SCAN_TURNS);
      const isReviewed = analyseEveryTurns > 0 && turn % analyseEveryTurns === 0;

      if (isLessonRequested) await lessons.learn(takeLastTurns(stretch, REVIEW_TURNS), "request");
      await lessons.resume().catch(notifyOnce);

      if (scansForRisk || scansForFrustration) {
        // After a frustration a lesson has been promised, and this scan may be the one that finds the problem solved.
        const isForLesson = frustratedTurn !== undefined;
        const ended = { turn, stretch, isReviewed, isLessonRequested };
        queue.add("scan", (signal) => scanTurn(ended, signal), { isForLesson });
      }
      if (isReviewed) queue.add("routine", (signal) => reviewStretch(stretch, "A routine review.", signal));
    },

    async review(focus: string, signal: AbortSignal): Promise<{ message: Phrase; finding?: SupervisorFinding }> {
      const stretch = recent.stretch(Infinity);
      if (stretch.length === 0) throw new Failure("invalid_input", m.nothingToReview);
      const why = `The user asked for a review. ${focus}`;
      const { summary, finding } = await reviewStretch(stretch, why, AbortSignal.any([signal, queue.signal]));
      return { message: finding?.message ?? m.noRisk(summary), finding };
    },

    async close({ wait = true } = {}) {
      const onLongWait = () => {
        if (lessons.hasUnfinished()) notify(m.finishingLesson);
      };
      await queue.close({ wait, onLongWait });
      if (lessons.hasUnfinished()) notify(m.lessonPostponed);
    },
  };
}
