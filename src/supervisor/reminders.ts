import { shortenMiddle } from "../core/shorten.ts";
import type { Lesson } from "../lessons/lesson.ts";
import { formatLessons, removeInjectedText } from "./advice.ts";
import { listErrorLines, sampleOutput } from "./detect/output.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { LessonMemory } from "./memory.ts";
import { m } from "./messages.ts";
import type { FindingRecorder } from "./recorder.ts";

const MOST_LINES = 10;
const SENTENCE_END = /(?<=[\n。！？]|[.!?]\s)/;

/** `lessons` are all that apply; `news` is there only where the agent has not been told yet. */
export interface Reminder {
  lessons: Lesson[];
  news?: Pick<SupervisorFinding, "message" | "advice" | "lessons">;
}

/** What is already known about a prompt or an error: lessons, and else the advice of earlier conversations. */
export function createReminders(memory: LessonMemory, recorder: FindingRecorder | undefined) {
  const recalled = new Map<string, Lesson>();
  /** What the agent has been told of: lessons by their ids, and errors by their signatures. */
  const told = new Set<string>();
  let mustReadJournal = false;

  /** The journal says what an earlier process has told the agent. It is read only once that matters. */
  async function catchUpWithJournal() {
    if (!mustReadJournal || !recorder) return;
    mustReadJournal = false;
    for (const { kind, lessons = [], signature } of await recorder.recorded()) {
      for (const id of lessons) told.add(id);
      if (kind === "pitfall" && signature) told.add(signature);
    }
  }

  async function recall(text: string, lines: string[], source: "prompt" | "failure"): Promise<Reminder> {
    const lessons = await memory.recall(text, lines.slice(0, MOST_LINES), source);
    if (lessons.length > 0) await catchUpWithJournal();

    const untold = lessons.filter(({ id }) => !told.has(id));
    for (const lesson of lessons) {
      told.add(lesson.id);
      recalled.set(lesson.id, lesson);
    }
    if (untold.length === 0) return { lessons };

    const titles = untold.map(({ title }) => title).join("; ");
    const message = source === "prompt" ? m.recall(titles) : m.pitfall(titles);
    return { lessons, news: { message, advice: formatLessons(untold), lessons: untold.map(({ id }) => id) } };
  }

  async function recallEarlierAdvice(signature: string): Promise<Reminder["news"]> {
    const earlier = (await recorder?.earlier(signature)) ?? [];
    const [latest] = earlier;
    if (!latest) return undefined;

    await catchUpWithJournal();
    if (told.has(signature)) return undefined;
    told.add(signature);
    return { message: m.metBefore(earlier.length), advice: latest.advice };
  }

  return {
    listRecalled: () => [...recalled.values()],
    forget: () => told.clear(),
    /** Says that an earlier process has supervised this conversation. */
    restore() {
      mustReadJournal = true;
    },
    recallForPrompt(prompt: string): Promise<Reminder> {
      const text = shortenMiddle(removeInjectedText(prompt), 1500, 1500);
      return recall(text, text.split(SENTENCE_END), "prompt");
    },
    async recallForFailure(output: string, signature: string): Promise<Reminder> {
      const text = removeInjectedText(sampleOutput(output));
      const reminder = await recall(text, listErrorLines(text), "failure");
      if (reminder.lessons.length > 0) return reminder;
      return { lessons: [], news: await recallEarlierAdvice(signature) };
    },
  };
}
