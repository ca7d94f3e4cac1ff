import { buildCommandEnv, type Project } from "../../core/project.ts";
import { locateSystemProgram } from "../platform.ts";
import { runProcess } from "../process.ts";
import type { Backend } from "./backend.ts";
import { m } from "./messages.ts";

const loadAccount = () => import("./windows-account.ts");

export const windows: Backend = {
  // Most machines are not set up, and on those the library's own program is never started.
  findObstacle: async (project) => ((await isSetUp(project)) ? (await loadAccount()).checkSetUp() : m.windowsSetUp),
  open: async (...args) => (await loadAccount()).open(...args),
};

/** The set-up step leaves this key in the registry. */
async function isSetUp(project: Project): Promise<boolean> {
  const { code } = await runProcess({
    file: locateSystemProgram("reg.exe", project.env),
    args: ["query", "HKLM\\SOFTWARE\\sandbox-runtime"],
    cwd: project.dir,
    env: buildCommandEnv(project),
    signal: new AbortController().signal,
    mayLinger: false,
  });
  return code === 0;
}
