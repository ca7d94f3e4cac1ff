// A mount can guard only a file that exists. Guarding a missing AGENTS.md would take an empty stand-in in the user's
// project, which editors, git and the gates would see. So a control (a settings or instruction file, or a part of .git)
// that a command creates is taken out again instead. Until then, watch-records.ts keeps kcode from reading it.
import { cpSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { createId } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";

import type { Project } from "../../core/project.ts";
import { isPrivate } from "../locate.ts";
import { writePrivateFile } from "../snapshots/files.ts";
import { tryStat, unlessRefused } from "../tree/fingerprint.ts";
import { isGitFolder, listGitControls } from "./git-controls.ts";
import { describeWithdrawn, type Withdrawn } from "./refusals.ts";
import { scanFolder } from "./scan.ts";
import {
  isActive,
  listWatchRecords,
  locateWatchRecords,
  readLinkTarget,
  type WatchRecord,
  wasMadeDuring,
} from "./watch-records.ts";

/** The controls that exist, each with its target if it is a link, and otherwise null. */
type Controls = Map<string, string | null>;

/** Where to look for controls: below `root`, and at the files that instructions import. */
type WatchedPlaces = Pick<WatchRecord, "root" | "imports">;

/** Asks the user whether they made these files. The signal aborts once the answer no longer matters. */
export type ConfirmControls = (paths: string[], signal: AbortSignal) => Promise<boolean>;

/** This is soon enough that a user who has just saved a file is still there to be asked about it. */
const LOOK_EVERY_MS = 2000;

const watches = new Set<ControlWatch>();
/** The controls that the user is being asked about, so that two jobs do not both ask about one. */
const inQuestion = new Set<string>();

/** Watches for new controls for as long as one command runs, with all that it leaves running. */
export class ControlWatch {
  readonly places: WatchedPlaces;
  /** How many actions are under way that the user has allowed. */
  allowedActions = 0;
  readonly #project: Project;
  readonly #report: ((message: Phrase) => void) | undefined;
  readonly #recordFile: string;
  readonly #timer: NodeJS.Timeout;
  readonly #stopped = new AbortController();
  #before: Controls;
  #confirm: ConfirmControls | undefined;

  constructor(
    project: Project,
    { root, imports, controls }: WatchedPlaces & { controls: string[] },
    report?: (message: Phrase) => void,
  ) {
    this.places = { root, imports };
    this.#project = project;
    this.#report = report;
    this.#recordFile = join(locateWatchRecords(project), `${createId()}.json`);
    this.#before = listControls(this.places, controls);
    this.#saveRecord();
    this.#timer = setInterval(() => this.#onTimer(), LOOK_EVERY_MS).unref();
    watches.add(this);
  }

  /** A job may run for hours beside the user's editor, and the system does not say which of them made a file. */
  askFromNowOn(confirm: ConfirmControls): void {
    this.#confirm ??= confirm;
  }

  /** Asks about the controls that have appeared so far, or with nobody to ask takes them out. */
  settle(): void {
    if (this.#confirm) void this.#ask(this.#confirm).catch(leaveForTheEnd);
    else this.withdraw();
  }

  withdraw(paths = this.#findNew()): Withdrawn[] {
    const withdrawn = moveOut(this.#project, this.places.root, paths, this.#before);
    if (withdrawn.length > 0) this.#report?.(describeWithdrawn(this.places.root, withdrawn));
    return withdrawn;
  }

  /** From now on, the controls that pass this test count as the user's, as they are at this moment. */
  accept(isAccepted: (path: string) => boolean): void {
    if (this.#stopped.signal.aborted) return;
    const others = [...this.#before].filter(([path]) => !isAccepted(path));
    const accepted = [...listControls(this.places)].filter(([path]) => isAccepted(path));
    this.#before = new Map([...others, ...accepted]);
    this.#saveRecord();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#stopped.abort();
    watches.delete(this);
    rmSync(this.#recordFile, { force: true });
  }

  #onTimer(): void {
    unlessRefused(() => utimesSync(this.#recordFile, new Date(), new Date()));
    if (this.#confirm && this.allowedActions === 0) this.settle();
  }

  #saveRecord(): void {
    const record: WatchRecord = { formatVersion: 1, pid: process.pid, ...this.places, controls: [...this.#before] };
    writePrivateFile(this.#recordFile, JSON.stringify(record));
  }

  async #ask(confirm: ConfirmControls): Promise<void> {
    const paths = this.#findNew().filter((path) => !inQuestion.has(path));
    if (paths.length === 0) return;

    for (const path of paths) inQuestion.add(path);
    try {
      if (await confirm(paths, this.#stopped.signal)) {
        for (const watch of watches) watch.accept((path) => isInsideAny(paths, path));
      } else {
        this.withdraw(this.#findNew().filter((path) => paths.includes(path)));
      }
    } finally {
      for (const path of paths) inQuestion.delete(path);
    }
  }

  #findNew(): string[] {
    return findNewControls(this.#project, this.places, this.#before);
  }
}

/** Runs something that the user has allowed. The controls that it creates are not taken for a sandboxed job's. */
export async function keepControlsMadeBy<T>({ dir }: Project, action: () => Promise<T>): Promise<T> {
  const running = [...watches].filter(({ places }) => places.root === dir);
  for (const watch of running) watch.settle();
  for (const watch of running) watch.allowedActions++;
  try {
    return await action();
  } finally {
    for (const watch of running) watch.allowedActions--;
    for (const watch of running) watch.accept((path) => !isInsideAny(inQuestion, path));
  }
}

/** Finishes the work of any kcode that was killed while a sandboxed command ran in this project. */
export function withdrawAfterKill(project: Project, report: (message: Phrase) => void): void {
  for (const record of listWatchRecords(project)) {
    if (isActive(record)) continue;

    const before = new Map(record.controls);
    const paths = findNewControls(project, record, before).filter((path) => wasMadeDuring(record, path));
    const withdrawn = moveOut(project, record.root, paths, before);
    if (withdrawn.length > 0) report(describeWithdrawn(record.root, withdrawn));
    rmSync(record.file, { force: true });
  }
}

function listControls({ root, imports }: WatchedPlaces, found = scanFolder(root).controls): Controls {
  const importedFiles = imports.filter((path) => !tryStat(path)?.isDirectory());
  const paths = [...found, ...found.filter(isGitFolder).flatMap(listGitControls), ...importedFiles];
  return new Map(paths.filter((path) => tryStat(path)).map((path) => [path, readLinkTarget(path)]));
}

/** The outermost controls that were not there before, or that have replaced a link. */
function findNewControls(project: Project, places: WatchedPlaces, before: Controls): string[] {
  const now = listControls(places);

  // A repository that the command cloned into a subfolder is whole only with its own controls.
  const newRepositories = [...now.keys()].filter((path) => basename(path) === ".git" && !before.has(path));
  const clones = newRepositories.map((path) => dirname(path)).filter((folder) => folder !== places.root);

  const found: string[] = [];
  for (const [path, target] of now) {
    if (before.get(path) === target || isPrivate(project, path)) continue;
    if (!isInsideAny([...found, ...clones], path)) found.push(path);
  }
  return found;
}

/** Moves controls into kcode's home, and puts back the links that they replaced. */
function moveOut({ stateDir }: Project, root: string, paths: string[], before: Controls): Withdrawn[] {
  const folder = join(stateDir, "sandbox", "withdrawn", createId());
  return paths.map((path) => {
    const keptAt = join(folder, relative(root, path));
    cpSync(path, keptAt, { recursive: true, verbatimSymlinks: true });
    rmSync(path, { recursive: true, force: true });

    const replacedLink = before.get(path);
    if (replacedLink) symlinkSync(replacedLink, path);
    return { path, keptAt };
  });
}

const isInsideAny = (folders: Iterable<string>, path: string) => [...folders].some((folder) => isInside(folder, path));

/** What could not be asked about or moved is still new when the job ends, and is taken out then. */
function leaveForTheEnd(): void {}
