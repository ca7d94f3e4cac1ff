import { detectSystemLanguage, type Language, type Phrase } from "./language.ts";
import { findProjectFolders, type ProjectFolders } from "./project-folders.ts";
import { KEY_VARIABLES } from "./providers.ts";
import { loadSettings } from "./settings/load.ts";
import type { Settings } from "./settings/schema.ts";
import { findSetupFiles } from "./setup/files.ts";
import type { ImportedSetup } from "./setup/load.ts";

/** A project's folders and its settings, as they were read when it was opened. */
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
  const folders = await findProjectFolders(folder, env);
  const { settings, notices } = await loadSettings(folders, overrides);
  for (const name of listSecretVariables(settings)) folders.redactor.add(env[name]);

  const setupFiles = findSetupFiles(folders);
  let setup: ImportedSetup | undefined;
  if (setupFiles.length > 0 || settings.hooks !== undefined) {
    const { loadSetup } = await import("./setup/load.ts");
    setup = await loadSetup(folders, setupFiles, overrides);
    notices.push(...setup.notices);
  }

  const language = settings.language ?? detectSystemLanguage(env);
  return { ...folders, settings, overrides, setup, notices, language };
}

const listSecretVariables = ({ apiKeyEnv, kingdee }: Settings): string[] =>
  [apiKeyEnv, kingdee?.server?.appSecretEnv].filter((name) => name !== undefined);

/** The environment for any program that kcode starts: no credential of kcode's, under whatever name. */
export function buildCommandEnv({ env, redactor, settings }: Project): NodeJS.ProcessEnv {
  const secretVariables = listSecretVariables(settings);

  function isCredential(name: string, value = ""): boolean {
    // A key such as "lm-studio", or the password "postgres", may also be part of a folder's name.
    if (/^(?:PATH|HOME)$/i.test(name)) return false;
    return (
      KEY_VARIABLES.includes(name.toUpperCase()) || secretVariables.includes(name) || redactor.hasCredential(value)
    );
  }

  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isCredential(name, value)));
}
