// kcode as one of the supervised agents.
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import type { Host, ModelStep, Note, StepDecision, StepHook, Turn } from "../core/feature.ts";
import { createId } from "../core/hash.ts";
import { localize, type Phrase } from "../core/language.ts";
import { formatLessons } from "./advice.ts";
import { createStepEvent, type SupervisedEvent } from "./event.ts";
import { isQuiet, type SupervisorFinding } from "./finding.ts";
import { createLessonMemory } from "./memory.ts";
import { m } from "./messages.ts";
import { Supervision, type SupervisionResult } from "./supervision.ts";

export type OwnSupervision = ReturnType<typeof superviseOwn>;

export function superviseOwn({ project, emit }: Pick<Host, "project" | "emit">) {
  const onNotice = (message: Phrase) => emit({ type: "notice", level: "warning", message });
  const memory = createLessonMemory(project, onNotice);
  const supervision = new Supervision({
    project,
    agent: "kcode",
    conversation: createId(),
    memory,
    onFinding,
    onNotice,
  });
  /** The lessons of this turn. The history takes each once, and again after a compaction. */
  const lessons = new Map<string, Note>();
  /** The side model's advice that no request has carried yet. */
  let advice: (Note & Pick<SupervisorFinding, "signature">)[] = [];
  /** A sub-agent has changed files since the main agent's last step. */
  let subagentChangedFiles = false;
  let isReviewing = false;
  let wasCancelled = false;
  const queue = pLimit(1);
  const waitForQueue = () => queue(() => {});

  function onFinding(finding: SupervisorFinding) {
    const { kind, message, signature } = finding;
    const isFromSideModel = kind === "risk" || kind === "intervention";
    if (finding.advice && isFromSideModel) {
      // Newer advice replaces older advice of its kind.
      advice = [...advice.filter(({ key }) => key !== kind), { key: kind, text: finding.advice, signature }];
    }

    // A review that the user asked for shows its result as the command's own.
    const isShownByReview = isReviewing && kind === "risk";
    if (!isQuiet(finding) && !isShownByReview) emit({ type: "finding", kind, message });
  }

  /** A turn's end is not waited for, but must be seen before the next prompt. */
  async function see(event: SupervisedEvent, signal?: AbortSignal) {
    const result = await queue(() => supervision.see(event, signal));
    for (const lesson of result.lessons) {
      lessons.set(lesson.id, { key: `lesson ${lesson.id}`, text: formatLessons([lesson]) });
    }
    return result;
  }

  return {
    memory,
    usage: supervision.usage,
    forget() {
      supervision.forget();
      advice = [];
    },
    async prompted(text: string) {
      lessons.clear();
      await see({ type: "user", text });
    },
    notes(): Note[] {
      const due = advice.filter(supervision.isCurrent);
      advice = advice.filter((note) => !due.includes(note));
      return [...lessons.values(), ...due.map(({ key, text }) => ({ key, text }))];
    },
    afterStep(step: ModelStep, signal: AbortSignal) {
      const events = listEvents(step, subagentChangedFiles);
      subagentChangedFiles = false;
      // Advice that consists of lessons reaches the model through `notes`.
      return decideNextStep(
        events,
        (event) => see(event, signal),
        (finding) => !finding.lessons,
      );
    },
    /** A sub-agent has a context of its own, so its repeats are counted apart. It is given no notes. */
    watchSubagent(): StepHook {
      const own = new Supervision({ project, agent: "kcode", memory, sideModel: "none", onFinding, onNotice });
      return (step) => {
        subagentChangedFiles ||= step.calls.some(({ outcome }) => Boolean(outcome.changed?.length));
        return decideNextStep(listEvents(step, false), (event) => own.see(event));
      };
    },
    /** After a cancelled or failed turn, the side model is asked nothing more. */
    async ended(status: "ok" | "failed" | "cancelled") {
      wasCancelled = status === "cancelled";
      if (status === "ok") await see({ type: "end" });
    },
    async review(focus: string, turn: Turn) {
      await waitForQueue();
      if (project.settings.supervisor?.model) emit({ type: "progress", message: m.reviewing });
      isReviewing = true;
      const { message, finding } = await supervision.review(focus, turn.signal).finally(() => {
        isReviewing = false;
      });
      turn.report(message, { problem: finding !== undefined });
    },
    async close() {
      await waitForQueue();
      await supervision.close({ wait: !wasCancelled });
      await memory.close();
    },
  };
}

function listEvents({ text, calls }: ModelStep, changedElsewhere: boolean): SupervisedEvent[] {
  const steps = calls.map(({ name, args, outcome }): SupervisedEvent => {
    const { step } = createStepEvent(name, args, localize(outcome.text, "en"), outcome.state !== "done");
    const label = step.tool === "bash" ? undefined : `${name} ${outcome.call?.subject ?? ""}`;
    // `changed` is absent where no snapshot could be taken.
    const changedFiles = changedElsewhere || (outcome.changed && outcome.changed.length > 0);
    return { type: "step", step: { ...step, label, changedFiles } };
  });
  return text ? [{ type: "answer", text }, ...steps] : steps;
}

/** Shows the events to the supervisor, and gives the model the latest advice of each kind, or stops it. */
async function decideNextStep(
  events: SupervisedEvent[],
  see: (event: SupervisedEvent) => Promise<SupervisionResult>,
  isDue: (finding: SupervisorFinding) => boolean = () => true,
): Promise<StepDecision | undefined> {
  const advised = new Map<SupervisorFinding["kind"], string>();
  for (const event of events) {
    const { findings, stop } = await see(event);
    // One reply may hold many calls, and advice that the model has not read yet has not been ignored.
    if (stop && !advised.has("loop")) return { action: "fail", failure: new Failure("loop_detected") };
    for (const finding of findings) {
      if (finding.advice && isDue(finding)) advised.set(finding.kind, finding.advice);
    }
  }
  return advised.size ? { action: "continue", text: [...advised.values()].join("\n\n") } : undefined;
}
