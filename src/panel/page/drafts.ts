// An edit is kept in the browser from its first keystroke until it is saved or discarded.
import type { LessonDraft } from "../../lessons/lesson.ts";

export type LessonField = keyof LessonDraft;

export interface Draft {
  id: string;
  /** The lesson as it was when the edit began. */
  seen: Required<LessonDraft>;
  /** What the changed inputs hold. */
  typed: Partial<Record<LessonField, string>>;
  /** Its editor was open, and opens again with the page. */
  isOpen: boolean;
}

const PREFIX = "draft 1 ";

export const readDraft = (id: string): Draft | undefined =>
  JSON.parse(localStorage.getItem(PREFIX + id) ?? "null") ?? undefined;

export const discardDraft = (id: string): void => localStorage.removeItem(PREFIX + id);

export function keepDraft(draft: Draft): void {
  if (Object.keys(draft.typed).length === 0) discardDraft(draft.id);
  else localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
}

export const findOpenDraft = (): Draft | undefined =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => readDraft(key.slice(PREFIX.length)))
    .find((draft) => draft?.isOpen);
