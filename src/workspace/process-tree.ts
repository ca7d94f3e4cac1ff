// Finds and ends everything that a program has started: by process group, by parent, and by a marker in the environment.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode } from "../core/failure.ts";
import { createId } from "../core/hash.ts";
import { buildTaskkillCall, WINDOWS } from "./platform.ts";
import { LIST_MARKED_COMMAND, listProcesses, type ProcessInfo } from "./process-table.ts";

/** The time between SIGTERM and SIGKILL. */
const GRACE_MS = 20;
/** The program itself is killed this much later, so that it can collect its children. Otherwise their ids would linger. */
const COLLECT_MS = 500;
const GIVE_UP_MS = 2000;

// These belong to the operating-system process, as its exit does, and not to any one conversation.
const MARKER_VARIABLE = `KCODE_TREE_${createId()}`;
/** The ids of the programs that kcode has started and that still run. Each leads a process group. */
const roots = new Set<number>();
/** The identity of each process that was still in a program's group when the program exited, and that program. */
const leftBehind = new Map<string, ChildProcess>();
let runningJobs = 0;
let backgroundEndedAt: number | undefined;
let watcher: ChildProcess | undefined;

/** A variable that a program's descendants inherit. It finds those that leave its group and lose their parent. */
export function createTreeMarker(): { env: Record<string, string>; text: string } {
  const id = createId();
  return { env: { [MARKER_VARIABLE]: id }, text: `${MARKER_VARIABLE}=${id}` };
}

/** Sees to it that neither the program nor what it leaves running in the background outlives kcode. */
export function endAtExit(child: ChildProcess): void {
  const { pid } = child;
  if (!pid) return;
  // This listener goes first, since an error in one listener skips the rest.
  if (!process.listeners("exit").includes(endAll)) process.prependListener("exit", endAll);
  roots.add(pid);
  child.once("exit", () => {
    roots.delete(pid);
    if (WINDOWS || !sendSignal(-pid, 0)) return;
    for (const { identity } of findWithDescendants(({ group }) => group === pid)) leftBehind.set(identity, child);
  });
}

/** Whether a job runs, or anything else that a finished command put in the background. Windows knows only of jobs. */
export function isAnythingLeftRunning(): boolean {
  const runs =
    runningJobs > 0 ||
    (leftBehind.size > 0 && findWithDescendants(({ identity }) => leftBehind.has(identity)).length > 0);
  if (runs) backgroundEndedAt = undefined;
  return runs;
}

/** When the last background job ended. It is undefined while anything runs, and after a process whose end nobody saw. */
export const findBackgroundEnd = (): number | undefined => (isAnythingLeftRunning() ? undefined : backgroundEndedAt);

export function countAsLeftRunning(until: Promise<void>): void {
  runningJobs++;
  void until.then(() => {
    runningJobs--;
    if (!isAnythingLeftRunning()) backgroundEndedAt = Date.now();
  });
}

/** Where kcode is killed outright, no listener of its own runs. A shell then sees its input end, and does the work. */
export function endIfKilled(): void {
  if (watcher || WINDOWS) return;
  const script = `read -r line; for round in 1 2; do kill -s KILL $(${LIST_MARKED_COMMAND}); done`;
  const env = { PATH: "/usr/bin:/bin", WANTED: MARKER_VARIABLE };
  watcher = spawn("/bin/sh", ["-c", script], { cwd: "/", env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // If it cannot start, programs still end at every other kind of exit, and the next command tries again.
  watcher.once("error", () => {
    watcher = undefined;
  });
  watcher.unref();
}

/** Ends a program and all that it started, and waits. False where some of it may still be running. */
export async function endTree(child: ChildProcess, mark: string): Promise<boolean> {
  const { pid } = child;
  // Once the program has exited, its number may be a stranger's.
  const group = pid && roots.has(pid) ? pid : undefined;
  if (WINDOWS) return group === undefined || endOnWindows(group);

  const seen = new Set([...leftBehind].flatMap(([identity, owner]) => (owner === child ? identity : [])));
  const began = performance.now();
  let warnedAt: number | undefined;
  while (performance.now() - began < GIVE_UP_MS) {
    const alive = findWithDescendants((one) => one.group === group || seen.has(one.identity) || one.hasVariable(mark));
    if (alive.length === 0) return true;
    for (const one of alive) seen.add(one.identity);

    const sendAll = (signal: NodeJS.Signals) => {
      for (const one of alive) sendSignal(one.group === group ? -group : one.pid, signal);
    };
    if (warnedAt === undefined) {
      // A moment's notice lets git and the like remove their lock files.
      sendAll("SIGTERM");
      warnedAt = performance.now();
    } else if (performance.now() - warnedAt > COLLECT_MS) {
      sendAll("SIGKILL");
    } else if (performance.now() - warnedAt > GRACE_MS) {
      for (const one of alive) if (one.pid !== group) sendSignal(one.pid, "SIGKILL");
    }
    await sleep(3);
  }
  return false;
}

function endAll(): void {
  if (WINDOWS) {
    for (const pid of roots) endOnWindows(pid);
    return;
  }
  watcher?.kill();
  const alive = findWithDescendants(
    (one) => roots.has(one.group) || leftBehind.has(one.identity) || one.hasVariable(`${MARKER_VARIABLE}=`),
  );
  // A negative id stands for the whole group.
  for (const pid of roots) sendSignal(-pid, "SIGKILL");
  for (const { pid } of alive) sendSignal(pid, "SIGKILL");
}

function endOnWindows(pid: number): boolean {
  const { file, args } = buildTaskkillCall(pid);
  return spawnSync(file, args, { stdio: "ignore", windowsHide: true, timeout: GIVE_UP_MS * 2 }).status === 0;
}

/** The processes that pass a test, and their descendants. */
function findWithDescendants(belongs: (one: ProcessInfo) => boolean): ProcessInfo[] {
  const table = listProcesses();
  const found = new Set(table.filter(belongs));
  // A set's loop also visits what is added on the way, so this reaches every generation.
  for (const { pid } of found) {
    for (const one of table) if (one.parent === pid) found.add(one);
  }
  return [...found];
}

/** False where the process has gone, or is not ours to signal. */
function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (getErrorCode(error) === "ESRCH" || getErrorCode(error) === "EPERM") return false;
    throw error;
  }
}
