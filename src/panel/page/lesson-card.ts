import type { Phrase } from "../../core/language.ts";
import type { LessonsView, LessonView } from "../views/lessons.ts";
import { callApi, getLessonPath } from "./api.ts";
import { openDialog } from "./dialogs.ts";
import { drawButton, drawCopyButton, drawTime, h } from "./dom.ts";
import { discardDraft, readDraft } from "./drafts.ts";
import { beginDraft, openEditor } from "./editor.ts";
import { LESSON_KIND_NAMES, m } from "./messages.ts";
import type { PageQuery } from "./page.ts";
import { nameProject } from "./projects.ts";
import { drawTextWithCode } from "./text.ts";

/** A card's place in the list. One that the user has acted on stays, though it may no longer match or exist. */
export interface LessonSlot {
  id: string;
  lesson: LessonView;
  isTouched?: boolean;
  /** The height of a deleted lesson's card, which the notice in its place keeps. */
  deletedHeight?: number;
}

export function drawLessonCard(slot: LessonSlot, { here, projects }: LessonsView, act: PageQuery["act"]) {
  const { id, lesson, deletedHeight } = slot;
  const card = h("article", { id: `lesson-${id}`, className: "card", tabIndex: -1 });
  if (deletedHeight !== undefined) {
    card.classList.add("deleted");
    card.style.minHeight = `${deletedHeight}px`;
    card.append(h("p", { role: "status" }, m.removed));
    return card;
  }

  const ownName = nameProject(lesson.project, [here, ...projects]);
  const panelsName = nameProject(here, [here, ...projects]);
  const badge = h("span", `badge ${lesson.kind}`, LESSON_KIND_NAMES[lesson.kind]);
  card.append(
    h("header", {}, badge, h("h3", {}, ...drawTextWithCode(lesson.title))),
    drawFields(lesson),
    drawFacts(lesson, ownName),
    ...drawConfirmation(slot, ownName, act),
    h("footer", {}, drawCopyButton(id, lesson.prompt), ...drawActions(slot, panelsName, act)),
  );
  return card;
}

function drawFields(lesson: LessonView) {
  const filled = (["problem", "wrong", "fix"] as const).filter((field) => lesson[field]);
  const parts = filled.flatMap((field) => [
    h("dt", field, m.fields[field]),
    h("dd", "text", ...drawTextWithCode(lesson[field])),
  ]);
  return h("dl", {}, ...parts);
}

function drawFacts({ tags, shared, project, origin, standing, confidence, createdAt }: LessonView, ownName: string) {
  const isStored = standing !== "service";
  return h(
    "p",
    "meta",
    ...tags.map((tag) => h("span", "tag", tag)),
    isStored && h("span", { title: project }, shared ? m.shared : ownName),
    h("span", { title: origin }, isStored ? m.origin(origin) : m.fromService(origin)),
    h("span", {}, m.fields.confidence, ` ${Math.round(confidence * 100)}%`),
    drawTime(createdAt),
  );
}

/** Only someone else's lesson has this line. It says whether the lesson is recalled, and lets the user change that. */
function drawConfirmation(slot: LessonSlot, ownName: string, act: PageQuery["act"]): Node[] {
  const { title, problem, wrong, fix, standing, inProject } = slot.lesson;
  if (standing !== "confirmed" && standing !== "unconfirmed") return [];

  // The text goes along, so that a lesson which has changed since it was shown is not confirmed unread.
  const confirm = () => act(() => postAction(slot, "confirm", { title, problem, wrong, fix }));
  const unconfirm = () => act(() => postAction(slot, "unconfirm"));
  const id = `confirm-${slot.id}`;
  const button = standing === "confirmed" ? drawButton(id, m.unconfirm, unconfirm) : drawButton(id, m.confirm, confirm);

  const isRecalledHere = standing === "confirmed" && inProject;
  const explanation = inProject ? m.standings[standing] : m.elsewhere[standing](ownName);
  return [h("p", isRecalledHere ? "caution settled" : "caution", h("span", {}, explanation), button)];
}

function drawActions(slot: LessonSlot, panelsName: string, act: PageQuery["act"]): Node[] {
  const { id, lesson } = slot;
  if (lesson.standing === "service") return [];

  const drawAction = (name: string, label: Phrase, work: () => Promise<unknown>, className = "quiet") =>
    drawButton(`${name}-${id}`, label, () => act(work), className);
  const edit = async () => showChanged(slot, await openEditor(beginDraft(lesson)));

  const buttons = [
    drawAction("edit", readDraft(id) ? m.editDraft : m.edit, edit),
    drawAction("delete", m.remove, () => askToDelete(slot), "quiet danger"),
  ];
  if (!lesson.inProject) {
    buttons.push(drawAction("move", m.move(panelsName), () => postAction(slot, "move")));
    buttons.push(drawAction("share", m.share, () => postAction(slot, "share")));
  }
  if (lesson.shared) buttons.push(drawAction("share", m.unshare, () => postAction(slot, "unshare")));
  return buttons;
}

async function postAction(slot: LessonSlot, action: string, body = {}): Promise<void> {
  showChanged(slot, await callApi<LessonView>(`${getLessonPath(slot.id)}/${action}`, "POST", body));
}

function showChanged(slot: LessonSlot, changed: LessonView | undefined): void {
  if (!changed) return;
  slot.lesson = changed;
  slot.isTouched = true;
}

function askToDelete(slot: LessonSlot): Promise<void> {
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
