// /undo and /redo.
import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { Failure, getErrorCode, toFailure } from "../../core/failure.ts";
import type { Host, Turn } from "../../core/feature.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { m as snapshots } from "../../workspace/snapshots/messages.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { type RestoreOutcome, restoreFile } from "../../workspace/snapshots/restore.ts";
import type { FileVersion, NotKept } from "../../workspace/snapshots/version.ts";
import { isDirectlyInProject } from "../../workspace/tree/direct.ts";
import { Pacer } from "../../workspace/tree/pacer.ts";
import type { ToolState } from "../state.ts";
import { m } from "./messages.ts";
import { appendEntry, hasEffects, readHistory } from "./record.ts";

const MAX_LISTED = 30;

interface Plan {
  files: { path: string; from: FileVersion | null; to: FileVersion | null }[];
  foldersToRemove: Iterable<string>;
  foldersToMake: Iterable<string>;
}

interface Rewound {
  restored: string[];
  deleted: string[];
  /** Left alone, since someone has changed them since. */
  kept: string[];
  /** Left alone, since there is no copy. */
  notKept: { path: string; reason: NotKept }[];
}

/** Each use goes back one more turn. */
export async function undo(host: Host, state: ToolState, args: string, turn: Turn): Promise<void> {
  if (args.trim()) throw new Failure("invalid_call", m.takesNoArguments("/undo"));
  const log = host.conversation();
  const { done } = readHistory(log);
  const last = done.at(-1);
  if (!last) throw new Failure("not_found", m.nothingToUndo);

  const files = [...last.files.values()].map(({ path, before, after }) => ({ path, from: after, to: before }));
  const plan = { files, foldersToRemove: last.madeFolders, foldersToMake: last.removedFolders };
  const isWhole = last.unrecordedCalls <= 0;
  const remarks = [
    !isWhole && m.unrecorded,
    isWhole && !hasEffects(last) && m.nothingChanged,
    !hasEffects(last) && done.length > 1 && m.undoAgain,
  ];
  await rewind(host.project, state, plan, turn, { verb: "undo", remarks });
  appendEntry(log, { event: "undone" });
}

export async function redo(host: Host, state: ToolState, args: string, turn: Turn): Promise<void> {
  if (args.trim()) throw new Failure("invalid_call", m.takesNoArguments("/redo"));
  const log = host.conversation();
  const next = readHistory(log).undone.at(-1);
  if (!next) throw new Failure("not_found", m.nothingToRedo);

  const files = [...next.files.values()].map(({ path, before, after }) => ({ path, from: before, to: after }));
  const plan = { files, foldersToRemove: next.removedFolders, foldersToMake: next.madeFolders };
  await rewind(host.project, state, plan, turn, { verb: "redo", remarks: [] });
  appendEntry(log, { event: "redone" });
}

/** Where this throws, the turn keeps its place, and another try finishes it: files that are done are passed over. */
async function rewind(
  project: Project,
  { fileReads }: ToolState,
  plan: Plan,
  turn: Turn,
  { verb, remarks }: { verb: "undo" | "redo"; remarks: (Phrase | false)[] },
): Promise<void> {
  const rewound: Rewound = { restored: [], deleted: [], kept: [], notKept: [] };
  let isFinished = false;
  try {
    await applyPlan(project, plan, rewound, turn.signal);
    isFinished = true;
  } catch (error) {
    if (turn.signal.aborted) throw error;
    const { reason, text } = toFailure(error);
    throw new Failure(reason, joinPhrases([text, m.tryAgain(`/${verb}`)], " "), { cause: error });
  } finally {
    for (const path of [...rewound.restored, ...rewound.deleted]) fileReads.forgetForAllAgents(join(project.dir, path));

    const listed = describe(rewound, verb);
    const closing = isFinished ? remarks.filter(Boolean) : [];
    if (isFinished && listed.length + closing.length === 0) closing.push(m.noFileToChange);
    if (listed.length > 0) {
      const note = `The user ran /${verb} on your last changes. Read files again before editing.`;
      turn.remember(`${note}\n${localize(joinPhrases(listed), "en")}`);
    }
    if (listed.length + closing.length > 0) turn.report(joinPhrases([...listed, ...closing]), rewound);
  }
}

async function applyPlan(project: Project, plan: Plan, rewound: Rewound, signal: AbortSignal): Promise<void> {
  const store = await openSnapshots(project);
  const pacer = new Pacer(signal);
  const errors: unknown[] = [];
  const restoreAll = async (files: Plan["files"]) => {
    for (const { path, from, to } of files.sort((a, b) => (a.path < b.path ? -1 : 1))) {
      // One locked file must not keep the others from being put back.
      const outcome = await restoreFile(project, store, path, { from, to }).catch((error) => void errors.push(error));
      if (outcome) noteOutcome(rewound, path, outcome, to === null);
      if (pacer.isDue()) await pacer.pause();
    }
  };
  const isSafe = (folder: string) => isDirectlyInProject(project.dir, folder);

  // Deletions come first, since a file may take a folder's name, or the reverse.
  await restoreAll(plan.files.filter(({ to }) => to === null));
  const deepestFirst = [...plan.foldersToRemove].sort().reverse();
  for (const folder of deepestFirst.filter(isSafe)) removeIfEmpty(join(project.dir, folder));
  for (const folder of [...plan.foldersToMake].filter(isSafe)) {
    mkdirSync(join(project.dir, folder), { recursive: true });
  }
  await restoreAll(plan.files.filter(({ to }) => to !== null));
  if (errors.length > 0) throw errors[0];
}

function noteOutcome(rewound: Rewound, path: string, outcome: RestoreOutcome, isDeletion: boolean): void {
  if (outcome === "already") return;
  if (outcome === "restored") rewound[isDeletion ? "deleted" : "restored"].push(path);
  else if (outcome === "changed_since") rewound.kept.push(path);
  else rewound.notKept.push({ path, reason: outcome });
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST", "ENOENT", "EBUSY"].includes(getErrorCode(error) ?? "")) throw error;
  }
}

function describe({ restored, deleted, kept, notKept }: Rewound, verb: "undo" | "redo"): Phrase[] {
  const groups = [
    restored.map(m[verb].restored),
    deleted.map(m[verb].deleted),
    kept.map(m.keptAsChanged),
    notKept.map(({ path, reason }) => m.leftAsItIs(path, snapshots.notKept[reason])),
  ];
  const shorten = (group: Phrase[]) =>
    group.length > MAX_LISTED ? [...group.slice(0, MAX_LISTED), m.moreFiles(group.length - MAX_LISTED)] : group;
  return groups.flatMap(shorten);
}
