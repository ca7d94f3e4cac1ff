// Opening and leaving a ProjectSession.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../core/atomic.ts";
import type { Observer } from "../core/events.ts";
import { toFailure } from "../core/failure.ts";
import type { Project } from "../core/project.ts";
import { createLog, getConversationsFolder } from "../runtime/log/file.ts";
import { isReply, SUMMARY_KEY } from "../runtime/log/history.ts";
import { toPastEvents } from "../runtime/log/replay.ts";
import type { ResumedConversation } from "../runtime/log/store.ts";
import { m } from "./messages.ts";
import { ProjectSession, type SessionOptions } from "./session.ts";
import { readTodos } from "./todos.ts";
import { consultModel, delegateToSubagent } from "./work/side-requests.ts";

/** A session whose log stays in memory. That is enough for calling tools with no model, as `kcode tool` does. */
export function createSession(project: Project, observer: Observer, options: SessionOptions = {}): ProjectSession {
  return new ProjectSession(project, observer, options, { delegate: delegateToSubagent, consult: consultModel });
}

/** A session whose log is kept on disk where the settings say so. */
export function openSession(
  project: Project,
  observer: Observer,
  options: SessionOptions,
  resume?: ResumedConversation,
) {
  const session = createSession(project, observer, options);
  session.log = resume?.log ?? createLog(project);
  return session;
}

/** Runs once a view is listening. */
export function announceOpening(session: ProjectSession, resume: ResumedConversation | undefined): void {
  for (const message of session.project.notices) session.emit({ type: "notice", level: "warning", message });
  if (resume) announceResumed(session, resume);
  if (existsSync(getConversationsFolder(session.project))) session.expiredLogsErased = eraseExpired(session);
  if (session.ask) void welcome(session);
}

/** A greeting that fails is left out. Its feature reports the damage when it is used. */
async function welcome({ registry, emit }: ProjectSession): Promise<void> {
  const greetings = await Promise.allSettled(registry.features.map((feature) => feature.welcome?.()));
  for (const greeting of greetings) {
    const message = greeting.status === "fulfilled" ? greeting.value : undefined;
    if (message) emit({ type: "notice", level: "info", message });
  }
}

/** Takes over a resumed conversation's usage, and lets the views redraw it. */
export function announceResumed(session: ProjectSession, { log, entries, copied }: ResumedConversation): void {
  session.settledUsage = log.usage;
  session.justResumed = true;
  const events = toPastEvents(entries, session.project.language, session.callDetails);
  session.emit({
    type: "resumed",
    id: log.id,
    message: m.resumed(log.id, log.history.hasUnfinishedWork, copied),
    events,
  });
  const items = readTodos(log);
  if (items.length > 0) session.emit({ type: "todos", items });
}

async function eraseExpired(session: ProjectSession): Promise<void> {
  try {
    await (await import("../runtime/log/store.ts")).eraseExpired(session.project, session.announceErased);
  } catch (error) {
    session.emit({ type: "notice", level: "warning", message: toFailure(error).text });
  }
}

export async function leaveSession(session: ProjectSession): Promise<void> {
  await mentionKeepingOnce(session);
  await session.close();
}

/** A person who leaves work behind, and has never chosen whether to keep it, hears of the setting once. */
async function mentionKeepingOnce({ project, log, ask, emit }: ProjectSession): Promise<void> {
  const { messages } = log.history;
  const endsOnSummary = messages.at(-1)?.note === SUMMARY_KEY;
  const hasUnsavedWork = !log.kept && !endsOnSummary && messages.some(isReply);
  const hasChosen = project.settings.history?.keep !== undefined;
  if (!ask || !hasUnsavedWork || hasChosen) return;

  const marker = join(project.home, "cache", "history-keep-mentioned");
  if (existsSync(marker)) return;
  emit({ type: "notice", level: "info", message: m.notKept(join(project.home, "kcode.jsonc")) });
  // Where the marker cannot be written, the only harm is that this is said again.
  await Promise.allSettled([writeAtomic(marker, "")]);
}
