// On Windows the library runs a command as an account of its own, which has no rights but those granted here.
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Server } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as library from "@anthropic-ai/sandbox-runtime/dist/sandbox/windows-sandbox-utils.js";
import { Failure, getErrorCode } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { resolvePackageFile } from "../../core/package.ts";
import type { Project } from "../../core/project.ts";
import { type SandboxSession, wrapLaunch } from "./backend.ts";
import { listCaches, locatePrivateCaches, redirectCaches } from "./caches.ts";
import { buildEnvironment, buildProxyVariables } from "./environment.ts";
import { m } from "./messages.ts";
import type { Network } from "./network.ts";
import { listenAsProxy } from "./proxy-listener.ts";

const srtWin = library.resolveSrtWin({
  path: createRequire(resolvePackageFile("package.json")).resolve(
    `@anthropic-ai/sandbox-runtime/vendor/srt-win/${process.arch === "arm64" ? "arm64" : "x64"}/srt-win.exe`,
  ),
});

/** The library passes on no variables of ours, so the account's Node reads the whole launch from a file. */
const STARTER = { exe: process.execPath, args: [resolvePackageFile("dist/lib/sandbox-starter.js")] };

export async function checkSetUp(): Promise<Phrase | undefined> {
  try {
    const { errors } = await library.checkWindowsDependenciesAsync({ srtWin });
    if (errors.length > 0) return joinPhrases([...errors, m.windowsSetUp]);
    await library.verifyWindowsWfpEgress({ srtWin });
    return undefined;
  } catch (error) {
    return joinPhrases([String(error), m.windowsSetUp]);
  }
}

export async function open(project: Project, network: Network, throwaway: boolean): Promise<SandboxSession> {
  const { sid: sandboxUserSid = "" } = await library.getWindowsSandboxUserStatusAsync({ srtWin });
  const scratch = await mkdtemp(join(tmpdir(), "kcode-sandbox-"));
  const temporary = join(scratch, "tmp");
  const caches = join(throwaway ? temporary : locatePrivateCaches(project), "redirected");
  for (const folder of [temporary, caches]) await mkdir(folder, { recursive: true });
  const redirects = redirectCaches(listCaches(project), caches);
  const { proxy, port } = await listenOnAllowedPort(network);
  const erase = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  process.once("exit", erase);
  revokeAtExit(sandboxUserSid);

  return {
    async confine(launch, policy, wrapper) {
      const write = [...policy.writable, temporary, caches];
      const read = [scratch, dirname(process.execPath), resolvePackageFile(""), project.dir, ...policy.discardWrites];
      grantOnce(sandboxUserSid, read, write);
      const env = buildEnvironment(
        launch.env,
        { TEMP: temporary, TMP: temporary },
        buildProxyVariables(port),
        ...redirects,
      );
      const file = join(scratch, `${createId()}.json`);
      await writeFile(file, JSON.stringify({ file: launch.file, args: launch.args, cwd: launch.cwd, env }));
      const { argv } = library.wrapCommandWithSandboxWindows({
        command: file,
        binShell: STARTER,
        cwd: launch.cwd,
        allowWrite: write,
        // The rest of kcode's home is closed to the account already, and its caches lie there.
        denyRead: [...policy.hidden, ...policy.masked.keys()].filter((path) => path !== project.home),
        denyWrite: [...policy.readOnly, ...policy.discardWrites, ...(policy.root === project.dir ? [] : [project.dir])],
        srtWin,
      });
      const [program = "", ...args] = argv;
      return wrapLaunch({ ...launch, file: program, args }, wrapper);
    },
    isAlive: () => true,
    async close() {
      proxy.close();
      process.off("exit", erase);
      erase();
    },
  };
}

/** The firewall lets the account reach only these ports. */
async function listenOnAllowedPort(network: Network): Promise<{ proxy: Server; port: number }> {
  const [first, last] = library.DEFAULT_WINDOWS_PROXY_PORT_RANGE;
  for (let port = first; port <= last; port++) {
    try {
      return { proxy: await listenAsProxy(network, { host: "127.0.0.1", port }), port };
    } catch (error) {
      if (getErrorCode(error) !== "EADDRINUSE" && getErrorCode(error) !== "EACCES") throw error;
    }
  }
  throw new Failure("busy", m.noProxyPort(first, last));
}

// Rights on files are held for the process, as the library records them.
const granted = new Set<string>();
let willRevoke = false;

function grantOnce(sandboxUserSid: string, read: string[], write: string[]): void {
  const key = JSON.stringify([read, write]);
  if (!granted.has(key)) library.grantWindowsAcl({ sandboxUserSid, read, write, srtWin });
  granted.add(key);
}

function revokeAtExit(sandboxUserSid: string): void {
  if (!willRevoke) process.once("exit", () => library.revokeWindowsAcl({ sandboxUserSid, srtWin }));
  willRevoke = true;
}
