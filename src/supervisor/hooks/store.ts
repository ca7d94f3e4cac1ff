// `hooks.db`: what one hook leaves for the next. Its tables hold each conversation's latest events (`happenings`), the
// messages that have not reached the agent yet (`advice`), and small values such as the proof's state (`notes`).
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { openDatabase } from "../../store/database.ts";
import type { AnalysedEvent } from "../detect/detector.ts";
import { readOutcome } from "../detect/outcome.ts";
import type { AgentStep, SupervisedEvent } from "../event.ts";
import type { SupervisorFinding } from "../finding.ts";
import { shortenAndMask } from "../mask.ts";
import type { Scratchpad } from "../memory.ts";

const MIGRATIONS = [
  `CREATE TABLE happenings (id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, at INTEGER NOT NULL, happening TEXT NOT NULL);
   CREATE INDEX by_conversation ON happenings (conversation, id);
   CREATE TABLE advice (
     id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, at INTEGER NOT NULL, subject TEXT, finding TEXT,
     UNIQUE (conversation, subject)
   );`,
  `CREATE TABLE notes (key TEXT PRIMARY KEY, at INTEGER NOT NULL, value TEXT NOT NULL);
   CREATE INDEX by_age ON happenings (at);`,
];

const MOST_EVENTS = 120;
/**
 * Each hook works out the detector's counts from the stored events. If one went with every new one, each step would be
 * the 120th, and what is due at every 5th or 40th would come always or never. So they go 40 at a time.
 */
const FEWEST_EVENTS = 80;
const KEPT_MS = 24 * 3600 * 1000;
/** Older advice is about work that has moved on. */
const FRESH_MS = 30 * 60 * 1000;

/** Advice or a notice that waits for a hook that can carry it. */
export interface PendingMessage extends Pick<SupervisorFinding, "message" | "advice" | "signature"> {
  id: number;
  kind?: SupervisorFinding["kind"];
  /** The id of the conversation's last event when it was posted. */
  after?: number;
}

export type HookStore = ReturnType<typeof openHookStore>;

const locateDatabase = (home: string) => join(home, "hooks.db");

export const hasHookStore = ({ home }: ProjectFolders): boolean => existsSync(locateDatabase(home));

