// The library gives each command a network of its own and has no overlays. So on Linux a small shell, the holder, keeps
// what a session's commands share: one loopback, and the overlays on the user's caches. Each command enters it first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import type { Socket } from "node:net";
import { join } from "node:path";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import { Failure } from "../../core/failure.ts";
import { isInside } from "../../core/paths.ts";
import type { Wrapper } from "./backend.ts";
import { m } from "./messages.ts";

export type Programs = Record<"bash" | "bwrap" | "socat" | "unshare" | "nsenter" | "mount", string>;

export interface Overlay {
  /** The user's folder, which the overlay covers. */
  folder: string;
  /** Earlier writes that it shows above the user's files. */
  earlier?: string;
  /** Where writes go. */
  upper: string;
  /** The kernel's own scratch folder, on the same disk as `upper`. */
  work: string;
}

export interface NamespaceRequest {
  programs: Programs;
  /** The PATH for the holder's plain tools. */
  path: string;
  overlays: Overlay[];
  /** Nothing written to an overlay need reach the disk. */
  volatile: boolean;
  /** Pairs of socat addresses: where to listen on the loopback, and where that leads. */
  bridges: [string, string][];
  /** Folders that the holder erases as it ends. */
  erase: string[];
}

export interface Namespaces {
  enter: Wrapper;
  /** The folders whose overlay the kernel accepted. */
  overlaid: string[];
  /** Makes the overlays notice what the user's own builds have added below them since. */
  refresh(): void;
  isAlive(): boolean;
  close(): Promise<void>;
}

/** Node's pipes are sockets, and on a socket Bash would take itself for a remote login and read ~/.bashrc. */
const BARE_BASH = ["--norc", "-p", "-c"];

export async function holdNamespaces(request: NamespaceRequest): Promise<Namespaces> {
  const { programs, overlays } = request;
  for (const { upper, work } of overlays) {
    for (const folder of [upper, work]) await mkdir(folder, { recursive: true, mode: 0o700 });
  }

  const holder = spawn(
    programs.unshare,
    ["--user", "--map-root-user", "--mount", programs.bash, ...BARE_BASH, writeScript(request)],
    {
      cwd: "/",
      env: { PATH: request.path },
      detached: true,
    },
  );
  const pipes = [holder.stdin, holder.stdout, holder.stderr] as Socket[];
  const exited = once(holder, "exit");

  let output = "";
  const pid = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const ready = /^ready (\d+)\n/m.exec(output)?.[1];
      if (ready) resolve(ready);
    };
    holder.stdout.on("data", read);
    holder.stderr.on("data", read);
    exited.then(() => reject(new Failure("internal_error", m.didNotStart(output.trim()))), reject);
  });

  // A holder that has been killed is noticed by `isAlive`.
  holder.stdin.on("error", () => holder.stdin.destroy());
  for (const handle of [holder, ...pipes]) handle.unref();
  return {
    enter: {
      file: programs.nsenter,
      args: ["--target", pid, "--user", "--mount", "--net", "--preserve-credentials", "--"],
    },
    overlaid: overlays.filter((_, index) => output.includes(`overlaid ${index}\n`)).map(({ folder }) => folder),
    refresh: () => void holder.stdin.write("\n"),
    isAlive: () => holder.exitCode === null && holder.signalCode === null,
    async close() {
      holder.ref();
      holder.stdin.end();
      await exited;
    },
  };
}

/**
 * Inside the holder's namespaces, covers folders with overlays that write to memory, for one command.
 * A folder that cannot be overlaid becomes read-only, and if that fails too the command does not run.
 */
export function discardWrites(folders: readonly string[], scratch: string, programs: Programs): Wrapper | undefined {
  if (folders.length === 0) return undefined;
  const mount = [programs.mount, "--no-mtab"];
  const outermost = folders.filter((folder) => !folders.some((other) => other !== folder && isInside(other, folder)));
  const covers = outermost.flatMap((folder, index) => {
    const overlay = { folder, upper: join(scratch, `upper-${index}`), work: join(scratch, `work-${index}`) };
    const overlaid = quote([...mount, "-t", "overlay", "overlay", "-o", listMountOptions(overlay, false), folder]);
    const readOnly = quote([...mount, "--rbind", "-o", "ro", folder, folder]);
    return [quote(["command", "-p", "mkdir", overlay.upper, overlay.work]), `${overlaid} 2>/dev/null || ${readOnly}`];
  });
  const inMemory = [
    quote(["command", "-p", "mkdir", "-p", scratch]),
    quote([...mount, "-t", "tmpfs", "tmpfs", scratch]),
  ];
  const script = [...inMemory, ...covers, 'exec "$@"'].join("\n");
  return { file: programs.unshare, args: ["--mount", programs.bash, "-p", "-ec", script, "kcode"] };
}

/** The holder ends when its input does, so it also cleans up after a kcode that was killed. */
function writeScript({ programs, overlays, volatile, bridges, erase }: NamespaceRequest): string {
  const mount = quote([programs.mount, "--no-mtab"]);
  const mounts = overlays.map((overlay, index) => {
    const args = quote(["-t", "overlay", "overlay", "-o", listMountOptions(overlay, volatile), overlay.folder]);
    return `${mount} ${args} 2>/dev/null && echo overlaid ${index} &`;
  });
  const remounts = overlays.map(
    ({ folder }) => `${mount} --options-mode ignore -o remount overlay ${quote([folder])};`,
  );
  const inNetwork = [
    ...bridges.map((addresses) => `${quote([programs.socat, ...addresses])} </dev/null &>/dev/null &`),
    // Waits until they all listen, or for some seconds.
    `for _ in {1..5000}; do read -rd '' sockets </proc/net/sockstat; [[ $sockets == *"TCP: inuse ${bridges.length} "* ]] && break; read -rt 0.001; done`,
    'echo "ready $$"',
    `while read -r; do ${remounts.join(" ")} :; done &>/dev/null`,
    "kill $(jobs -p) 2>/dev/null",
  ];
  return [
    ...mounts,
    "wait",
    // bubblewrap is here only because it brings the loopback up.
    quote([programs.bwrap, "--unshare-net", "--dev-bind", "/", "/", programs.bash, ...BARE_BASH, inNetwork.join("\n")]),
    quote(["exec", "rm", "-rf", "--", ...erase]),
  ].join("\n");
}

function listMountOptions({ folder, earlier, upper, work }: Overlay, volatile: boolean): string {
  const escaped = (path: string) => path.replace(/[\\,:]/g, "\\$&");
  const lower = (earlier ? [earlier, folder] : [folder]).map(escaped).join(":");
  return `lowerdir=${lower},upperdir=${escaped(upper)},workdir=${escaped(work)},userxattr${volatile ? ",volatile" : ""}`;
}
