// Lists the machine's processes. It is synchronous, because it also runs while kcode exits.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { getErrorCode } from "../core/failure.ts";

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Differs between two processes that had the same pid. */
  identity: string;
  /** Whether its environment holds this text. */
  hasVariable(variable: string): boolean;
}

/** The processes that are alive, on Linux or macOS. */
export const listProcesses = (): ProcessInfo[] => (process.platform === "linux" ? listFromProc() : listFromPs());

/** A shell command that prints the number of each process that has the variable named in $WANTED. */
export const LIST_MARKED_COMMAND =
  process.platform === "linux"
    ? 'grep -lsF "$WANTED=" /proc/[0-9]*/environ | cut -d/ -f3'
    : `ps -xwwE -o pid=,command= | awk 'index($0, ENVIRON["WANTED"] "=") { print $1 }'`;

/** The index of a process's start time among the fields that `readStatFields` gives. */
const START_TIME = 19;

function listFromProc(): ProcessInfo[] {
  const ownStart = Number(readStatFields("self")[START_TIME]);
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const fields = readStatFields(pid);
      const [state, parent, group] = fields;
      const isDead = !state || "ZX".includes(state);
      // A process that is older than kcode cannot have been started by it.
      if (isDead || Number(fields[START_TIME]) < ownStart) return [];

      let environment: string | undefined;
      const hasVariable = (variable: string) => {
        environment ??= readProc(pid, "environ");
        return environment.includes(variable);
      };
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        identity: `${pid} ${fields[START_TIME]}`,
        hasVariable,
      };
    });
}

/** The fields of /proc/PID/stat that follow the program's name, which may itself hold spaces and brackets. */
function readStatFields(pid: string): string[] {
  const stat = readProc(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Empty for a process that has just gone, or is another user's. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(getErrorCode(error) ?? "")) return "";
    throw error;
  }
}

function listFromPs(): ProcessInfo[] {
  const args = ["-xwwE", "-o", "pid=,ppid=,pgid=,state=,lstart=,command="];
  const { stdout } = spawnSync("/bin/ps", args, { encoding: "utf8", env: {}, maxBuffer: 64 * 1024 * 1024 });
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [pid, parent, group, state, ...started] = line.trim().split(/\s+/, 9);
    if (!state || state.startsWith("Z")) return [];
    const hasVariable = (variable: string) => line.includes(variable);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid} ${started}`,
      hasVariable,
    };
  });
}
