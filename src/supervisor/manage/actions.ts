// What `kcode lessons` does.

import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { withoutTwins } from "../../lessons/duplicates.ts";
import { readLessonFile, toExportRecord } from "../../lessons/file.ts";
import { type Lesson, type LessonDraft, listMaskedFields } from "../../lessons/lesson.ts";
import { m as lessonMessages } from "../../lessons/messages.ts";
import type { LessonStore } from "../../lessons/store.ts";
import { saveOutputFile } from "../../workspace/replace-file.ts";
import { describeDuplicate, m as supervisor } from "../messages.ts";
import { describeLesson, listLessons, m } from "./messages.ts";

type Options = Partial<Record<keyof LessonDraft | "limit", string> & Record<"shared" | "here" | "confirm", boolean>>;

interface Action {
  usage: string;
  options: readonly string[];
  required?: readonly string[];
  /** The fewest and the most words that it takes. */
  words: readonly [number, number];
  /** `data` is for `--json`. Without it, `message` is printed, or `lines` as JSON Lines. */
  run(call: { project: Project; store: LessonStore; options: Options; words: string[] }): Promise<{
    message?: Phrase;
    data: object;
    lines?: object[];
    code?: number;
  }>;
}

const FIELDS = ["title", "problem", "wrong", "fix", "kind", "tags", "confidence"];

/** An action that changes each named lesson. Every id is checked before anything changes. */
const defineLessonChange = (
  change: (store: LessonStore, lesson: Lesson) => Promise<Lesson>,
  done: (lesson: Lesson, store: LessonStore) => Phrase,
): Action => ({
  usage: "ID…",
  options: [],
  words: [1, Infinity],
  async run({ store, words }) {
    const lessons: Lesson[] = [];
    for (const lesson of await Promise.all([...new Set(words)].map(store.get)))
      lessons.push(await change(store, lesson));
    return { message: joinPhrases(lessons.map((lesson) => done(lesson, store))), data: { lessons } };
  },
});

export const ACTIONS: Record<string, Action> = {
  add: {
    usage: "--title T --problem P --fix F [--wrong W] [--kind K] [--tags A,B] [--confidence N] [--shared]",
    options: [...FIELDS, "shared"],
    required: ["title", "problem", "fix"],
    words: [0, 0],
    async run({ project, store, options }) {
      const { added, lesson } = await store.add(readDraftOptions(options), {
        origin: "manual",
        shared: options.shared,
      });
      const message = added ? supervisor.stored(lesson.id, lesson.title) : describeDuplicate(lesson, store);
      const masks = added && announceMasks(options, project);
      return { message: joinPhrases([message, masks]), data: { added, lessons: [lesson] }, code: added ? 0 : 1 };
    },
  },
  search: {
    usage: "WORDS… [--here] [--limit N]",
    options: ["here", "limit"],
    words: [1, Infinity],
    async run({ store, options, words }) {
      const lessons = withoutTwins(await store.search(words.join(" "), readRangeOptions(options)), store.isInProject);
      const message = lessons.length
        ? joinPhrases(
            lessons.map((lesson) => describeLesson(lesson, store)),
            "\n\n",
          )
        : supervisor.noLessons;
      return { message, data: { lessons }, code: lessons.length ? 0 : 1 };
    },
  },
  list: {
    usage: "[--here] [--limit N]",
    options: ["here", "limit"],
    words: [0, 0],
    async run({ store, options }) {
      const lessons = withoutTwins(await store.list(readRangeOptions(options)), store.isInProject);
      return { message: listLessons(lessons, store), data: { lessons } };
    },
  },
  show: {
    usage: "ID",
    options: [],
    words: [1, 1],
    async run({ store, words: [id = ""] }) {
      const lesson = await store.get(id);
      return { message: joinPhrases([describeLesson(lesson, store), m.history(lesson)]), data: { lessons: [lesson] } };
    },
  },
  edit: {
    usage: "ID [--title T] [--problem P] [--fix F] …",
    options: FIELDS,
    words: [1, 1],
    async run({ project, store, options, words: [id = ""] }) {
      if (!FIELDS.some((field) => field in options)) throw new Failure("invalid_call", m.usage("edit ID --fix F"));
      const lesson = await store.update(id, readDraftOptions(options));
      return {
        message: joinPhrases([describeLesson(lesson, store), announceMasks(options, project)]),
        data: { lessons: [lesson] },
      };
    },
  },
  rm: defineLessonChange((store, { id }) => store.remove(id), m.removed),
  confirm: defineLessonChange((store, { id }) => store.confirm(id), m.confirmed),
  unconfirm: defineLessonChange((store, { id }) => store.unconfirm(id), m.unconfirmed),
  move: defineLessonChange((store, { id }) => store.move(id), m.moved),
  share: defineLessonChange((store, { id }) => store.share(id), m.shared),
  unshare: defineLessonChange((store, { id }) => store.share(id, false), m.unshared),
  import: {
    usage: "FILE [--here] [--confirm]",
    options: ["here", "confirm"],
    words: [1, 1],
    async run({ project, store, options: { here, confirm }, words: [path = ""] }) {
      const { records, problems } = await readLessonFile(path, project.redactor);
      if (problems.length) throw new Failure("invalid_input", joinPhrases([...problems, m.nothingImported]));
      const lessons = await store.import(records, { here, confirmed: confirm });
      const added = lessons.length;
      const duplicates = records.length - added;

      const message = joinPhrases([
        m.imported(added, duplicates),
        added > 0 && !confirm && m.toConfirm,
        !lessons.every(store.isInProject) && m.elsewhere,
      ]);
      return { message, data: { added, duplicates, lessons } };
    },
  },
  export: {
    usage: "[FILE] [--here]",
    options: ["here"],
    words: [0, 1],
    async run({ project, store, options, words: [path] }) {
      const lessons = (await store.list(readRangeOptions(options))).reverse().map(toExportRecord);
      if (!path) return { lines: lessons, data: { lessons } };
      await saveOutputFile(project, path, lessons.map((lesson) => `${JSON.stringify(lesson)}\n`).join(""));
      return { message: m.exported(lessons.length, path), data: { lessons } };
    },
  },
  sync: {
    usage: "",
    options: [],
    words: [0, 0],
    async run({ project, store }) {
      if (!project.settings.lessons?.addUrl) throw new Failure("invalid_call", m.noAddUrl);
      const data = await store.sync();
      return { message: m.synced(data.sent, data.waiting), data, code: data.waiting ? 1 : 0 };
    },
  },
};

/** The store checks the values. PowerShell turns an unquoted comma into a space. */
const readDraftOptions = ({ title, problem, wrong, fix, kind, tags, confidence }: Options) =>
  ({
    title,
    problem,
    wrong,
    fix,
    kind,
    tags: tags?.split(/[,，、\s]+/),
    confidence: confidence && Number(confidence),
  }) as LessonDraft;

function announceMasks(options: Options, { redactor }: Project): Phrase | false {
  const fields = listMaskedFields(readDraftOptions(options), redactor);
  return fields.length > 0 && lessonMessages.masked(fields);
}

function readRangeOptions({ here, limit }: Options) {
  if (limit !== undefined && !/^[1-9]\d{0,8}$/.test(limit)) throw new Failure("invalid_call", m.badLimit(limit));
  return { scope: here ? "project" : "all", limit: limit ? Number(limit) : undefined } as const;
}