export function openHookStore({ home, redactor, settings }: Project, conversation: string) {
  const database = openDatabase(locateDatabase(home), MIGRATIONS);
  database.exec("PRAGMA busy_timeout = 1000; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");

  const run = (sql: string, ...values: unknown[]) => void database.prepare(sql).run(values);
  const selectJson = <T>(sql: string, ...values: unknown[]) =>
    (database.prepare(sql).all(values) as { json: string }[]).map(({ json }) => JSON.parse(json) as T);
  const listEvents = () =>
    selectJson<AnalysedEvent>(
      "SELECT happening AS json FROM happenings WHERE conversation = ? ORDER BY id",
      conversation,
    );

  /** A call may hold written code, which `@check` is to see whole. */
  const maskStep = (step: AgentStep): AgentStep => ({
    ...step,
    input: shortenAndMask(redactor, step.input, 6000, 6000, step.input),
    output: shortenAndMask(redactor, step.output, 1500, 2500, step.input),
  });

  function analyseAndMask(raw: SupervisedEvent): AnalysedEvent {
    if (raw.type === "end") return raw;
    if (raw.type !== "step") return { ...raw, text: shortenAndMask(redactor, raw.text, 1500, 2500) };
    return { type: "step", step: maskStep(raw.step), outcome: readOutcome(raw.step) };
  }

  /** Only a side model reads the text of a call that worked. With none, the hashes in its outcome are all that is kept. */
  function dropUnreadText(event: AnalysedEvent): AnalysedEvent {
    if (event.type !== "step" || event.outcome?.failure || settings.supervisor?.model) return event;
    return { ...event, step: { ...event.step, input: "", output: "" } };
  }

  function insertEvent(event: AnalysedEvent): void {
    const stored = JSON.stringify(dropUnreadText(event));
    run("INSERT INTO happenings VALUES (NULL, ?, ?, ?)", conversation, Date.now(), stored);
  }

  function deleteOldRows(): void {
    for (const table of ["happenings", "advice", "notes"]) {
      run(`DELETE FROM ${table} WHERE at < ?`, Date.now() - KEPT_MS);
    }
    const [count = 0] = selectJson<number>(
      "SELECT count(*) AS json FROM happenings WHERE conversation = ?",
      conversation,
    );
    if (count < MOST_EVENTS) return;
    run(
      `DELETE FROM happenings WHERE id IN (
         SELECT id FROM happenings WHERE conversation = ? ORDER BY id DESC LIMIT -1 OFFSET ${FEWEST_EVENTS})`,
      conversation,
    );
  }

  const listWaiting = (): PendingMessage[] =>
    selectJson<PendingMessage>(
      `SELECT json_set(finding, '$.id', id) AS json FROM advice
       WHERE conversation = ? AND finding IS NOT NULL AND at > ? ORDER BY id`,
      conversation,
      Date.now() - FRESH_MS,
    );

  /** A message that was taken keeps its row, so that a second one on its `subject` is ignored. */
  function insertMessage(pending: Omit<PendingMessage, "id">, subject?: string): void {
    const [after] = selectJson<number>(
      "SELECT coalesce(max(id), 0) AS json FROM happenings WHERE conversation = ?",
      conversation,
    );
    const values = [conversation, Date.now(), subject ?? null, JSON.stringify({ ...pending, after })];
    run("INSERT OR IGNORE INTO advice VALUES (NULL, ?, ?, ?, ?)", ...values);
  }

  return {
    listEvents,
    /** Stores an event, short and masked. Gives it in that form, and those before it. */
    add(raw: SupervisedEvent): { earlier: AnalysedEvent[]; event: AnalysedEvent } {
      const event = analyseAndMask(raw);
      const add = () => {
        deleteOldRows();
        const earlier = listEvents();
        insertEvent(event);
        return earlier;
      };
      return { earlier: database.transaction(add).immediate(), event };
    },
    post(finding: SupervisorFinding): void {
      const { kind, message, advice, signature } = finding;
      if (advice) insertMessage({ kind, message, advice, signature }, nameSubject(finding));
    },
    postNotice: (message: Phrase): void => insertMessage({ message }),
    listWaiting,
    /** Whether the message's failure has come again since it was posted. */
    hasRecurred: ({ after = 0, signature }: PendingMessage): boolean =>
      selectJson<AnalysedEvent>(
        "SELECT happening AS json FROM happenings WHERE conversation = ? AND id > ?",
        conversation,
        after,
      ).some(({ outcome }) => outcome?.failure?.signature === signature),
    /** Gives those that no other hook has taken meanwhile. Of several on loops, only the latest is worth saying. */
    take(messages: readonly PendingMessage[]): PendingMessage[] {
      const markTaken = ({ id }: PendingMessage) =>
        database.prepare("UPDATE advice SET finding = NULL WHERE id = ? AND finding IS NOT NULL").run([id]).changes > 0;
      const taken = messages.filter(markTaken);
      const latestLoop = taken.findLast(({ kind }) => kind === "loop");
      return taken.filter((pending) => pending.kind !== "loop" || pending === latestLoop);
    },
    /** Keeps values for a day, for this conversation or, where it is `shared`, for all. */
    openScratchpad<Value>(name: string, { shared = false } = {}): Scratchpad<Value> {
      const qualify = (key: string) => JSON.stringify([shared ? "" : conversation, name, key]);
      return {
        get: (key) => selectJson<Value>("SELECT value AS json FROM notes WHERE key = ?", qualify(key))[0],
        set: (key, value) =>
          run("REPLACE INTO notes VALUES (?, ?, ?)", qualify(key), Date.now(), JSON.stringify(value)),
      };
    },
    close: () => void database.close(),
  };
}

/** A conversation hears of a subject once, whether a hook or `kcode watch` found it: a lesson, a pitfall, a loop's cause. */
function nameSubject({ kind, lessons, signature, loop }: SupervisorFinding): string | undefined {
  if (lessons) return lessons.join();
  if (kind === "intervention") return loop && `cause of ${loop}`;
  return kind === "pitfall" ? signature : undefined;
}
