import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { maskData } from "../../core/redact.ts";
import { type Lesson, type LessonDraft, listMaskedFields } from "../../lessons/lesson.ts";
import { mayHaveLessons } from "../../lessons/location.ts";
import { m } from "../../lessons/messages.ts";
import type { LessonScope, LessonStore } from "../../lessons/store.ts";
import { formatLessons } from "../../supervisor/advice.ts";
import type { LessonMemory } from "../../supervisor/memory.ts";
import { watchStatus } from "./status.ts";

export interface LessonView extends Lesson {
  /** `service` is a knowledge service's result, which is not in the store and cannot be changed. */
  standing: "own" | "unconfirmed" | "confirmed" | "service";
  /** Whether the panel's project can recall it. */
  inProject: boolean;
  /** What the copy button gives. */
  prompt: string;
}

export interface LessonsView {
  lessons: LessonView[];
  /** The panel's own project. */
  here: string;
  projects: string[];
  /** Why the knowledge service's results are missing. */
  problem?: Phrase;
}

/** The changed fields, with what their editor saw in them before. */
export type LessonEdit = Partial<LessonDraft> & { seen?: Partial<LessonDraft>; acceptMasks?: boolean };

/** Where an edit is not saved, `texts` holds what its editor must read before they save again. */
export type EditOutcome =
  { type: "saved"; lesson: LessonView } | { type: "conflict" | "masks"; message: Phrase; texts: Partial<LessonDraft> };

export function openLessonViews(project: Project, memory: LessonMemory) {
  let revision = "";
  let projects: { revision: string; names: string[] } | undefined;

  async function listProjects(store: LessonStore): Promise<string[]> {
    if (projects?.revision !== revision) projects = { revision, names: await store.projects() };
    return projects.names;
  }

  async function change(work: (store: LessonStore) => Promise<Lesson>): Promise<LessonView> {
    const store = await memory.store();
    return toView(await work(store), store);
  }

  return {
    change,
    status: watchStatus(async () => {
      if (!mayHaveLessons(project)) return {};
      const store = await memory.store();
      const count = await store.count();
      const latest = await store.list({ scope: "all", limit: 1 });
      revision = sha256(JSON.stringify([count, latest]));
      return { count, revision };
    }),
    async list(words: string, scope: LessonScope, limit: number): Promise<LessonsView> {
      if (!mayHaveLessons(project)) return { lessons: [], here: project.dir, projects: [] };
      const store = await memory.store();
      const isSearch = words.trim() !== "";
      let problem: Phrase | undefined;
      const noteProblem = (text: Phrase) => {
        problem = text;
      };

      const [stored, fromService] = await Promise.all([
        isSearch ? store.searchStored(words, scope, limit) : store.list({ scope, limit }),
        isSearch && scope === "all" ? store.askEndpoint(words, limit, noteProblem) : ([] as Lesson[]),
      ]);
      const { joinResults } = await import("../../lessons/endpoints.ts");
      const lessons = joinResults(stored, fromService, limit).map((lesson): LessonView => {
        const view = toView(lesson, store);
        return fromService.includes(lesson) ? { ...view, standing: "service" } : view;
      });
      return { lessons, here: store.projectName, projects: await listProjects(store), problem };
    },
    async edit(id: string, { seen, acceptMasks, ...changes }: LessonEdit): Promise<EditOutcome> {
      const masked = acceptMasks ? [] : listMaskedFields(changes, project.redactor);
      if (masked.length) {
        return {
          type: "masks",
          message: m.masked(masked),
          texts: maskData(project.redactor, pickFields(changes, masked)),
        };
      }
      try {
        return { type: "saved", lesson: await change((store) => store.update(id, changes, seen)) };
      } catch (error) {
        if (!(error instanceof Failure) || error.reason !== "stale_read") throw error;
        const stored = await (await memory.store()).get(id);
        return { type: "conflict", message: error.text, texts: pickFields(stored, Object.keys(changes)) };
      }
    },
  };
}

const pickFields = (lesson: Partial<LessonDraft>, fields: readonly string[]): Partial<LessonDraft> =>
  Object.fromEntries(Object.entries(lesson).filter(([field]) => fields.includes(field)));

function toView(lesson: Lesson, store: LessonStore): LessonView {
  let standing: LessonView["standing"] = store.isTrusted(lesson) ? "own" : "unconfirmed";
  if (lesson.confirmed) standing = "confirmed";
  return {
    ...lesson,
    standing,
    inProject: store.isInProject(lesson),
    prompt: formatLessons([lesson], { whole: true }),
  };
}
