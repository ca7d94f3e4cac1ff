// What happens to a lesson that nearly repeats another.
//
// A near-duplicate that the lesson's project can reach keeps it from being stored. One of another project must not be
// shown to this project, so the lesson is stored as that one's twin: the same lesson in this project's own wording.
import type { LessonReader } from "./database.ts";
import type { Lesson } from "./lesson.ts";
import { areNearDuplicates, computeLikenessKeys, normaliseLesson } from "./likeness.ts";
import { pickLikeliest, toLikenessTerm } from "./terms.ts";

export const ROWS_PER_KEY = 200;
const CANDIDATES = 32;

export type LessonOwnership = Pick<Lesson, "id" | "project" | "shared" | "twinOf">;

/** The stored lessons, of any project, that this one nearly repeats. It reads only a few likely ones. */
export async function findNearDuplicates(lesson: Lesson, database: LessonReader): Promise<Lesson[]> {
  const normalised = normaliseLesson(lesson);
  const groups = computeLikenessKeys(normalised).map((key) => [toLikenessTerm(key)]);
  const rowsByKey = await database.findRowIds(groups, ROWS_PER_KEY);
  const candidates = await database.readRows(pickLikeliest(rowsByKey, CANDIDATES));
  return candidates
    .map((row) => row.lesson)
    .filter((other) => other.id !== lesson.id && areNearDuplicates(normalised, normaliseLesson(other)));
}

/** Gives the `duplicate` that is in the lesson's way, and its twin. `projectNames` all stand for the current project. */
export function classifyDuplicates<Near extends LessonOwnership>(
  lesson: LessonOwnership,
  near: readonly Near[],
  projectNames: readonly string[],
) {
  const ownNames = projectNames.includes(lesson.project) ? projectNames : [lesson.project];
  const duplicate = near.find(({ shared, project }) => shared || lesson.shared || ownNames.includes(project));
  return { duplicate, twinOf: near[0]?.twinOf ?? near[0]?.id };
}

/** Lists twins once, in a wording for which `isPreferred` holds if there is one. */
export function withoutTwins(lessons: readonly Lesson[], isPreferred: (lesson: Lesson) => boolean): Lesson[] {
  const chosen: Lesson[] = [];
  const positions = new Map<string, number>();
  for (const lesson of lessons) {
    const originalId = lesson.twinOf ?? lesson.id;
    const position = positions.get(originalId) ?? chosen.length;
    positions.set(originalId, position);

    const twin = chosen[position];
    // An edit may have made them two lessons again.
    const isStillTwin = twin && areNearDuplicates(normaliseLesson(twin), normaliseLesson(lesson));
    if (!isStillTwin) chosen.push(lesson);
    else if (isPreferred(lesson) && !isPreferred(twin)) chosen[position] = lesson;
  }
  return chosen;
}
