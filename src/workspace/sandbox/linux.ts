// The Linux sandbox. Each command enters the session's namespaces (namespaces.ts), and then bubblewrap mounts the files.
import { existsSync, readFileSync, statSync } from "node:fs";
import { mkdir, mkdtemp } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { runProcess } from "../process.ts";
import { findProgram, withSafePath } from "../programs.ts";
import { type Backend, type SandboxSession, wrapLaunch } from "./backend.ts";
import { listBubblewrapOptions, type Mounts } from "./bubblewrap.ts";
import { listCaches, locatePrivateCaches, redirectCaches } from "./caches.ts";
import { buildEnvironment, buildProxyVariables } from "./environment.ts";
import { m } from "./messages.ts";
import { discardWrites, holdNamespaces, type Programs } from "./namespaces.ts";
import type { Network } from "./network.ts";
import { resolveExisting } from "./policy.ts";
import { listenAsProxy } from "./proxy-listener.ts";
import { createPlaceholders, TRUST_SIZE_AND_TIME, writeMaskedCopies } from "./substitutes.ts";

export const linux: Backend = { findObstacle, open };

/** The package that has each program. */
const PACKAGES: Programs = {
  bash: "bash",
  bwrap: "bubblewrap",
  socat: "socat",
  unshare: "util-linux",
  nsenter: "util-linux",
  mount: "mount",
};

/** On the sandbox's own loopback. It is below the ports that the system hands out, and no common server's. */
const PROXY_PORT = 31_280;
/** Where services keep their sockets, such as Docker's and the desktop's, which would run anything for a caller. */
const SERVICE_FOLDERS = ["/run", "/var/run", "/mnt/wsl", "/mnt/wslg"];
/** NixOS keeps its programs here. */
const SYSTEM_IN_RUN = ["/run/current-system"];

async function findPrograms(project: Project): Promise<Partial<Programs>> {
  const found = Object.keys(PACKAGES).map(async (name) => [name, await findProgram(name, project)]);
  return Object.fromEntries(await Promise.all(found));
}

async function findObstacle(project: Project) {
  const programs = await findPrograms(project);
  const missing = Object.entries(PACKAGES).flatMap(([name, from]) => (programs[name as keyof Programs] ? [] : from));
  if (missing.length > 0) return m.install([...new Set(missing)]);
  const { unshare, bwrap, bash } = programs as Programs;
  const confined = [bwrap, "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  const { code, output } = await runProcess({
    file: unshare,
    args: ["--user", "--map-root-user", "--mount", ...confined, bash, "-p", "-c", ""],
    cwd: "/",
    env: {},
    signal: new AbortController().signal,
    mayLinger: false,
  });
  return code === 0 ? undefined : m.noNamespaces(output.trim());
}

