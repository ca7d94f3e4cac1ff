import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import { createId } from "../core/hash.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { ANY_MASK } from "../core/redact.ts";
import { connectToLessons, type LessonConnection } from "./connect.ts";
import { classifyDuplicates, createImportFilter, findNearDuplicates } from "./duplicates.ts";
import { openOutbox, queryEndpoint } from "./endpoints.ts";
import { type Lesson, type LessonDraft, TEXT_FIELDS, validateContent, type validateRecord } from "./lesson.ts";
import { m } from "./messages.ts";
import { listContentWords, scoreRelevance } from "./relevance.ts";
import { listTellingWords, rankLessons, searchLessons } from "./search.ts";
import {
  choosePrefix,
  EVERY_LESSON,
  findRowIdsWithin,
  type LessonWriter,
  NO_PREFIX,
  SHARED_PREFIX,
  splitIntoWords,
  toProjectPrefix,
} from "./terms.ts";
import { listRelatedTerms, matchTopic, readTopic } from "./topic.ts";

/** `project` is this project's lessons and the shared ones: all that may reach a model. The others are for people. */
export type LessonScope = "project" | "all" | "shared" | { only: string };

type Field = keyof LessonDraft;

/** Other writers wait for one batch at most. */
const IMPORT_BATCH = 500;
const MOST_RECALLED = 3;
const RECALL_CANDIDATES = 30;
const LONGEST_QUERY = 8000;

/** `warn` hears of an HTTP endpoint that is down, which never fails a call. */
export async function openLessons(project: Project, warn: (problem: Phrase) => void): Promise<LessonStore> {
  return new LessonStore(project, await connectToLessons(project), warn);
}

/** The lessons, in SQLite or in a team's PostgreSQL. A method that takes an id fails with `not_found` on a wrong one. */
export class LessonStore {
  readonly #project: Project;
  readonly #connection: LessonConnection;
  readonly #warn: (problem: Phrase) => void;
  readonly #outbox: ReturnType<typeof openOutbox> | undefined;
  readonly #closing = new AbortController();
  readonly #writeQueue = pLimit(1);
  /** Text was edited or removed, maybe for what it said. */
  #erase = false;

  constructor(project: Project, connection: LessonConnection, warn: (problem: Phrase) => void) {
    this.#project = project;
    this.#connection = connection;
    this.#warn = warn;
    const addUrl = project.settings.lessons?.addUrl;
    this.#outbox = addUrl ? openOutbox(project, addUrl) : undefined;
  }

