// The Lessons tab.
import type { LessonsView, LessonView } from "../views/lessons.ts";
import { callApi } from "./api.ts";
import { drawEmptyState, h } from "./dom.ts";
import { drawLessonCard, type LessonSlot } from "./lesson-card.ts";
import { m } from "./messages.ts";
import { drawMoreButton, type Page, type PageQuery } from "./page.ts";
import { SHARED } from "./projects.ts";

/** The store lists the last changed first. The page keeps its own order until the user asks for another list. */
let shown: { visit: number; slots: LessonSlot[] } = { visit: -1, slots: [] };

export async function loadLessonsPage(query: PageQuery): Promise<Page> {
  const { words, project, limit, visit } = query;
  const filter: Record<string, string> = project === SHARED ? { shared: "1" } : { project };
  const view = await callApi<LessonsView>(`lessons?${new URLSearchParams({ words, limit: String(limit), ...filter })}`);
  const slots = keepOrder(shown.visit === visit ? shown.slots : [], view.lessons);
  if (visit >= shown.visit) shown = { visit, slots };
  const cards = slots.map((slot) => drawLessonCard(slot, view, query.act));
  const nothing = words.trim() || project ? drawEmptyState(m.noMatch) : drawEmptyState(m.noLessons, m.howToLearn);
  const content = h(
    "div",
    "stack",
    ...cards,
    cards.length === 0 && !view.problem && nothing,
    drawMoreButton(view.lessons, query),
  );
  return { content, problem: view.problem, projects: [SHARED, view.here, ...view.projects] };
}

/** Lessons that were shown keep their order. New ones go before or after them, as the store lists them. */
function keepOrder(earlier: readonly LessonSlot[], lessons: readonly LessonView[]): LessonSlot[] {
  // A service's result may have a stored lesson's id.
  const fresh = lessons.map((lesson) => ({
    id: lesson.standing === "service" ? `service-${lesson.id}` : lesson.id,
    lesson,
  }));
  const found = new Map(fresh.map(({ id, lesson }) => [id, lesson]));

  const kept = earlier.filter(({ id, isTouched }) => found.has(id) || isTouched);
  for (const slot of kept) slot.lesson = found.get(slot.id) ?? slot.lesson;

  const known = new Set(kept.map(({ id }) => id));
  const isNew = ({ id }: LessonSlot) => !known.has(id);
  const firstKnown = Math.max(
    0,
    fresh.findIndex((slot) => !isNew(slot)),
  );
  return [...fresh.slice(0, firstKnown), ...kept, ...fresh.slice(firstKnown).filter(isNew)];
}
