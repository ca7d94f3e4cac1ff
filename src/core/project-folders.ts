import { realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure, ifMissing } from "./failure.ts";
import { sha256 } from "./hash.ts";
import { findKcodeHome } from "./paths.ts";
import { KEY_VARIABLES } from "./providers.ts";
import { createRedactor, type Redactor } from "./redact.ts";
import { m } from "./settings/messages.ts";

/** What is known of a project before its settings are read: where it is, and where kcode keeps its state. */
export interface ProjectFolders {
  /** The project's real path. */
  dir: string;
  /** $KCODE_HOME. */
  home: string;
  /** This project's private folder below the home. It may not exist yet. */
  stateDir: string;
  /** kcode's own environment, credentials included. Commands get `buildCommandEnv`. */
  env: NodeJS.ProcessEnv;
  redactor: Redactor;
}

export async function findProjectFolders(folder: string, env: NodeJS.ProcessEnv): Promise<ProjectFolders> {
  const info = await stat(folder).catch(ifMissing);
  if (!info?.isDirectory()) throw new Failure("invalid_call", m.notAProject(folder));

  const dir = await realpath(folder);
  const home = findKcodeHome(env);
  const stateDir = join(home, "projects", `${basename(dir).slice(0, 40)}-${sha256(dir).slice(0, 16)}`);
  const redactor = createRedactor({ dir, home, env });
  for (const name of KEY_VARIABLES) redactor.add(env[name]);
  return { dir, home, stateDir, env, redactor };
}
