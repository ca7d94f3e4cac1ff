import { shortenMiddle } from "../core/shorten.ts";
import type { Lesson } from "../lessons/lesson.ts";
import { lessonsText, withoutInjected } from "./advice.ts";
import { errorLines, sampleOutput } from "./detect/errors.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { Memory } from "./memory.ts";
import { m } from "./messages.ts";
import type { FindingRecorder } from "./recorder.ts";

const MOST_LINES = 10;

/** `lessons` are all that apply; `news` is there only where the agent has not been told yet. */
export interface Reminder {
  lessons: Lesson[];
  news?: Pick<SupervisorFinding, "message" | "advice" | "lessons">;
}

/** What is already known about a prompt or an error: lessons, and else the advice of earlier conversations. */
export function createReminders(memory: Memory, recorder: FindingRecorder | undefined) {
  const recalled = new Map<string, Lesson>();
  /** Lessons' ids and errors' signatures. */
  const told = new Set<string>();
  let needsJournal = false;

  async function readJournal() {
    if (!needsJournal) return;
    needsJournal = false;
    for (const { kind, lessons = [], signature = "" } of (await recorder?.recorded()) ?? []) {
      for (const each of kind === "pitfall" ? [...lessons, signature] : lessons) told.add(each);
    }
  }

  async function recall(text: string, lines: string[], source: "prompt" | "failure"): Promise<Reminder> {
    const lessons = await memory.recall(text, lines.slice(0, MOST_LINES), source);
    if (lessons.length > 0) await readJournal();
    const fresh = lessons.filter(({ id }) => !told.has(id));
    for (const lesson of lessons) {
      told.add(lesson.id);
      recalled.set(lesson.id, lesson);
    }
    if (fresh.length === 0) return { lessons };
    const titles = fresh.map(({ title }) => title).join("; ");
    const message = source === "prompt" ? m.recall : m.pitfall;
    return {
      lessons,
      news: { message: message(titles), advice: lessonsText(fresh), lessons: fresh.map(({ id }) => id) },
    };
  }

  return {
    recalled: () => [...recalled.values()],
    forget: () => told.clear(),
    ofPrompt(prompt: string): Promise<Reminder> {
      const text = shortenMiddle(withoutInjected(prompt), 1500, 1500);
      return recall(text, text.split(/(?<=[\n。！？]|[.!?]\s)/), "prompt");
    },
    async ofFailure(output: string, signature: string): Promise<Reminder> {
      const text = withoutInjected(sampleOutput(output));
      const reminder = await recall(text, errorLines(text), "failure");
      if (reminder.lessons.length) return reminder;
      const earlier = (await recorder?.earlier(signature)) ?? [];
      if (!earlier[0]) return reminder;
      await readJournal();
      if (told.has(signature)) return reminder;
      told.add(signature);
      return { lessons: [], news: { message: m.metBefore(earlier.length), advice: earlier[0].advice } };
    },
    /** Has the journal asked what an earlier process told the agent, once that matters. */
    restore() {
      needsJournal = true;
    },
  };
}
