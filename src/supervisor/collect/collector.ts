import { existsSync } from "node:fs";
import { join } from "node:path";
import { toFailure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import { openProject, type Project } from "../../core/project.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { int, obj, type Static } from "../../core/schema.ts";
import { COLLECTOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import type { LessonDraft } from "../../lessons/lesson.ts";
import { lockConversation } from "../agents/locks.ts";
import { type AgentSession, formatConversationId } from "../agents/sessions.ts";
import { resumeTail } from "../agents/tail.ts";
import { createLessonMemory } from "../memory.ts";
import { describeDuplicate, m as supervisor } from "../messages.ts";
import { createRecentEvents } from "../recent.ts";
import { createRecorder } from "../recorder.ts";
import { isAskingForLesson } from "../requests.ts";
import { judgeForLesson, prepareForJudge } from "../side/judge.ts";
import { openSideModel, type SideModel } from "../side/model.ts";
import { m } from "./messages.ts";

/**
 * Two offsets in a transcript, in bytes. The side model has seen all before `judged`.
 * The last stretch that gave a lesson ended at `learnt`, so what lies between the two was found too ordinary.
 */
const CURSOR = { version: 1, schema: obj({ judged: int({ minimum: 0 }), learnt: int({ minimum: 0 }) }) };
type Cursor = Static<typeof CURSOR.schema>;

const FIRST_READ_BYTES = 1024 * 1024;

export interface CollectionResult {
  result: "stored" | "duplicate" | "draft" | "nothing" | "unchanged" | "busy" | "failed";
  message: Phrase;
  lesson?: LessonDraft;
}

interface SessionProgress {
  model: SideModel;
  /** The transcript's size when there was nothing left to do. */
  doneAt?: number;
  askedAt: number;
  /** A dry run keeps its cursor here, and never on disk. */
  cursor?: Cursor;
}

export const readCollectorSettings = ({ settings }: Project) => ({
  ...COLLECTOR_DEFAULTS,
  ...settings.supervisor?.collector,
});

/** Turns the stretches of other agents' sessions that have not been judged yet into lessons. */
export function createCollector(project: Project, dryRun: boolean, warn: (problem: Phrase) => void) {
  const { silenceSeconds, cooldownSeconds, maxTurns, timeoutSeconds, maxOutputTokens, judgePrompt } =
    readCollectorSettings(project);
  const progress = new Map<string, SessionProgress>();

  /** Only the last turns are judged, so a transcript is read from its end, and further back until it has given them. */
  async function readLastTurns({ adapter, path, size }: AgentSession, from: number) {
    for (let bytes = FIRST_READ_BYTES; ; bytes *= 8) {
      const start = Math.max(from, size - bytes);
      const { tail } = await resumeTail(adapter.createReader(), path, start);
      const recent = createRecentEvents();
      for await (const event of tail.readNew()) recent.add(event);
      if (start === from || recent.covers(maxTurns)) return { events: recent.stretch(maxTurns), end: tail.getOffset() };
    }
  }

  async function collectNew(
    session: AgentSession,
    state: SessionProgress,
    signal: AbortSignal,
  ): Promise<CollectionResult> {
    const file = join(project.home, "collected", `${sha256(identifyConversation(session)).slice(0, 24)}.json`);
    const { judged, learnt } = state.cursor ?? (await readRecord(file, CURSOR)) ?? { judged: 0, learnt: 0 };
    const advance = async (cursor: Cursor) => {
      if (dryRun) state.cursor = cursor;
      else await writeRecord(file, CURSOR, cursor);
    };

    const fresh = await readLastTurns(session, judged);
    // A transcript that was rewritten shorter goes on from its new end.
    if (fresh.end < judged) await advance({ judged: fresh.end, learnt: fresh.end });
    const requested = fresh.events.some((each) => each.type === "user" && isAskingForLesson(each.text));
    if (!requested && fresh.events.every(({ type }) => type === "user"))
      return { result: "unchanged", message: m.nothingNew };

    // "Keep this" may come after a pause, and mean what was judged too ordinary before it.
    const { events, end } = requested && learnt < judged ? await readLastTurns(session, learnt) : fresh;
    state.askedAt = Date.now();
    const draft = await judgeForLesson(prepareForJudge(events, project), {
      project,
      model: state.model,
      signal,
      requested,
    });

    const collected = draft ? await storeLesson(session, draft) : ({ result: "nothing", message: m.notWorth } as const);
    await advance({ judged: end, learnt: draft ? end : learnt });
    return collected;
  }

  async function storeLesson(session: AgentSession, draft: Required<LessonDraft>): Promise<CollectionResult> {
    if (dryRun) return { result: "draft", message: m.wouldStore(draft), lesson: draft };
    const owner = await openSessionProject(session, project);
    const agent = session.adapter.name;
    const memory = createLessonMemory(owner, warn);
    const recorder = createRecorder(owner, { conversation: identifyConversation(session), agent }, warn);
    try {
      const store = await memory.store();
      const { added, lesson } = await store.add(draft, { origin: `${agent}:collector:${session.id}` });
      if (!added) return { result: "duplicate", message: describeDuplicate(lesson, store), lesson };
      const message = supervisor.stored(lesson.id, lesson.title);
      await recorder.record({ kind: "lesson", step: 0, message, lessons: [lesson.id] });
      return { result: "stored", message, lesson };
    } finally {
      await Promise.all([memory.close(), recorder.close()]);
    }
  }

  return {
    isDue({ path, size, changedAt }: AgentSession): boolean {
      const { doneAt, askedAt = 0 } = progress.get(path) ?? {};
      const now = Date.now();
      const isSilent = now - changedAt >= silenceSeconds * 1000;
      const hasCooledDown = now - askedAt >= cooldownSeconds * 1000;
      return size !== doneAt && isSilent && hasCooledDown;
    },
    async collect(session: AgentSession, signal: AbortSignal): Promise<CollectionResult> {
      const side = { timeoutSeconds, maxOutputTokens, prompts: { judge: judgePrompt } };
      const state = progress.get(session.path) ?? { model: openSideModel(project, side), askedAt: 0 };
      progress.set(session.path, state);
      const release = dryRun
        ? undefined
        : await lockConversation(project.home, "collect", identifyConversation(session));
      if (!dryRun && !release) return { result: "busy", message: m.busy };
      try {
        const collected = await collectNew(session, state, signal);
        state.doneAt = session.size;
        return collected;
      } catch (error) {
        state.askedAt = Date.now();
        return { result: "failed", message: m.triedAgain(toFailure(error).text) };
      } finally {
        await release?.();
      }
    },
  };
}

const identifyConversation = ({ adapter, id }: AgentSession) => formatConversationId(adapter.name, id);

/** A lesson belongs to the folder that its session worked in, even one that is gone. */
async function openSessionProject({ cwd }: AgentSession, project: Project): Promise<Project> {
  if (cwd === project.dir) return project;
  if (existsSync(cwd)) return openProject(cwd, project.env);
  const lessons = { ...project.settings.lessons, project: cwd };
  return { ...project, settings: { ...project.settings, lessons } };
}
