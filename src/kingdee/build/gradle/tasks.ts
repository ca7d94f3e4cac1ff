import { Failure } from "../../../core/failure.ts";
import { findNearest } from "../../../core/nearest.ts";
import { m } from "../messages.ts";
import { stripComments } from "./groovy.ts";

/** A task's path, such as `:app:test`. It cannot start with a hyphen, so it is never taken for an option. */
const TASK = /^(?!-)[\p{L}\p{N}_.:-]+$/u;
/** Splits `:a:b:test` into the module "a:b" and the task "test". */
const MODULE_AND_TASK = /^:?(?:(.*):)?(.*)$/;
/** The same names are in guard.gradle, for tasks that are reached through others. */
const DEPLOYING = /deploy|^publish|^upload|^install$/i;

/** `include 'a', ':b'` gives the list of names, and a `+` after it if a name is being computed. */
const INCLUDE = /\binclude\b[\s(]*((?:(['"])[^'"$\n]*\2[\s,]*)*)(\+?)/g;
/** `project(':a').projectDir = file('code/a')` gives ":a" and "code/a". */
const PROJECT_DIR = /project\(['"]([^'"]+)['"]\)\.projectDir[^'"\n]*['"]([^'"]+)/g;
/** Signs that a settings script makes or changes modules' names with code. */
const COMPUTED_MODULES = /\$|\bapply\b|includeBuild|includeFlat|(?<!rootProject)\.name\s*=/;

interface GradleModules {
  folderByName: Map<string, string>;
  /** False where only Gradle can know all the modules. */
  isComplete: boolean;
}

/** The tasks for a target, in which each word is a task, a module or a module's folder. */
export function resolveGradleTasks(target: string, settings: string): string[] {
  const modules = readModules(settings);

  // A module's folder may have spaces in its name.
  const wholeModule = findModule(target, modules);
  if (wholeModule) return [`${wholeModule}:build`];
  if (!target) return ["build"];

  return target.split(/\s+/).map((word) => resolveWord(word, modules));
}

function resolveWord(word: string, modules: GradleModules): string {
  const module = findModule(word, modules);
  if (module) return `${module}:build`;
  if (!TASK.test(word)) throw new Failure("invalid_call", m.notATask(word));

  const [, owner = "", task = ""] = word.match(MODULE_AND_TASK) ?? [];
  if (DEPLOYING.test(task)) throw new Failure("invalid_call", m.neverDeploys(word));
  if (!owner || !modules.isComplete) return word;

  const names = [...modules.folderByName.keys()];
  if (names.some((name) => `${name}:`.startsWith(`:${owner}:`))) return word;

  const near = findNearest(`:${owner}`, names);
  const suggestions = near.length > 0 ? near : names.slice(0, 30);
  throw new Failure("invalid_call", m.noModule(`:${owner}`, suggestions.join(", ") || "-"));
}

function findModule(word: string, { folderByName }: GradleModules): string | undefined {
  const wantedFolder = normalizeFolder(word);
  for (const [name, folder] of folderByName) {
    const isWanted = name === word || name === `:${word}` || folder === wantedFolder;
    if (isWanted) return TASK.test(name) ? name : undefined;
  }
  return undefined;
}

/** `./code\a/` and `$rootDir/code/a` are both "code/a". */
const normalizeFolder = (path: string) => path.replaceAll("\\", "/").replace(/^(?:\.|\$\{?rootDir\}?)\/|\/$/g, "");

const addLeadingColon = (name: string) => (name.startsWith(":") ? name : `:${name}`);

function readModules(settings: string): GradleModules {
  const text = stripComments(settings);
  const folderByName = new Map<string, string>();
  let isComplete = !COMPUTED_MODULES.test(text);

  for (const [, list = "", , plusSign] of text.matchAll(INCLUDE)) {
    if (!list || plusSign) isComplete = false;
    for (const [, written = ""] of list.matchAll(/['"]([^'"]+)['"]/g)) {
      const name = addLeadingColon(written);
      folderByName.set(name, name.slice(1).replaceAll(":", "/"));
    }
  }

  // In Kingdee's template the names are flat, and `projectDir` says where each module lies.
  for (const [, name = "", folder = ""] of text.matchAll(PROJECT_DIR)) {
    folderByName.set(addLeadingColon(name), normalizeFolder(folder));
  }
  return { folderByName, isComplete };
}
