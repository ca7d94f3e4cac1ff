import type { Lesson } from "./lesson.ts";
import { areNearDuplicates, computeLikenessKeys, type NormalisedLesson, normaliseLesson } from "./likeness.ts";
import { type LessonWriter, pickLikeliest, toLikenessTerm } from "./terms.ts";

const PLACES_A_KEY = 200;
const CANDIDATES = 32;
const PAGE = 5000;

type Owned = Pick<Lesson, "id" | "project" | "shared" | "twinOf">;

/** The stored lessons, of any project, that this one nearly repeats. It reads only a few likely ones. */
export async function findNearDuplicates(lesson: Lesson, shelf: LessonWriter): Promise<Lesson[]> {
  const outline = normaliseLesson(lesson);
  const groups = computeLikenessKeys(outline).map((key) => [toLikenessTerm(key)]);
  const candidates = await shelf.readRows(pickLikeliest(await shelf.findRowIds(groups, PLACES_A_KEY), CANDIDATES));
  return candidates.flatMap(({ lesson: other }) =>
    other.id !== lesson.id && areNearDuplicates(outline, normaliseLesson(other)) ? other : [],
  );
}

/**
 * A near-duplicate that the lesson's project can reach is in its way. Another project's must not be shown to it, so
 * the lesson becomes that one's twin. `names` all stand for the current project.
 */
export function classifyDuplicates<Near extends Owned>(lesson: Owned, near: readonly Near[], names: readonly string[]) {
  const own = names.includes(lesson.project) ? names : [lesson.project];
  const duplicate = near.find(({ shared, project }) => shared || lesson.shared || own.includes(project));
  return { duplicate, twinOf: near[0]?.twinOf ?? near[0]?.id };
}

/** Twins once, in the wording that is `preferred` if there is one. */
export function withoutTwins(lessons: readonly Lesson[], preferred: (lesson: Lesson) => boolean): Lesson[] {
  const chosen: Lesson[] = [];
  const places = new Map<string, number>();
  for (const lesson of lessons) {
    const key = lesson.twinOf ?? lesson.id;
    const place = places.get(key) ?? chosen.length;
    const twin = chosen[place];
    places.set(key, place);
    // An edit may have made them two lessons again.
    if (!twin || !areNearDuplicates(normaliseLesson(twin), normaliseLesson(lesson))) chosen.push(lesson);
    else if (preferred(lesson) && !preferred(twin)) chosen[place] = lesson;
  }
  return chosen;
}

const joinTexts = ({ title, problem, fix }: NormalisedLesson) => `${title} ${problem} ${fix}`;

/** The same check for an import, in memory: reading the store once costs less than asking it about every line. */
export function createImportFilter(names: readonly string[]) {
  const known: (Owned & { outline: NormalisedLesson })[] = [];
  const holders = new Map<number, number[]>();
  /** Many lessons may share a title, and so all their keys; this finds the very same one among them. */
  const byText = new Map<string, number[]>();
  const ids = new Set<string>();
  let lastPlace = 0;

  function remember(
    { id, project, shared, twinOf }: Owned,
    outline: NormalisedLesson,
    keys = computeLikenessKeys(outline),
  ) {
    const index = known.push({ id, project, shared, twinOf, outline }) - 1;
    ids.add(id);
    byText.set(joinTexts(outline), [...(byText.get(joinTexts(outline)) ?? []), index]);
    for (const key of keys) {
      const list = holders.get(key);
      if (!list) holders.set(key, [index]);
      else if (list.length < PLACES_A_KEY) list.push(index);
    }
  }

  /** A key that very many lessons have says little, unless there are few others. */
  function telling(keys: number[]) {
    const lists = keys.map((key) => holders.get(key) ?? []).sort((a, b) => a.length - b.length);
    let room = PLACES_A_KEY * 2;
    return lists.filter(({ length }) => {
      room -= length;
      return room >= 0;
    });
  }

  return {
    /** Reads what has been stored since the last time. */
    async catchUp(shelf: Pick<LessonWriter, "readRowsAfter">) {
      for (
        let page = await shelf.readRowsAfter(lastPlace, PAGE);
        page.length;
        page = await shelf.readRowsAfter(lastPlace, PAGE)
      ) {
        for (const { place, lesson } of page) {
          remember(lesson, normaliseLesson(lesson));
          lastPlace = place;
        }
      }
    },
    /** Skips places whose lessons have passed through this sieve. */
    skipTo(place: number) {
      lastPlace = Math.max(lastPlace, place);
    },
    hasId: (id: string) => ids.has(id),
    /** The lesson as it is to be stored, which is then remembered, or nothing for a duplicate. */
    admit(lesson: Lesson): Lesson | undefined {
      const outline = normaliseLesson(lesson);
      const keys = computeLikenessKeys(outline);
      const likely = [...(byText.get(joinTexts(outline)) ?? []), ...pickLikeliest(telling(keys), CANDIDATES / 4)];
      const candidates = likely.flatMap((index) => known[index] ?? []);
      const near = candidates.filter((other) => areNearDuplicates(outline, other.outline));
      const { duplicate, twinOf } = classifyDuplicates(lesson, near, names);
      if (duplicate) return undefined;
      const admitted = { ...lesson, twinOf };
      remember(admitted, outline, keys);
      return admitted;
    },
  };
}
