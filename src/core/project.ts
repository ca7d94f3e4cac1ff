import { detectSystemLanguage, type Language, type Phrase } from "./language.ts";
import { findProjectFolders, type ProjectFolders } from "./project-folders.ts";
import { KEY_VARIABLES } from "./providers.ts";
import { loadSettings } from "./settings/load.ts";
import type { Settings } from "./settings/schema.ts";
import { findSetupFiles } from "./setup/files.ts";
import type { ImportedSetup } from "./setup/load.ts";

export interface Project extends ProjectFolders {
  settings: Settings;
  /** The settings that flags or the library gave. */
  overrides: Settings;
  language: Language;
  /** Permission rules, hooks and the like. Absent where no file has any. */
  setup?: ImportedSetup;
  /** What loading left out, and why. */
  notices: Phrase[];
  /**
   * Lists the project's files that its instructions import, as `@docs/style.md` does, whether they exist yet or not.
   * It first looks at the instructions that apply to `paths`. The feature that reads instructions sets this.
   */
  findInstructionImports?(paths: readonly string[]): Promise<string[]>;
}

/** `overrides` are flags, or the library's settings: they win over everything else. */
export async function openProject(folder: string, env: NodeJS.ProcessEnv, overrides: Settings = {}): Promise<Project> {
  const places = await findProjectFolders(folder, env);
  const { settings, notices } = await loadSettings(places, overrides);
  for (const name of listSecretVariables(settings)) places.redactor.add(env[name]);
  const files = findSetupFiles(places);
  const hasSetup = files.length > 0 || settings.hooks !== undefined;
  const setup = hasSetup ? await (await import("./setup/load.ts")).loadSetup(places, files, overrides) : undefined;
  const language = settings.language ?? detectSystemLanguage(env);
  return { ...places, settings, overrides, setup, notices: [...notices, ...(setup?.notices ?? [])], language };
}

const listSecretVariables = ({ apiKeyEnv, kingdee }: Settings): string[] =>
  [apiKeyEnv, kingdee?.server?.appSecretEnv].filter((name) => name !== undefined);

/** The environment for any program that kcode starts: no credential of kcode's, under whatever name. */
export function buildCommandEnv({ env, redactor, settings }: Project): NodeJS.ProcessEnv {
  const isCredential = (name: string, value = "") =>
    KEY_VARIABLES.includes(name.toUpperCase()) ||
    listSecretVariables(settings).includes(name) ||
    redactor.hasCredential(value);
  // A key such as "lm-studio", or the password "postgres", is also part of a folder's name.
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => /^(?:PATH|HOME)$/i.test(name) || !isCredential(name, value)),
  );
}
