import { existsSync, rmSync } from "node:fs";
import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import type { Project } from "../../core/project.ts";
import { type Backend, type SandboxSession, wrapLaunch } from "./backend.ts";
import { listCaches, locatePrivateCaches, redirectCaches } from "./caches.ts";
import { buildEnvironment, buildProxyVariables } from "./environment.ts";
import { callFromFolder } from "./library.ts";
import { m } from "./messages.ts";
import type { Network } from "./network.ts";
import { listenAsProxy } from "./proxy-listener.ts";

export const macos: Backend = {
  findObstacle: async () => (existsSync("/usr/bin/sandbox-exec") ? undefined : m.noSeatbelt),
  open,
};

const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/tty", "/dev/dtracehelper"];

/** macOS has no overlays and no second loopback, so caches are redirected and the machine's own ports are in reach. */
async function open(project: Project, network: Network, throwaway: boolean): Promise<SandboxSession> {
  const temporary = await realpath(await mkdtemp("/tmp/kcode-sandbox-"));
  const erase = () => rmSync(temporary, { recursive: true, force: true });
  process.once("exit", erase);
  const caches = join(throwaway ? temporary : locatePrivateCaches(project), "redirected");
  await mkdir(caches, { recursive: true, mode: 0o700 });
  const redirects = redirectCaches(listCaches(project), caches);
  const proxy = await listenAsProxy(network, { host: "127.0.0.1", port: 0 });
  // Java asks the system for its temporary folder, and not $TMPDIR.
  const forJava = { JAVA_TOOL_OPTIONS: `-Djava.io.tmpdir=${temporary} -Djava.net.preferIPv4Stack=true` };

  return {
    async confine(launch, policy, wrapper) {
      const line = callFromFolder(policy.root, () =>
        wrapCommandWithSandboxMacOS({
          command: 'exec "$@"',
          needsNetworkRestriction: true,
          allowLocalBinding: true,
          allowUnixSockets: [temporary],
          writeConfig: {
            allowOnly: [...policy.writable, temporary, caches, ...DEVICES],
            denyWithinAllow: [...policy.readOnly, ...policy.discardWrites],
          },
          readConfig: {
            denyOnly: [...policy.hidden, ...policy.masked.keys()],
            allowWithinDeny: [...policy.writable, caches],
          },
          binShell: "/bin/bash",
        }),
      );
      // The library sets variables of its own, so ours come after it.
      const { port } = proxy.address() as AddressInfo;
      const own = { TMPDIR: temporary, ...forJava };
      const variables = { file: "/usr/bin/env", args: Object.entries(own).map((pair) => pair.join("=")) };
      const seatbelt = { file: "/bin/bash", args: ["-p", "-c", `exec ${line} kcode "$@"`, "kcode"] };
      const env = buildEnvironment(launch.env, buildProxyVariables(port), ...redirects);
      return [variables, seatbelt, wrapper].reduce(wrapLaunch, { ...launch, env });
    },
    isAlive: () => true,
    async close() {
      proxy.close();
      process.off("exit", erase);
      erase();
    },
  };
}
