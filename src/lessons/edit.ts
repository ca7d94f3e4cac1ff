// What an edit does to a lesson, and when two people's edits conflict.
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../core/failure.ts";
import type { Redactor } from "../core/redact.ts";
import { type Lesson, type LessonDraft, validateContent } from "./lesson.ts";
import { m } from "./messages.ts";

type DraftField = keyof LessonDraft;

/** `seen` is the lesson as its editor read it. Fields that the edit leaves as they are cannot conflict. */
export function applyLessonEdit(
  stored: Lesson,
  changes: Partial<LessonDraft>,
  seen: Partial<LessonDraft> | undefined,
  redactor: Redactor,
): Lesson {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const content = validateContent({ ...stored, ...given }, redactor);
  const changedFields = (Object.keys(content) as DraftField[]).filter(
    (field) => field in given && !isDeepStrictEqual(content[field], stored[field]),
  );

  requireUnchanged(stored, seen, changedFields);
  return { ...stored, ...Object.fromEntries(changedFields.map((field) => [field, content[field]])) };
}

/** Fails with `stale_read` where someone else has changed one of these fields since it was `seen`. */
export function requireUnchanged(
  stored: Lesson,
  seen: Partial<LessonDraft> | undefined,
  fields: readonly DraftField[],
): void {
  if (!seen) return;
  const changed = fields.filter((field) => !isDeepStrictEqual(stored[field], seen[field]));
  if (changed.length > 0) throw new Failure("stale_read", m.changedMeanwhile(changed));
}
