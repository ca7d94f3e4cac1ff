// A mount can guard only a file that exists. Guarding a missing AGENTS.md would take an empty stand-in in the user's
// project, which editors, git and the gates would see. So a control that a command creates is taken out again instead.
import { cpSync, lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { createId } from "../../core/hash.ts";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { isPrivate } from "../locate.ts";
import { isGitFolder, listGitControls } from "./git-controls.ts";
import type { Policy } from "./policy.ts";
import { scanFolder } from "./scan.ts";

/** The controls that exist, each with its target where it is a link. */
type Controls = Map<string, string | undefined>;

export interface Withdrawn {
  path: string;
  /** Where it is now. It is kept, since the user may have made it while the command ran. */
  keptAt: string;
}

function recordControls(root: string, found = scanFolder(root).controls): Controls {
  const paths = [...found, ...found.filter(isGitFolder).flatMap(listGitControls)];
  const controls: Controls = new Map();
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats) controls.set(path, stats.isSymbolicLink() ? readlinkSync(path) : undefined);
  }
  return controls;
}

/** Asks the user whether they made these files. The signal aborts once the answer no longer matters. */
export type ConfirmControls = (paths: string[], signal: AbortSignal) => Promise<boolean>;

/** A user who has just saved a file is still there to be asked about it. */
const LOOK_EVERY_MS = 2000;

const watches = new Set<ControlWatch>();
/** So that two jobs do not both ask about one file. */
const inQuestion = new Set<string>();

/** Lasts as long as one command and all that it leaves running. */
export class ControlWatch {
  readonly root: string;
  /** How many actions are under way that the user has allowed. */
  allowedActions = 0;
  readonly #project: Project;
  readonly #report: (withdrawn: Withdrawn[]) => void;
  readonly #stopped = new AbortController();
  #before: Controls;
  #confirm: ConfirmControls | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(project: Project, { root, controls }: Policy, report: (withdrawn: Withdrawn[]) => void) {
    this.root = root;
    this.#project = project;
    this.#report = report;
    this.#before = recordControls(root, controls);
    watches.add(this);
  }

  /** A job may run for hours beside the user's editor, and the system does not say which of them made a file. */
  askFromNowOn(confirm: ConfirmControls): void {
    if (this.#confirm) return;
    this.#confirm = confirm;
    this.#timer = setInterval(() => {
      if (this.allowedActions === 0) this.settle();
    }, LOOK_EVERY_MS).unref();
  }

  /** Asks about the controls that have appeared so far, or with nobody to ask takes them out. */
  settle(): void {
    if (this.#confirm) void this.#ask(this.#confirm).catch(leaveForTheEnd);
    else this.withdraw();
  }

  /** Moves new controls into kcode's home, and puts back the links that they replaced. */
  withdraw(paths = this.#findNew()): Withdrawn[] {
    if (paths.length === 0) return [];
    const keep = join(this.#project.stateDir, "sandbox", "withdrawn", createId());
    const withdrawn = paths.map((path) => {
      const keptAt = join(keep, relative(this.root, path));
      cpSync(path, keptAt, { recursive: true, verbatimSymlinks: true });
      rmSync(path, { recursive: true, force: true });
      const link = this.#before.get(path);
      if (link !== undefined) symlinkSync(link, path);
      return { path, keptAt };
    });
    this.#report(withdrawn);
    return withdrawn;
  }

  /** From now on, the controls that pass this test count as the user's, as they are at this moment. */
  accept(isAccepted: (path: string) => boolean): void {
    const others = [...this.#before].filter(([path]) => !isAccepted(path));
    this.#before = new Map([...others, ...[...recordControls(this.root)].filter(([path]) => isAccepted(path))]);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#stopped.abort();
    watches.delete(this);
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

  /** The outermost controls that were not there before, or have replaced a link. */
  #findNew(): string[] {
    const now = recordControls(this.root);
    const before = this.#before;
    const newRepositories = [...now.keys()].filter((path) => basename(path) === ".git" && !before.has(path));
    // A repository that the command cloned into a subfolder is whole only with its own controls.
    const clones = newRepositories.map((path) => dirname(path)).filter((folder) => folder !== this.root);
    const found: string[] = [];
    for (const [path, target] of now) {
      const unchanged = before.has(path) && before.get(path) === target;
      if (!unchanged && !isPrivate(this.#project, path) && !isInsideAny([...found, ...clones], path)) found.push(path);
    }
    return found;
  }
}

const isInsideAny = (folders: Iterable<string>, path: string) => [...folders].some((folder) => isInside(folder, path));

/** What could not be asked about or moved is still new when the job ends, and is taken out then. */
function leaveForTheEnd(): void {}

/** Runs something that the user has allowed. The controls that it creates are not taken for a sandboxed job's. */
export async function keepControlsMadeBy<T>({ dir }: Project, action: () => Promise<T>): Promise<T> {
  const running = [...watches].filter(({ root }) => root === dir);
  for (const watch of running) watch.settle();
  for (const watch of running) watch.allowedActions++;
  try {
    return await action();
  } finally {
    for (const watch of running) watch.allowedActions--;
    for (const watch of running) watch.accept((path) => !isInsideAny(inQuestion, path));
  }
}
