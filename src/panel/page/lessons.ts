import type { LessonsView, LessonView } from "../views/lessons.ts";
import { callApi, getLessonPath } from "./api.ts";
import { openDialog } from "./dialogs.ts";
import {
  drawButton,
  drawCopyButton,
  drawEmptyState,
  drawMoreButton,
  drawTime,
  h,
  type Page,
  type PageQuery,
} from "./dom.ts";
import { discardDraft, readDraft } from "./drafts.ts";
import { beginDraft, openEditor } from "./editor.ts";
import { LESSON_KIND_NAMES, m } from "./messages.ts";
import { nameProject, SHARED } from "./projects.ts";
import { drawTextWithCode } from "./text.ts";

/** A card's place in the list. One that the user has acted on stays, though it may no longer match or exist. */
interface Slot {
  id: string;
  lesson: LessonView;
  isTouched?: boolean;
  /** The height of a deleted lesson's card, which the notice in its place keeps. */
  deletedHeight?: number;
}

/** The store lists the last changed first. The page keeps its own order until the user asks for another list. */
let shown: { visit: number; slots: Slot[] } = { visit: -1, slots: [] };

export async function loadLessonsPage(query: PageQuery): Promise<Page> {
  const { words, project, limit, visit } = query;
  const filter: Record<string, string> = project === SHARED ? { shared: "1" } : { project };
  const view = await callApi<LessonsView>(`lessons?${new URLSearchParams({ words, limit: String(limit), ...filter })}`);
  const slots = keepOrder(shown.visit === visit ? shown.slots : [], view.lessons);
  if (visit >= shown.visit) shown = { visit, slots };
  const cards = slots.map((slot) => drawCard(slot, view, query.act));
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

function keepOrder(earlier: readonly Slot[], lessons: readonly LessonView[]): Slot[] {
  // A service's result may have a stored lesson's id.
  const fresh = lessons.map((lesson) => ({
    id: lesson.standing === "service" ? `service-${lesson.id}` : lesson.id,
    lesson,
  }));
  const found = new Map(fresh.map(({ id, lesson }) => [id, lesson]));
  const kept = earlier.filter(({ id, isTouched }) => found.has(id) || isTouched);
  for (const slot of kept) slot.lesson = found.get(slot.id) ?? slot.lesson;
  const known = new Set(kept.map(({ id }) => id));
  const isNew = ({ id }: Slot) => !known.has(id);
  const firstKnown = Math.max(
    0,
    fresh.findIndex((slot) => !isNew(slot)),
  );
  return [...fresh.slice(0, firstKnown), ...kept, ...fresh.slice(firstKnown).filter(isNew)];
}

function drawCard(slot: Slot, { here, projects }: LessonsView, act: PageQuery["act"]) {
  const { id, lesson, deletedHeight } = slot;
  const card = h("article", { id: `lesson-${id}`, className: "card", tabIndex: -1 });
  if (deletedHeight !== undefined) {
    card.classList.add("deleted");
    card.style.minHeight = `${deletedHeight}px`;
    card.append(h("p", { role: "status" }, m.removed));
    return card;
  }

  const change = (work: () => Promise<LessonView | undefined>) => () =>
    act(async () => {
      const changed = await work();
      if (changed) Object.assign(slot, { lesson: changed, isTouched: true });
    });
  const post = (action: string, body = {}) => change(() => callApi(`${getLessonPath(id)}/${action}`, "POST", body));
  const name = (project: string) => nameProject(project, [here, ...projects]);
  const { kind, title, problem, wrong, fix, tags, shared, project, origin, standing, inProject } = lesson;
  const isStored = standing !== "service";
  const parts = (["problem", "wrong", "fix"] as const).flatMap((field) =>
    lesson[field] ? [h("dt", field, m.fields[field]), h("dd", "text", ...drawTextWithCode(lesson[field]))] : [],
  );
  const reach = isStored &&
    !inProject && [
      drawButton(`move-${id}`, m.move(name(here)), post("move"), "quiet"),
      drawButton(`share-${id}`, m.share, post("share"), "quiet"),
    ];
  const confirm =
    standing === "confirmed"
      ? drawButton(`confirm-${id}`, m.unconfirm, post("unconfirm"))
      : drawButton(`confirm-${id}`, m.confirm, post("confirm", { title, problem, wrong, fix }));
  const isOthers = standing === "confirmed" || standing === "unconfirmed";
  const tone = standing === "confirmed" && inProject ? "caution settled" : "caution";
  card.append(
    h("header", {}, h("span", `badge ${kind}`, LESSON_KIND_NAMES[kind]), h("h3", {}, ...drawTextWithCode(title))),
    h("dl", {}, ...parts),
    h(
      "p",
      "meta",
      ...tags.map((tag) => h("span", "tag", tag)),
      isStored && h("span", { title: project }, shared ? m.shared : name(project)),
      h("span", { title: origin }, isStored ? m.origin(origin) : m.fromService(origin)),
      h("span", {}, m.fields.confidence, ` ${Math.round(lesson.confidence * 100)}%`),
      drawTime(lesson.createdAt),
    ),
    ...(isOthers
      ? [h("p", tone, h("span", {}, inProject ? m.standings[standing] : m.elsewhere[standing](name(project))), confirm)]
      : []),
    h(
      "footer",
      {},
      drawCopyButton(id, lesson.prompt),
      isStored &&
        drawButton(
          `edit-${id}`,
          readDraft(id) ? m.editDraft : m.edit,
          change(() => openEditor(beginDraft(lesson))),
          "quiet",
        ),
      isStored && drawButton(`delete-${id}`, m.remove, () => act(() => askToDelete(slot)), "quiet danger"),
      ...(reach || []),
      isStored && shared && drawButton(`share-${id}`, m.unshare, post("unshare"), "quiet"),
    ),
  );
  return card;
}

function askToDelete(slot: Slot): Promise<void> {
  const drawButtons = (close: () => void) => [
    drawButton("cancel", m.cancel, close),
    h("button", "primary danger", m.remove),
  ];
  return openDialog(m.removing, [h("p", "text", slot.lesson.title)], drawButtons, async () => {
    const deletedHeight = document.getElementById(`lesson-${slot.id}`)?.getBoundingClientRect().height ?? 0;
    slot.isTouched = true;
    await callApi(getLessonPath(slot.id), "DELETE");
    slot.deletedHeight = deletedHeight;
    discardDraft(slot.id);
    return undefined;
  });
}