async function open(project: Project, network: Network, throwaway: boolean): Promise<SandboxSession> {
  const programs = (await findPrograms(project)) as Programs;
  // Not $TMPDIR: a socket's path must be short, and the real /tmp is what no sandbox can see.
  const scratch = await mkdtemp("/tmp/kcode-sandbox-");
  const temporary = join(scratch, "tmp");
  const socket = join(scratch, "proxy");
  const work = join(project.stateDir, "sandbox", basename(scratch));
  const kept = locatePrivateCaches(project);
  const writes = throwaway ? join(work, "caches") : kept;
  const keptRedirected = join(kept, "redirected");
  const ownRedirected = join(writes, "redirected");
  for (const folder of [temporary, keptRedirected]) await mkdir(folder, { recursive: true, mode: 0o700 });

  const caches = listCaches(project).map((cache) => ({ ...cache, real: resolveExisting([cache.folder])[0] }));
  const overlays = caches.flatMap(({ name, real }) => {
    // An overlay above one of these would swallow writes that must last.
    const mustLast = [project.dir, project.home, scratch];
    if (!real || isInside(project.dir, real) || mustLast.some((folder) => isInside(real, folder))) return [];
    const earlier = throwaway ? resolveExisting([join(kept, name)])[0] : undefined;
    return { folder: real, earlier, upper: join(writes, name), work: join(work, name) };
  });
  // An experiment also needs what earlier commands downloaded into caches that the user does not have.
  if (throwaway) {
    overlays.push({ folder: keptRedirected, earlier: undefined, upper: ownRedirected, work: join(work, "redirected") });
  }

  const proxy = await listenAsProxy(network, { path: socket });
  const namespaces = await holdNamespaces({
    programs,
    path: withSafePath(project.env, project.dir).PATH ?? "",
    overlays,
    volatile: throwaway,
    bridges: listBridges(network, socket),
    erase: [scratch, work],
  });

  // A cache that got no overlay is sent to a private folder by its variables.
  const redirected = namespaces.overlaid.includes(keptRedirected) ? keptRedirected : ownRedirected;
  const uncovered = caches.filter(({ real }) => !real || !namespaces.overlaid.includes(real));
  const redirects = redirectCaches(uncovered, redirected);
  const findPlaceholders = createPlaceholders(project, scratch);
  let last: { key: string; options: Promise<string[]> } | undefined;

  return {
    async confine(launch, policy, wrapper) {
      const writable = [...policy.writable, ...policy.discardWrites, ...namespaces.overlaid, redirected];
      const programFolders = resolveExisting(launch.env.PATH?.split(delimiter) ?? []);
      const fromTemporary = findTopsInTemporary([...writable, ...policy.needed, ...programFolders, launch.file]);
      const visibleInTemporary = [...fromTemporary, ...writable];
      const isVisible = (path: string) =>
        !isInside("/tmp", path) || visibleInTemporary.some((top) => isInside(top, path));

      const placeholders = await findPlaceholders(policy);
      const hidden = policy.hidden.filter((path) => !placeholders.some(({ realPath }) => realPath === path));
      const mounts: Mounts = {
        writable,
        readOnly: policy.readOnly,
        hidden: [...hidden, ...resolveExisting(SERVICE_FOLDERS), ...listSockets(isVisible)].filter(isVisible),
        shown: SYSTEM_IN_RUN.filter((path) => existsSync(path)),
        replaced: [...placeholders, ...writeMaskedCopies(policy, scratch)],
        temporary,
        fromTemporary,
      };

      // The mounts seldom change between two commands, so their options are worked out only when they do.
      const key = JSON.stringify(mounts);
      if (last?.key !== key) last = { key, options: listBubblewrapOptions(mounts, programs) };
      const bubblewrap = { file: programs.bwrap, args: [...(await last.options), "--chdir", launch.cwd, "--"] };

      const own = { TMPDIR: "/tmp", ...(placeholders.length > 0 && TRUST_SIZE_AND_TIME) };
      const env = buildEnvironment(launch.env, own, buildProxyVariables(PROXY_PORT), ...redirects);
      const discarding = discardWrites(policy.discardWrites, join(scratch, "discarded"), programs);
      // Each wraps the ones before it, so the last in this list runs first.
      return [bubblewrap, discarding, wrapper, namespaces.enter].reduce(wrapLaunch, { ...launch, env });
    },
    afterCommand: namespaces.refresh,
    isAlive: namespaces.isAlive,
    async close() {
      proxy.close();
      await namespaces.close();
    },
  };
}

/** The proxy, and each port of this machine that `sandbox.domains` names, as `localhost:5432` does a database. */
function listBridges({ domains }: Network, socket: string): [string, string][] {
  const listen = (port: number | string) => `TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=128`;
  const local = domains.filter((domain) => /^(?:localhost|127\.0\.0\.1):\d+$/.test(domain));
  const byPort = new Map(local.map((domain) => [domain.split(":")[1] ?? "", domain]));
  return [
    [listen(PROXY_PORT), `UNIX-CONNECT:${socket}`],
    ...[...byPort].map(([port, domain]): [string, string] => [
      listen(port),
      `PROXY:127.0.0.1:${domain},proxyport=${PROXY_PORT}`,
    ]),
  ];
}

/** For `/tmp/work/project`, `/tmp/work`: it stays as visible, and as read-only, as the rest of the disk. */
function findTopsInTemporary(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => /^\/tmp\/[^/]+/.exec(path) ?? []))];
}

/** The sockets that programs outside the sandbox have opened, wherever they lie. */
function listSockets(isVisible: (path: string) => boolean): string[] {
  const paths = new Set(readFileSync("/proc/net/unix", "utf8").match(/(?<=\d )\/.*/g));
  const mayMatter = (path: string) => isVisible(path) && !SERVICE_FOLDERS.some((folder) => isInside(folder, path));
  return resolveExisting([...paths].filter(mayMatter))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket())
    .sort();
}