  /** Where `added` is false, `lesson` is the stored near-duplicate. `origin` says how it was learnt. */
  async add(draft: LessonDraft, { origin, shared = false }: { origin: string; shared?: boolean }) {
    const drafted = { ...this.#blank(), origin, shared, ...validateContent(draft, this.#project.redactor) };
    const result = await this.#write(async (writer) => {
      const { duplicate, twinOf } = await this.#place(drafted, writer);
      const lesson: Lesson = duplicate ?? { ...drafted, twinOf };
      if (!duplicate) await writer.insert([lesson]);
      return { added: !duplicate, lesson };
    });
    if (result.added) await this.#publish(result.lesson);
    return result;
  }

  /** Gives those that were new. `here` moves them into this project; `confirmed` is a person's word for them all. */
  async import(
    records: readonly ReturnType<typeof validateRecord>[],
    { here = false, confirmed = false } = {},
  ): Promise<Lesson[]> {
    const sieve = createImportFilter(this.#connection.projects);
    await sieve.catchUp(this.#connection.database);
    const added: Lesson[] = [];
    for (let start = 0; start < records.length; start += IMPORT_BATCH) {
      await this.#write(async (writer) => {
        await sieve.catchUp(writer);
        const fresh = records.slice(start, start + IMPORT_BATCH).flatMap((record) => {
          const blank = this.#blank();
          const lesson = { ...blank, origin: "import", author: "", ...record, imported: true, confirmed };
          if (here) lesson.project = blank.project;
          if (sieve.hasId(lesson.id)) lesson.id = blank.id;
          return sieve.admit(lesson) ?? [];
        });
        sieve.skipTo(await writer.insert(fresh));
        added.push(...fresh);
      });
    }
    return added;
  }

  /** Best first. The query endpoint's lessons, where one is set, follow the store's own. */
  async search(words: string, { scope, limit = 10 }: { scope: LessonScope; limit?: number }): Promise<Lesson[]> {
    const [own, remote] = await Promise.all([this.searchStored(words, scope, limit), this.askEndpoint(words, limit)]);
    return joinResults(own, remote, limit);
  }

  /** `words` may also be a lesson's id. */
  async searchStored(words: string, scope: LessonScope, limit: number): Promise<Lesson[]> {
    const { database: shelf } = this.#connection;
    const query = this.#withoutSecrets(words).trim();
    const named = /^[\w.:-]{1,64}$/.test(query) ? (await shelf.findById(query))?.lesson : undefined;
    const prefixes = this.#prefixesOf(scope);
    const found = await searchLessons(shelf, query, prefixes, limit);
    if (!named || !(scope === "all" || prefixes.includes(choosePrefix(named)))) return found;
    return [named, ...found.filter(({ id }) => id !== named.id)].slice(0, limit);
  }

  async askEndpoint(words: string, limit: number, warn = this.#warn): Promise<Lesson[]> {
    const url = this.#project.settings.lessons?.queryUrl;
    if (!url) return [];
    const query = { words, limit, projects: this.#connection.projects, signal: this.#closing.signal };
    return queryEndpoint(this.#project, url, query).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      warn(error.text);
      return [];
    });
  }

  /**
   * The few lessons that may be put before a model unasked. `lines` are the text's errors, or a prompt's sentences.
   * An error must be the lesson's own, while a prompt need only be on its topic.
   */
  async recall(text: string, lines: readonly string[], source: "failure" | "prompt" = "failure"): Promise<Lesson[]> {
    const topic = source === "prompt" ? readTopic(lines.map((line) => this.#withoutSecrets(line))) : [];
    const own = listTellingWords(this.#withoutSecrets([...lines, text].join("\n")));
    const terms = [...new Set([...own, ...listRelatedTerms(topic)])];
    const found = await rankLessons(this.#connection.database, terms, this.#prefixesOf("project"), RECALL_CANDIDATES);
    const [words, linesWords] = [new Set(splitIntoWords(text)), lines.map(listContentWords)];
    return found
      .filter((lesson) => this.isTrusted(lesson))
      .map((lesson) => ({ lesson, score: scoreRelevance(lesson, words, linesWords) + matchTopic(lesson, topic) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_RECALLED)
      .map(({ lesson }) => lesson);
  }

  /** The last added or changed first. */
  async list({ scope, limit = 2 ** 31 - 1 }: { scope: LessonScope; limit?: number }): Promise<Lesson[]> {
    const { database: shelf } = this.#connection;
    const [places = []] = await findRowIdsWithin(shelf, this.#prefixesOf(scope), [[EVERY_LESSON]], limit);
    return (await shelf.readRows(places)).sort((a, b) => b.place - a.place).map(({ lesson }) => lesson);
  }

  /** Of all projects. */
  count = (): Promise<number> => this.#connection.database.count();

  get = async (id: string): Promise<Lesson> => (await existing(this.#connection.database, id)).lesson;

  /** Every project that has a lesson. */
  projects = (): Promise<string[]> => this.#connection.database.listProjects();

  /** The name that this project's new lessons take. */
  get projectName(): string {
    return this.#connection.projects[0];
  }

  /**
   * Whoever changes a lesson's text becomes its author, so other people must confirm it again.
   * `seen` is the lesson as its editor read it: a field that both they and someone else have changed fails with `stale_read`.
   */
  async update(id: string, changes: Partial<LessonDraft>, seen?: Partial<LessonDraft>): Promise<Lesson> {
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    let isEdited = false;
    const lesson = await this.#replace(id, async (old, writer) => {
      const content = validateContent({ ...old, ...given }, this.#project.redactor);
      const fields = (Object.keys(content) as Field[]).filter(
        (field) => field in given && !isDeepStrictEqual(content[field], old[field]),
      );
      requireUnchanged(old, seen, fields);
      isEdited = fields.length > 0;
      const edited = { ...old, ...Object.fromEntries(fields.map((field) => [field, content[field]])) };
      if (TEXT_FIELDS.every((field) => edited[field] === old[field])) return edited;
      return this.#placeAgain(
        { ...edited, author: this.#connection.author, imported: false, confirmed: false },
        old,
        writer,
      );
    });
    if (!isEdited) return lesson;
    this.#erase = true;
    await this.#publish(lesson);
    return lesson;
  }

  /** Only for a person's own act, never a model's. It fails with `stale_read` where the text is no longer as `seen`. */
  confirm = (id: string, seen?: Partial<LessonDraft>): Promise<Lesson> =>
    this.#replace(id, (old) => {
      requireUnchanged(old, seen, TEXT_FIELDS);
      return { ...old, confirmed: true };
    });

  unconfirm = (id: string): Promise<Lesson> => this.#replace(id, (old) => ({ ...old, confirmed: false }));

  /** Makes it this project's. */
  move = (id: string): Promise<Lesson> =>
    this.#replace(id, (old, writer) => this.#placeAgain({ ...old, project: this.projectName }, old, writer));

  share = (id: string, shared = true): Promise<Lesson> => this.#replace(id, (old) => ({ ...old, shared }));

  async remove(id: string): Promise<Lesson> {
    const removed = await this.#write(async (writer) => {
      const { place, lesson } = await existing(writer, id);
      await writer.remove(place);
      return lesson;
    });
    this.#erase = true;
    await this.#outbox?.withdraw(id);
    return removed;
  }

  /** Whether it is the user's own or has been confirmed. Only such a lesson is recalled unasked. */
  isTrusted({ confirmed, imported, author }: Lesson): boolean {
    return confirmed || (!imported && (!this.#connection.isTeamStore || author === this.#connection.author));
  }

  isInProject = ({ shared, project }: Lesson): boolean => shared || this.#connection.projects.includes(project);

  /** Sends what waits in the outbox. */
  async sync(): Promise<{ sent: number; waiting: number }> {
    const { sent = 0, waiting = 0, problem = undefined } = (await this.#outbox?.send(this.#closing.signal)) ?? {};
    if (problem) this.#warn(m.waiting(waiting, problem.text));
    return { sent, waiting };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#writeQueue(() => this.#connection.database.close({ erase: this.#erase }));
  }

  /** The words may go to a team's server, and into its logs. */
  #withoutSecrets(text: string): string {
    return this.#project.redactor.mask(text.slice(0, LONGEST_QUERY)).replaceAll(ANY_MASK, " ");
  }

  async #place(lesson: Lesson, writer: LessonWriter) {
    return classifyDuplicates(lesson, await findNearDuplicates(lesson, writer), this.#connection.projects);
  }

  /** Refuses a change that makes a lesson repeat another. One that did so before, as a shared twin does, may go on. */
  async #placeAgain(changed: Lesson, old: Lesson, writer: LessonWriter): Promise<Lesson> {
    const { duplicate, twinOf } = await this.#place(changed, writer);
    if (!duplicate) return { ...changed, twinOf };
    if ((await this.#place(old, writer)).duplicate) return changed;
    throw new Failure("invalid_input", m.wouldRepeat(duplicate));
  }

  async #publish(lesson: Lesson) {
    await this.#outbox?.put(lesson);
    await this.sync();
  }

  #blank() {
    const { author, projects } = this.#connection;
    const createdAt = new Date().toISOString();
    return {
      id: createId(),
      project: projects[0],
      shared: false,
      author,
      createdAt,
      imported: false,
      confirmed: false,
    };
  }

  #prefixesOf(scope: LessonScope) {
    if (scope === "all") return [NO_PREFIX];
    if (scope === "shared") return [SHARED_PREFIX];
    if (scope === "project") return [SHARED_PREFIX, ...this.#connection.projects.map(toProjectPrefix)];
    return [toProjectPrefix(scope.only)];
  }

  #replace(id: string, change: (old: Lesson, writer: LessonWriter) => Lesson | Promise<Lesson>): Promise<Lesson> {
    return this.#write(async (writer) => {
      const { place, lesson } = await existing(writer, id);
      const changed = await change(lesson, writer);
      if (isDeepStrictEqual(changed, lesson)) return lesson;
      await writer.remove(place);
      await writer.insert([changed]);
      return changed;
    });
  }

  /** One after another, since a connection holds one transaction at a time. */
  #write<T>(work: (writer: LessonWriter) => Promise<T>): Promise<T> {
    return this.#writeQueue(() => this.#connection.database.write(work));
  }
}

/** The endpoint's lessons follow the store's own, and take at most half of a full list. */
export function joinResults(own: readonly Lesson[], remote: readonly Lesson[], limit: number): Lesson[] {
  const others = remote.filter(({ id, title }) => !own.some((lesson) => lesson.id === id || lesson.title === title));
  return [...own.slice(0, limit - Math.min(others.length, limit >> 1)), ...others].slice(0, limit);
}

function requireUnchanged(stored: Lesson, seen: Partial<LessonDraft> | undefined, fields: readonly Field[]): void {
  const changed = seen ? fields.filter((field) => !isDeepStrictEqual(stored[field], seen[field])) : [];
  if (changed.length) throw new Failure("stale_read", m.changedMeanwhile(changed));
}

async function existing(shelf: Pick<LessonWriter, "findById">, id: string) {
  const found = await shelf.findById(id);
  if (!found) throw new Failure("not_found", m.noSuchLesson(id));
  return found;
}
