import { setTimeout as sleep } from "node:timers/promises";
import { Failure, toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { SUPERVISOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { sideAdvice } from "../advice.ts";
import type { SupervisorFinding } from "../finding.ts";
import type { Happening } from "../happening.ts";
import type { Memory } from "../memory.ts";
import { m } from "../messages.ts";
import { lastTurns, type Recent } from "../recent.ts";
import { createLessonWriter } from "./lesson-writer.ts";
import { openSideModel } from "./model.ts";
import { questionsFor } from "./questions.ts";
import { createWorkQueue } from "./queue.ts";

const SCAN_TURNS = 3;
const REVIEW_TURNS = 10;
/** A frustration that no fix has followed by then is let go. */
const ARC_TURNS = 10;
/** How long a loop's advice waits for the side model. After that the rules' word stands. */
const CONFIRM_MS = 10_000;

/** `errors` are the loop's, and `history` is what was said about them in earlier conversations. */
interface ProposedLoop {
  errors: string;
  history: string[];
  signal?: AbortSignal;
}

export interface AdvisorPorts {
  project: Project;
  agent: string;
  memory: Memory;
  recent: Recent;
  recalled(): Lesson[];
  /** `shown` is the conversation that the finding may quote. */
  report(finding: Omit<SupervisorFinding, "step">, shown?: string): Promise<SupervisorFinding>;
  notice(message: Phrase): void;
}

export type Advisor = ReturnType<typeof createAdvisor>;

/** Decides what the side model is asked, and when. Only `review` and `confirmLoop` are waited for; the rest runs in the background. */
export function createAdvisor(ports: AdvisorPorts) {
  const { project, memory, recent, recalled, report, notice } = ports;
  const { scan = {}, frustration = true, analyseEveryTurns = 0 } = project.settings.supervisor ?? {};
  const { enabled: scans = true, threshold = SUPERVISOR_DEFAULTS.threshold } = scan;
  const model = openSideModel(project);
  const ask = questionsFor(model, project.redactor);
  const queue = createWorkQueue(sayOnce);
  const lessons = createLessonWriter(ports, model, queue);
  /** Frustration is noticed only to make a lesson of it. */
  const watchesMood = frustration && lessons.isEnabled;
  const said = new Set<boolean>();
  /** The side model has kept a loop waiting, and has not answered about one since. */
  let isSlow = false;
  let troubledTurn = -1;
  let frustratedTurn: number | undefined;

  /** One notice for a side model that does not work, and one for a spent budget. */
  function sayOnce(error: unknown) {
    const { reason, text } = toFailure(error);
    const spent = reason === "token_budget_exceeded";
    if (!said.has(spent)) notice(m.goesOn(text));
    said.add(spent);
  }

  async function analyse(stretch: Happening[], why: string, signal: AbortSignal, signature?: string) {
    const { problem, summary, advice, worth, shown } = await ask.review(stretch, why, signal);
    if (worth) await lessons.learn(stretch, "review");
    if (!problem) return { summary };
    const risk = {
      kind: "risk",
      message: m.risk(summary, advice),
      advice: sideAdvice(summary, advice),
      signature,
    } as const;
    return { summary, finding: await report(risk, shown) };
  }

  async function diagnoseLoop({ errors, history }: ProposedLoop) {
    const stretch = recent.stretch(SCAN_TURNS);
    const hasEndpoint = project.settings.lessons?.queryUrl && errors;
    const remote = hasEndpoint ? await (await memory.store()).askEndpoint(errors, 3) : [];
    const known = [...remote.filter(({ confirmed }) => confirmed), ...recalled().reverse()];
    const diagnosis = await ask.rootCause(stretch, known, history, queue.signal);
    isSlow = false;
    return diagnosis;
  }

  async function confirmLoop(proposed: ProposedLoop) {
    const diagnosing = diagnoseLoop(proposed).catch((error) => {
      if (!queue.signal.aborted) sayOnce(error);
      return undefined;
    });
    const deadline = sleep(isSlow ? 0 : CONFIRM_MS, "late" as const, { signal: proposed.signal, ref: false });
    const answer = await Promise.race([diagnosing, deadline.catch(() => "late" as const)]);
    isSlow = answer === "late";

    async function reportCause(about: Pick<SupervisorFinding, "loop" | "signature" | "excerpt">) {
      const diagnosis = await diagnosing;
      if (!diagnosis?.isLoop || !diagnosis.cause) return;
      const { problem, cause, advice, shown } = diagnosis;
      const words = { message: m.intervention(problem, cause), advice: sideAdvice(`Root cause: ${cause}`, advice) };
      await report({ kind: "intervention", ...words, ...about }, shown);
    }

    if (answer !== "late") return { isLoop: answer?.isLoop, reportCause };
    const reportLater: typeof reportCause = async (about) => queue.add("loop", () => reportCause(about));
    return { isLoop: undefined, reportCause: reportLater };
  }

  async function scanTurn(turn: number, stretch: Happening[], analysed: boolean, kept: boolean, signal: AbortSignal) {
    const { risk, frustrated, solved, keep } = await ask.scan(lastTurns(stretch, SCAN_TURNS), signal);
    if (turn - (frustratedTurn ?? turn) > ARC_TURNS) frustratedTurn = undefined;
    if (watchesMood && frustrated && frustratedTurn === undefined) {
      frustratedTurn = turn;
      await report({ kind: "frustration", message: m.frustration });
    }
    if (solved && frustratedTurn !== undefined) {
      // The trouble began before the user complained of it.
      if (!kept) await lessons.learn(lastTurns(stretch, turn - frustratedTurn + SCAN_TURNS), "frustration");
      frustratedTurn = undefined;
    } else if (keep && !kept) await lessons.learn(stretch, "request");
    if (scans && risk > threshold && !analysed) await analyse(stretch, `A scan rated the risk ${risk} of 10.`, signal);
  }

  return {
    usage: model.usage,
    confirmLoop,
    keep: () => lessons.learn(recent.stretch(REVIEW_TURNS), "request"),
    async close(options?: { wait: boolean }) {
      await queue.close({
        wait: options?.wait ?? true,
        onLongWait: () => lessons.hasUnfinished() && notice(m.finishingLesson),
      });
      if (lessons.hasUnfinished()) notice(m.lessonPostponed);
    },
    /** A failure or a doubt. Only a turn's first is analysed, or a long repair would spend the budget. */
    trouble(why: string, signature?: string) {
      if (troubledTurn === recent.turn()) return;
      troubledTurn = recent.turn();
      const stretch = recent.stretch(SCAN_TURNS);
      queue.add("trouble", (signal) => analyse(stretch, why, signal, signature));
    },
    async turnEnded(keep: boolean) {
      const [turn, stretch] = [recent.turn(), recent.stretch(REVIEW_TURNS + SCAN_TURNS)];
      const periodic = analyseEveryTurns > 0 && turn % analyseEveryTurns === 0;
      if (keep) await lessons.learn(lastTurns(stretch, REVIEW_TURNS), "request");
      await lessons.resume().catch(sayOnce);
      // After a frustration a lesson has been promised, and this scan may be the one that finds the problem solved.
      const precious = frustratedTurn !== undefined;
      if (scans || watchesMood)
        queue.add("scan", (signal) => scanTurn(turn, stretch, periodic, keep, signal), { precious });
      if (periodic) queue.add("periodic", (signal) => analyse(stretch, "A routine review.", signal));
    },
    async review(focus: string, signal: AbortSignal): Promise<{ message: Phrase; finding?: SupervisorFinding }> {
      const stretch = recent.stretch(Infinity);
      if (stretch.length === 0) throw new Failure("invalid_input", m.nothingToReview);
      const { summary, finding } = await analyse(
        stretch,
        `The user asked for a review. ${focus}`,
        AbortSignal.any([signal, queue.signal]),
      );
      return { message: finding?.message ?? m.noRisk(summary), finding };
    },
  };
}
