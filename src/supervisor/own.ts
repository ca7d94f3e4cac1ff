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
  let reviewing = false;
  let cancelled = false;
  const queue = pLimit(1);
  const waitForQueue = () => queue(() => {});

  function onFinding(finding: SupervisorFinding) {
    const { kind, message, signature } = finding;
    if (finding.advice && (kind === "risk" || kind === "intervention")) {
      advice = [...advice.filter(({ key }) => key !== kind), { key: kind, text: finding.advice, signature }];
    }
    if (!isQuiet(finding) && !(reviewing && kind === "risk")) emit({ type: "finding", kind, message });
  }

  /** A turn's end is not waited for, but must be seen before the next prompt. */
  function see(happening: SupervisedEvent, signal?: AbortSignal) {
    const seen = queue(() => supervision.see(happening, signal));
    return seen.then((result) => {
      for (const lesson of result.lessons)
        lessons.set(lesson.id, { key: `lesson ${lesson.id}`, text: formatLessons([lesson]) });
      return result;
    });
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
      const happenings = listHappenings(step, subagentChangedFiles);
      subagentChangedFiles = false;
      // Lessons go as notes.
      return decideVerdict(
        happenings,
        (happening) => see(happening, signal),
        (finding) => !finding.lessons,
      );
    },
    /** A sub-agent has a context of its own, so its repeats are counted apart. It is given no notes. */
    watchSubagent(): StepHook {
      const own = new Supervision({ project, agent: "kcode", memory, sideModel: "none", onFinding, onNotice });
      return (step) => {
        subagentChangedFiles ||= step.calls.some(({ outcome }) => Boolean(outcome.changed?.length));
        return decideVerdict(listHappenings(step, false), (happening) => own.see(happening));
      };
    },
    /** After a cancelled or failed turn, the side model is asked nothing more. */
    async ended(status: "ok" | "failed" | "cancelled") {
      cancelled = status === "cancelled";
      if (status === "ok") await see({ type: "end" });
    },
    async review(focus: string, turn: Turn) {
      await waitForQueue();
      if (project.settings.supervisor?.model) emit({ type: "progress", message: m.reviewing });
      reviewing = true;
      const { message, finding } = await supervision.review(focus, turn.signal).finally(() => {
        reviewing = false;
      });
      turn.report(message, { problem: finding !== undefined });
    },
    async close() {
      await waitForQueue();
      await supervision.close({ wait: !cancelled });
      await memory.close();
    },
  };
}

function listHappenings({ text, calls }: ModelStep, changedElsewhere: boolean): SupervisedEvent[] {
  const steps = calls.map(({ name, args, outcome }): SupervisedEvent => {
    const { step } = createStepEvent(name, args, localize(outcome.text, "en"), outcome.state !== "done");
    const label = step.tool === "bash" ? undefined : `${name} ${outcome.call?.subject ?? ""}`;
    // `changed` is absent where no snapshot could be taken.
    const changedFiles = changedElsewhere || (outcome.changed && outcome.changed.length > 0);
    return { type: "step", step: { ...step, label, changedFiles } };
  });
  return text ? [{ type: "answer", text }, ...steps] : steps;
}

async function decideVerdict(
  happenings: SupervisedEvent[],
  see: (happening: SupervisedEvent) => Promise<SupervisionResult>,
  isDue: (finding: SupervisorFinding) => boolean = () => true,
): Promise<StepDecision | undefined> {
  const advised = new Map<SupervisorFinding["kind"], string>();
  for (const happening of happenings) {
    const { findings, stop } = await see(happening);
    // One reply may hold many calls, and advice that the model has not read yet has not been ignored.
    if (stop && !advised.has("loop")) return { action: "fail", failure: new Failure("loop_detected") };
    for (const finding of findings) if (finding.advice && isDue(finding)) advised.set(finding.kind, finding.advice);
  }
  return advised.size ? { action: "continue", text: [...advised.values()].join("\n\n") } : undefined;
}
