// The conversations that one project has on disk.

import { readdir, rm, stat, truncate } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure, ifMissing, toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { isRunning } from "../../core/pid.ts";
import type { Project } from "../../core/project.ts";
import { DEFAULTS } from "../../core/settings/schema.ts";
import { m } from "../messages.ts";
import type { LogEntry } from "./entries.ts";
import { ConversationFile, createLog, getConversationPath, getConversationsFolder } from "./file.ts";
import { ConversationLog } from "./log.ts";
import { readConversation, readTitle } from "./read.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** "382f940d3187.jsonl" gives "382f940d3187". */
const ID_IN_FILE_NAME = /^[0-9a-f]{12}(?=\.jsonl$)/;

export interface StoredConversation {
  id: string;
  changedAt: Date;
}

/** A conversation that was read back, with the entries that a view redraws it from. */
export interface ResumedConversation {
  log: ConversationLog;
  entries: readonly LogEntry[];
  /** Another process has it open, so this is a copy with an id of its own. */
  copied: boolean;
}

/** Lets the features erase what they keep for a conversation. */
type OnErased = (id: string) => Promise<void>;

const listFolder = async (project: Project) => (await readdir(getConversationsFolder(project)).catch(ifMissing)) ?? [];

/** Newest first. */
export async function listStored(project: Project): Promise<StoredConversation[]> {
  const ids = (await listFolder(project)).flatMap((name) => name.match(ID_IN_FILE_NAME) ?? []);
  const found = await Promise.all(
    ids.map(async (id) => {
      const info = await stat(getConversationPath(project, id)).catch(ifMissing);
      // A process that was killed as it made the file left nothing in it.
      return info?.size ? [{ id, changedAt: info.mtime }] : [];
    }),
  );
  return found.flat().sort((a, b) => b.changedAt.getTime() - a.changedAt.getTime());
}

/** The conversations in which every one of `words` was said, with their titles. A damaged one is named among the problems. */
export async function searchStored(project: Project, words: readonly string[] = []) {
  const conversations: (StoredConversation & { title: string })[] = [];
  const problems: Phrase[] = [];
  for (const stored of await listStored(project)) {
    const path = getConversationPath(project, stored.id);
    try {
      if (await mentionsAll(path, words)) conversations.push({ ...stored, title: await readTitle(path) });
    } catch (error) {
      problems.push(toFailure(error).text);
    }
  }
  return { conversations, problems };
}

async function mentionsAll(path: string, words: readonly string[]): Promise<boolean> {
  if (words.length === 0) return true;
  const said = (await readConversation(path)).entries.flatMap((entry) => {
    if (entry.type === "input" || entry.type === "steer") return entry.text;
    if (entry.type !== "reply") return [];
    return entry.message.content.flatMap((part) => (part.type === "text" ? part.text : []));
  });
  const text = said.join("\n").toLowerCase();
  return words.every((word) => text.includes(word.toLowerCase()));
}

/** Only one process adds to a file. Where another has it open, or nothing is to be kept now, this goes on in a copy. */
export async function openStored(project: Project, id: string): Promise<ResumedConversation> {
  const path = getConversationPath(project, id);
  const file = new ConversationFile(project, id);
  const { kept } = file;
  // The claim comes before the look for others, so that two processes cannot both find themselves alone.
  if (kept) file.reopen();
  try {
    const copied = kept && (await isOpenElsewhere(project, id, file.claimPath));
    const { entries, wholeBytes } = await readConversation(path);
    if (kept && !copied) {
      if ((await stat(path)).size > wholeBytes) await truncate(path, wholeBytes);
      return { log: new ConversationLog(id, file, entries), entries, copied };
    }
    file.close();
    const log = createLog(project);
    for (const entry of entries) log.add(entry);
    return { log, entries, copied };
  } catch (error) {
    file.close();
    throw error;
  }
}

export async function openLatest(project: Project): Promise<ResumedConversation> {
  const latest = (await listStored(project)).find((stored) => !hasExpired(project, stored));
  if (latest) return openStored(project, latest.id);
  throw new Failure("not_found", project.settings.history?.keep ? m.nothingKeptYet : m.keepingIsOff);
}

export async function eraseStored(project: Project, id: string, onErased: OnErased): Promise<void> {
  if (await isOpenElsewhere(project, id)) throw new Failure("busy", m.openElsewhere(id));
  // The file goes last, so that an erasure that is cut short can be done again.
  await onErased(id);
  await rm(getConversationPath(project, id), { force: true });
}

export async function eraseExpired(project: Project, onErased: OnErased): Promise<void> {
  for (const stored of await listStored(project)) {
    if (!hasExpired(project, stored) || (await isOpenElsewhere(project, stored.id))) continue;
    await eraseStored(project, stored.id, onErased);
  }
}

const hasExpired = ({ settings }: Project, { changedAt }: StoredConversation): boolean =>
  Date.now() - changedAt.getTime() > (settings.history?.days ?? DEFAULTS.historyDays) * DAY_MS;

/** Whether a running process claims the conversation. The claims of processes that have ended are removed. */
async function isOpenElsewhere(project: Project, id: string, ownClaim = ""): Promise<boolean> {
  for (const name of await listFolder(project)) {
    const [claimed, pid, , suffix] = name.split(".");
    if (claimed !== id || suffix !== "open" || name === basename(ownClaim)) continue;
    if (isRunning(Number(pid))) return true;
    await rm(join(getConversationsFolder(project), name), { force: true });
  }
  return false;
}
