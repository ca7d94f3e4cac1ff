import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import { createId } from "../core/hash.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { ANY_MASK } from "../core/redact.ts";
import { connectToLessons, type LessonConnection } from "./connect.ts";
import type { LessonReader, LessonRow, LessonWriter } from "./database.ts";
import { classifyDuplicates, findNearDuplicates } from "./duplicates.ts";
import { applyLessonEdit, requireUnchanged } from "./edit.ts";
import { joinResults, queryEndpoint } from "./endpoints.ts";
import { createImportFilter } from "./import-filter.ts";
import { type Lesson, type LessonDraft, TEXT_FIELDS, type ValidLessonRecord, validateContent } from "./lesson.ts";
import { m } from "./messages.ts";
import { type LessonOutbox, openOutbox } from "./outbox.ts";
import { type RecallRequest, recallLessons } from "./recall.ts";
import { searchLessons } from "./search.ts";
import { EVERY_LESSON, findRowIdsWithin, NO_PREFIX, SHARED_PREFIX, toProjectPrefix } from "./terms.ts";

/** `project` is this project's lessons and the shared ones: all that may reach a model. The others are for people. */
export type LessonScope = "project" | "all" | "shared" | { only: string };

/** Other writers wait for one batch at most. */
const IMPORT_BATCH = 500;
const LONGEST_QUERY = 8000;
/** The largest that both databases take. */
const NO_LIMIT = 2 ** 31 - 1;

/** `warn` hears of an HTTP endpoint that is down, which never fails a call. */
export async function openLessons(project: Project, warn: (problem: Phrase) => void): Promise<LessonStore> {
  return new LessonStore(project, await connectToLessons(project), warn);
}

/**
 * The rest of kcode's way to the lessons, in SQLite or in a team's PostgreSQL. It holds the connection and the
 * transactions; the rules are in the files beside it. A method that takes an id fails with `not_found` on a wrong one.
 */
export class LessonStore {
  readonly #project: Project;
  readonly #connection: LessonConnection;
  readonly #warn: (problem: Phrase) => void;
  readonly #outbox: LessonOutbox | undefined;
  readonly #closing = new AbortController();
  readonly #writeQueue = pLimit(1);
  /** Text was edited or removed, perhaps because of what it said, so no trace of it may stay in the files. */
  #mustErase = false;

  constructor(project: Project, connection: LessonConnection, warn: (problem: Phrase) => void) {
    this.#project = project;
    this.#connection = connection;
    this.#warn = warn;
    const addUrl = project.settings.lessons?.addUrl;
    this.#outbox = addUrl ? openOutbox(project, addUrl) : undefined;
  }

