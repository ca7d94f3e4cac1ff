import { realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure, ifMissing } from "./failure.ts";
import { sha256 } from "./hash.ts";
import { defaultLanguage, type Language, type Phrase } from "./language.ts";
import { findKcodeHome } from "./paths.ts";
import { KEY_VARIABLES } from "./providers.ts";
import { createRedactor, type Redactor } from "./redact.ts";
import { loadSettings } from "./settings/load.ts";
import { m } from "./settings/messages.ts";
import type { Settings } from "./settings/schema.ts";
import type { ImportedSetup } from "./setup/load.ts";
import { findSetupFiles } from "./setup/places.ts";

export interface ProjectFolders {
  /** The project's real path. */
  dir: string;
  /** $KCODE_HOME. */
  home: string;
  /** This project's private folder below the home. It may not exist yet. */
  stateDir: string;
  /** kcode's own environment, credentials included. Commands get `commandEnv`. */
  env: NodeJS.ProcessEnv;
  redactor: Redactor;
}

export interface Project extends ProjectFolders {
  settings: Settings;
  /** The settings that flags or the library gave. */
  overrides: Settings;
  language: Language;
  /** Permission rules, hooks and the like. Absent where no file has any. */
  setup?: ImportedSetup;
  /** What loading left out, and why. */
  notices: Phrase[];
}

/** `overrides` are flags, or the library's settings: they win over everything else. */
export async function openProject(folder: string, env: NodeJS.ProcessEnv, overrides: Settings = {}): Promise<Project> {
  const places = await findPlaces(folder, env);
  const { settings, notices } = await loadSettings(places, overrides);
  for (const name of listSecretVariables(settings)) places.redactor.add(env[name]);
  const files = findSetupFiles(places);
  const hasSetup = files.length > 0 || settings.hooks !== undefined;
  const setup = hasSetup ? await (await import("./setup/load.ts")).loadSetup(places, files, overrides) : undefined;
  const language = settings.language ?? defaultLanguage(env);
  return { ...places, settings, overrides, setup, notices: [...notices, ...(setup?.notices ?? [])], language };
}

const listSecretVariables = ({ apiKeyEnv, kingdee }: Settings): string[] =>
  [apiKeyEnv, kingdee?.server?.appSecretEnv].filter((name) => name !== undefined);

export async function findPlaces(folder: string, env: NodeJS.ProcessEnv): Promise<ProjectFolders> {
  if (!(await stat(folder).catch(ifMissing))?.isDirectory()) throw new Failure("invalid_call", m.notAProject(folder));
  const dir = await realpath(folder);
  const home = findKcodeHome(env);
  const stateDir = join(home, "projects", `${basename(dir).slice(0, 40)}-${sha256(dir).slice(0, 16)}`);
  const redactor = createRedactor({ dir, home, env });
  for (const name of KEY_VARIABLES) redactor.add(env[name]);
  return { dir, home, stateDir, env, redactor };
}

/** The environment for any program that kcode starts: no credential of kcode's, under whatever name. */
export function commandEnv({ env, redactor, settings }: Project): NodeJS.ProcessEnv {
  const isCredential = (name: string, value = "") =>
    KEY_VARIABLES.includes(name.toUpperCase()) || listSecretVariables(settings).includes(name) || redactor.holds(value);
  // A key such as "lm-studio", or the password "postgres", is also part of a folder's name.
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => /^(?:PATH|HOME)$/i.test(name) || !isCredential(name, value)),
  );
}
