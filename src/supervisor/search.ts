import type { Emit } from "../core/events.ts";
import { toFailure } from "../core/failure.ts";
import type { ToolResult } from "../core/tool.ts";
import { formatLessonBody, formatLessons } from "./advice.ts";
import type { LessonMemory } from "./memory.ts";
import { m } from "./messages.ts";

const UNCONFIRMED = "someone else's, unconfirmed";

/** `kd_lessons`. */
export async function runLessonSearch(memory: LessonMemory, query: string): Promise<ToolResult> {
  const found = await memory.search(query, 5);
  const lessons = found.map(({ id, kind, title, problem, wrong, fix, tags, trusted }) => ({
    id,
    kind,
    title,
    problem,
    wrong,
    fix,
    tags,
    trusted,
  }));
  if (found.length === 0) return { text: m.noLessons, data: { lessons }, failed: true };
  const marked = found.map((lesson) =>
    lesson.trusted ? lesson : { ...lesson, title: `${lesson.title} (${UNCONFIRMED})` },
  );
  return { text: formatLessons(marked), data: { lessons } };
}

/** For `kd_search`, whose other sources must still answer while the lesson store is down. */
export async function findLessonResults(memory: LessonMemory, words: string, limit: number, emit: Emit) {
  const found = await memory.search(words, limit).catch((error) => {
    emit({ type: "notice", level: "warning", message: toFailure(error, "storage_failed").text });
    return [];
  });
  return found.map((lesson) => ({
    title: lesson.title,
    text: formatLessonBody(lesson),
    source: `lesson ${lesson.id} (${lesson.trusted ? "" : `${UNCONFIRMED}; `}reference only)`,
  }));
}
