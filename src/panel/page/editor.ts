// The dialog in which a lesson is edited.
import type { LessonDraft } from "../../lessons/lesson.ts";
import type { EditOutcome, LessonView } from "../views/lessons.ts";
import { callApi, getLessonPath } from "./api.ts";
import { openDialog } from "./dialogs.ts";
import { drawButton, h } from "./dom.ts";
import { type Draft, discardDraft, keepDraft, type LessonField, readDraft } from "./drafts.ts";
import { LESSON_KIND_NAMES, m } from "./messages.ts";

export const beginDraft = ({ id, kind, title, problem, wrong, fix, tags, confidence }: LessonView): Draft =>
  readDraft(id) ?? { id, seen: { kind, title, problem, wrong, fix, tags, confidence }, typed: {}, isOpen: true };

/** Gives the lesson where it was saved. Only the changed fields are sent, so someone else's change to another stays. */
export async function openEditor(draft: Draft): Promise<LessonView | undefined> {
  const inputs = createInputs();
  const fields = Object.keys(inputs) as LessonField[];
  let saved: LessonView | undefined;
  let acceptMasks = false;

  for (const field of fields) {
    const input = inputs[field];
    input.value = draft.typed[field] ?? toText(draft.seen[field]);
    input.oninput = () => {
      acceptMasks = false;
      if (input.value === toText(draft.seen[field])) delete draft.typed[field];
      else draft.typed[field] = input.value;
      keepDraft(draft);
    };
  }

  async function save(): Promise<Node[] | undefined> {
    const changed = fields.filter((field) => field in draft.typed);
    if (changed.length === 0) return undefined;
    const changes = Object.fromEntries(changed.map((field) => [field, toValue(field, inputs[field].value)]));
    const outcome = await callApi<EditOutcome>(getLessonPath(draft.id), "PUT", {
      ...changes,
      seen: draft.seen,
      acceptMasks,
    });
    if (outcome.type === "saved") {
      saved = outcome.lesson;
      discardDraft(draft.id);
      return undefined;
    }

    const texts = (Object.entries(outcome.texts) as [LessonField, LessonDraft[LessonField]][]).filter(
      ([field, value]) => toText(value) !== toText(draft.seen[field]),
    );
    // Now that the user has been shown this, saving again is their answer to it.
    if (outcome.type === "masks") acceptMasks = true;
    else Object.assign(draft.seen, outcome.texts);
    keepDraft(draft);
    return [
      h("p", {}, outcome.message),
      ...texts.map(([field, value]) => h("pre", {}, h("strong", {}, m.fields[field]), `\n${toText(value)}`)),
      h("p", {}, m.saveAgain[outcome.type]),
    ];
  }

  function drawButtons(close: () => void): Node[] {
    const discard = () => {
      discardDraft(draft.id);
      close();
    };
    return [h("span", "meta", m.draftKept), drawButton("cancel", m.cancel, discard), h("button", "primary", m.save)];
  }

  draft.isOpen = true;
  keepDraft(draft);
  const labels = fields.map((field) => h("label", field, m.fields[field], inputs[field]));
  await openDialog(m.editing, labels, drawButtons, save);
  if (readDraft(draft.id)) keepDraft({ ...draft, isOpen: false });
  return saved;
}

function createInputs() {
  const area = (required: boolean) => h("textarea", { required, rows: 3 });
  const kinds = Object.entries(LESSON_KIND_NAMES).map(([value, name]) => h("option", { value }, name));
  return {
    title: h("input", { required: true }),
    problem: area(true),
    wrong: area(false),
    fix: area(true),
    tags: h("input"),
    kind: h("select", {}, ...kinds),
    confidence: h("input", { type: "number", min: "0", max: "1", step: "any", required: true }),
  };
}

const toText = (value: LessonDraft[LessonField]) => [value].flat().join(", ");

function toValue(field: LessonField, text: string) {
  if (field === "tags") return text.split(/[,，]/);
  return field === "confidence" ? Number(text) : text;
}
