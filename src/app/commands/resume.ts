// /sessions and /resume, over both kept conversations and saved summaries.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { shortenToLine } from "../../core/shorten.ts";
import { createLog } from "../../runtime/log/file.ts";
import { eraseStored, listStored, openStored, searchStored } from "../../runtime/log/store.ts";
import { eraseSummary, listSummaries, loadSummary } from "../../runtime/saved.ts";
import { announceResumed } from "../lifecycle.ts";
import type { ProjectSession } from "../session.ts";
import { m } from "./messages.ts";

interface Resumable {
  kind: "conversation" | "summary";
  id: string;
  savedAt: string;
  preview: string;
}

const PREVIEW_LENGTH = 60;
const ID = /^[0-9a-f]{12}$/;
const DELETE = "delete";

export async function showStored(session: ProjectSession, turn: Turn, words: string[] = []): Promise<void> {
  const { found, problems } = await findResumable(session, words);
  const select = (kind: Resumable["kind"]) => found.flatMap(({ kind: own, ...item }) => (own === kind ? [item] : []));
  const conversations = select("conversation");
  // Scripts know the saved summaries by this name.
  const sessions = select("summary");

  const section = (title: Phrase, items: typeof sessions) =>
    items.length > 0 &&
    joinPhrases([title, ...items.map((item) => `${item.id}  ${formatTime(item.savedAt)}  ${item.preview}`)]);
  const message = joinPhrases([
    section(m.keptConversations, conversations),
    section(m.savedSummaries, sessions),
    found.length === 0 && m.nothingToResume,
    ...problems,
  ]);
  turn.report(message, { conversations, sessions });
}

export async function runResumeCommand(session: ProjectSession, args: string, turn: Turn): Promise<void> {
  const words = args.split(/\s+/).filter(Boolean);
  const [first, ...ids] = words;
  const namesIds = ids.length > 0 && ids.every((id) => ID.test(id));
  if (first === DELETE && namesIds) return eraseResumables(session, ids, turn);
  if (ID.test(args)) return openResumable(session, args, turn);

  const isSearch = args !== "latest" && args !== DELETE;
  const { found } = await findResumable(session, isSearch ? words : []);
  if (args === DELETE && session.ask) return pickAndErase(session, found, turn);

  const others = found.filter(({ id }) => id !== session.log.id);
  const [latest] = others;
  if (!latest && args && isSearch) throw new Failure("invalid_summary_id");
  if (!latest) throw new Failure("invalid_summary_id", m.nothingToResume);
  if (args === "latest") return openResumable(session, latest.id, turn);
  if (!session.ask) {
    await showStored(session, turn, isSearch ? words : []);
    throw new Failure("invalid_summary_id", m.nameOne);
  }

  const options = [...others.map(toOption), { value: DELETE, label: m.deleteSome }];
  const [chosen] = (await session.ask({ title: m.askResume, options, searchable: true }, turn.signal)) ?? [];
  turn.signal.throwIfAborted();
  if (chosen === DELETE) await pickAndErase(session, found, turn);
  else if (chosen) await openResumable(session, chosen, turn);
}

/** Newest first. With `words`, only those that mention them all. */
async function findResumable({ project, expiredLogsErased }: ProjectSession, words: readonly string[]) {
  await expiredLogsErased;
  const [kept, saved] = await Promise.all([searchStored(project, words), listSummaries(project.stateDir)]);
  const conversations = kept.conversations.map(
    ({ id, changedAt, title }): Resumable => ({
      kind: "conversation",
      id,
      savedAt: changedAt.toISOString(),
      preview: title,
    }),
  );
  const summaries = saved.summaries
    .filter(({ summary }) => words.every((word) => summary.toLowerCase().includes(word.toLowerCase())))
    .map(({ id, savedAt, summary }): Resumable => {
      const preview = shortenToLine(summary.replace(/[#*]+/g, " "), PREVIEW_LENGTH);
      return { kind: "summary", id, savedAt, preview };
    });
  const found = [...conversations, ...summaries].sort((a, b) => b.savedAt.localeCompare(a.savedAt));
  return { found, problems: [...kept.problems, ...saved.problems] };
}

const isConversation = async ({ project }: ProjectSession, id: string) =>
  (await listStored(project)).some((stored) => stored.id === id);

async function openResumable(session: ProjectSession, id: string, turn: Turn): Promise<void> {
  const { project } = session;
  if (id === session.log.id) return turn.report(m.alreadyOpen, { id });
  if (await isConversation(session, id)) {
    const resumed = await openStored(project, id);
    await session.openLog(resumed.log);
    announceResumed(session, resumed);
    return turn.report("", { id: resumed.log.id });
  }

  // A saved summary becomes the start of a new conversation.
  const { summary, usage } = await loadSummary(project.stateDir, id);
  const log = createLog(project);
  log.add({ type: "summary", text: summary, kept: [] });
  log.add({ type: "usage", usage });
  await session.openLog(log);
  session.settledUsage = usage;
  session.emit({ type: "cleared" });
  turn.report(m.restored(id), { id });
}

async function pickAndErase(session: ProjectSession, found: readonly Resumable[], turn: Turn): Promise<void> {
  if (found.length === 0) throw new Failure("invalid_summary_id", m.nothingToResume);
  const ids = await session.ask?.(
    { title: m.askDelete, options: found.map(toOption), multiple: true, searchable: true },
    turn.signal,
  );
  turn.signal.throwIfAborted();
  if (ids?.length) await eraseResumables(session, ids, turn);
}

async function eraseResumables(session: ProjectSession, ids: readonly string[], turn: Turn): Promise<void> {
  const { project } = session;
  const erased: string[] = [];
  try {
    for (const id of ids) {
      if (id === session.log.id) {
        await session.openLog(createLog(project));
        session.emit({ type: "cleared" });
      }
      if (await isConversation(session, id)) await eraseStored(project, id, session.announceErased);
      else await eraseSummary(project.stateDir, id);
      erased.push(id);
    }
  } finally {
    if (erased.length > 0) turn.report(m.deleted(erased.join(", ")), { erased });
  }
}

const toOption = ({ kind, id, savedAt, preview }: Resumable) => ({
  value: id,
  label: preview || id,
  description: joinPhrases([kind === "summary" && m.summaryMark, formatLocalTime(savedAt), id], " · "),
});

const formatTime = (iso: string): string => `${iso.slice(0, 19).replace("T", " ")} UTC`;

/** Such as "2027-01-02 23:15", in the user's own time zone. */
function formatLocalTime(iso: string): string {
  const time = new Date(iso);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}