  /** Where `added` is false, `lesson` is the stored near-duplicate. `origin` says how it was learnt. */
  async add(draft: LessonDraft, { origin, shared = false }: { origin: string; shared?: boolean }) {
    const drafted = { ...this.#createDefaults(), origin, shared, ...validateContent(draft, this.#project.redactor) };
    const result = await this.#write(async (writer) => {
      const { duplicate, twinOf } = await this.#findDuplicates(drafted, writer);
      const lesson: Lesson = duplicate ?? { ...drafted, twinOf };
      if (!duplicate) await writer.insert([lesson]);
      return { added: !duplicate, lesson };
    });
    if (result.added) await this.#publish(result.lesson);
    return result;
  }

  /** Gives those that were new. `here` moves them into this project; `confirmed` is a person's word for them all. */
  async import(records: readonly ValidLessonRecord[], { here = false, confirmed = false } = {}): Promise<Lesson[]> {
    const filter = createImportFilter(this.#connection.projects);
    const admit = (record: ValidLessonRecord) => {
      const defaults = this.#createDefaults();
      const lesson = { ...defaults, origin: "import", author: "", ...record, imported: true, confirmed };
      if (here) lesson.project = defaults.project;
      if (filter.hasId(lesson.id)) lesson.id = defaults.id;
      return filter.admit(lesson) ?? [];
    };

    // Most of the store is read before any lock is taken.
    await filter.catchUp(this.#connection.database);
    const added: Lesson[] = [];
    for (let start = 0; start < records.length; start += IMPORT_BATCH) {
      await this.#write(async (writer) => {
        await filter.catchUp(writer);
        const batch = records.slice(start, start + IMPORT_BATCH).flatMap(admit);
        filter.skipTo(await writer.insert(batch));
        added.push(...batch);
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
    const query = this.#removeSecrets(words).trim();
    return searchLessons(this.#connection.database, query, this.#listPrefixes(scope), limit);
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

  /** The few lessons that may be put before a model unasked. */
  async recall(text: string, lines: readonly string[], source: RecallRequest["source"] = "failure"): Promise<Lesson[]> {
    return recallLessons(this.#connection.database, {
      text,
      lines,
      source,
      prefixes: this.#listPrefixes("project"),
      isTrusted: (lesson) => this.isTrusted(lesson),
      removeSecrets: (words) => this.#removeSecrets(words),
    });
  }

  /** The last added or changed first. */
  async list({ scope, limit = NO_LIMIT }: { scope: LessonScope; limit?: number }): Promise<Lesson[]> {
    const { database } = this.#connection;
    const [rowIds = []] = await findRowIdsWithin(database, this.#listPrefixes(scope), [[EVERY_LESSON]], limit);
    const rows = await database.readRows(rowIds);
    return rows.sort((a, b) => b.rowId - a.rowId).map(({ lesson }) => lesson);
  }

  /** Of all projects. */
  count = (): Promise<number> => this.#connection.database.count();

  get = async (id: string): Promise<Lesson> => (await requireRow(this.#connection.database, id)).lesson;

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
    let isEdited = false;
    const lesson = await this.#replace(id, (old, writer) => {
      const edited = applyLessonEdit(old, changes, seen, this.#project.redactor);
      isEdited = !isDeepStrictEqual(edited, old);
      if (TEXT_FIELDS.every((field) => edited[field] === old[field])) return edited;

      const rewritten = { ...edited, author: this.#connection.author, imported: false, confirmed: false };
      return this.#refuseDuplicate(rewritten, old, writer);
    });

    if (!isEdited) return lesson;
    this.#mustErase = true;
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
    this.#replace(id, (old, writer) => this.#refuseDuplicate({ ...old, project: this.projectName }, old, writer));

  share = (id: string, shared = true): Promise<Lesson> => this.#replace(id, (old) => ({ ...old, shared }));

  async remove(id: string): Promise<Lesson> {
    const removed = await this.#write(async (writer) => {
      const { rowId, lesson } = await requireRow(writer, id);
      await writer.remove(rowId);
      return lesson;
    });
    this.#mustErase = true;
    await this.#outbox?.withdraw(id);
    return removed;
  }

  /** Whether it is the user's own or has been confirmed. Only such a lesson is recalled unasked. */
  isTrusted({ confirmed, imported, author }: Lesson): boolean {
    const isByTeammate = this.#connection.isTeamStore && author !== this.#connection.author;
    return confirmed || !(imported || isByTeammate);
  }

  isInProject = ({ shared, project }: Lesson): boolean => shared || this.#connection.projects.includes(project);

  /** Sends what waits in the outbox. */
  async sync(): Promise<{ sent: number; waiting: number }> {
    if (!this.#outbox) return { sent: 0, waiting: 0 };
    const { sent, waiting, problem } = await this.#outbox.send(this.#closing.signal);
    if (problem) this.#warn(m.waiting(waiting, problem.text));
    return { sent, waiting };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#writeQueue(() => this.#connection.database.close({ erase: this.#mustErase }));
  }

  /** The words may go to a team's server, and into its logs. */
  #removeSecrets(text: string): string {
    return this.#project.redactor.mask(text.slice(0, LONGEST_QUERY)).replaceAll(ANY_MASK, " ");
  }

  async #findDuplicates(lesson: Lesson, writer: LessonWriter) {
    return classifyDuplicates(lesson, await findNearDuplicates(lesson, writer), this.#connection.projects);
  }

  /** Refuses a change that makes a lesson repeat another. One that did so before, as a shared twin does, may go on. */
  async #refuseDuplicate(changed: Lesson, old: Lesson, writer: LessonWriter): Promise<Lesson> {
    const { duplicate, twinOf } = await this.#findDuplicates(changed, writer);
    if (!duplicate) return { ...changed, twinOf };
    if ((await this.#findDuplicates(old, writer)).duplicate) return changed;
    throw new Failure("invalid_input", m.wouldRepeat(duplicate));
  }

  async #publish(lesson: Lesson) {
    await this.#outbox?.put(lesson);
    await this.sync();
  }

  #createDefaults() {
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

  #listPrefixes(scope: LessonScope) {
    if (scope === "all") return [NO_PREFIX];
    if (scope === "shared") return [SHARED_PREFIX];
    if (scope === "project") return [SHARED_PREFIX, ...this.#connection.projects.map(toProjectPrefix)];
    return [toProjectPrefix(scope.only)];
  }

  #replace(id: string, change: (old: Lesson, writer: LessonWriter) => Lesson | Promise<Lesson>): Promise<Lesson> {
    return this.#write(async (writer) => {
      const { rowId, lesson } = await requireRow(writer, id);
      const changed = await change(lesson, writer);
      if (isDeepStrictEqual(changed, lesson)) return lesson;
      await writer.remove(rowId);
      await writer.insert([changed]);
      return changed;
    });
  }

  /** One after another, since a connection holds one transaction at a time. */
  #write<T>(work: (writer: LessonWriter) => Promise<T>): Promise<T> {
    return this.#writeQueue(() => this.#connection.database.write(work));
  }
}

async function requireRow(database: LessonReader, id: string): Promise<LessonRow> {
  const row = await database.findById(id);
  if (!row) throw new Failure("not_found", m.noSuchLesson(id));
  return row;
}
