import { Failure } from "../../../core/failure.ts";
import { findNearest } from "../../../core/nearest.ts";
import { m } from "../messages.ts";
import { stripComments } from "./groovy.ts";

const TASK = /^(?!-)[\p{L}\p{N}_.:-]+$/u;
/** The same names are in guard.gradle, for tasks that are reached through others. */
const DEPLOYING = /deploy|^publish|^upload|^install$/i;

/** The tasks for a target, in which each word is a task, a module or a module's folder. */
export function resolveGradleTasks(target: string, settings: string): string[] {
  const { modules, complete } = gradleModules(settings);
  const whole = moduleNamed(target, modules);
  if (whole || !target) return [whole ? `${whole}:build` : "build"];
  return target.split(/\s+/).map((word) => {
    const module = moduleNamed(word, modules);
    if (module) return `${module}:build`;
    if (!TASK.test(word)) throw new Failure("invalid_call", m.notATask(word));
    const [, owner = "", task = ""] = word.match(/^:?(?:(.*):)?(.*)$/) ?? [];
    if (DEPLOYING.test(task)) throw new Failure("invalid_call", m.neverDeploys(word));
    const names = [...modules.keys()];
    if (owner && complete && !names.some((name) => `${name}:`.startsWith(`:${owner}:`))) {
      const near = findNearest(`:${owner}`, names);
      throw new Failure(
        "invalid_call",
        m.noModule(`:${owner}`, (near.length ? near : names.slice(0, 30)).join(", ") || "-"),
      );
    }
    return word;
  });
}

function moduleNamed(word: string, modules: Map<string, string>): string | undefined {
  const folder = asFolder(word);
  const found = [...modules].find(([name, home]) => name === word || name === `:${word}` || home === folder)?.[0];
  return found && TASK.test(found) ? found : undefined;
}

const asFolder = (path: string) => path.replaceAll("\\", "/").replace(/^(?:\.|\$\{?rootDir\}?)\/|\/$/g, "");

/** Each module's folder. Kingdee's names are flat, and `projectDir` says where each one lies. */
function gradleModules(settings: string) {
  const text = stripComments(settings);
  const modules = new Map<string, string>();
  const qualified = (name: string) => (name.startsWith(":") ? name : `:${name}`);
  const includes = [...text.matchAll(/\binclude\b[\s(]*((?:(['"])[^'"$\n]*\2[\s,]*)*)(\+?)/g)];
  for (const [, list = ""] of includes) {
    for (const [, name = ""] of list.matchAll(/['"]([^'"]+)['"]/g)) {
      modules.set(qualified(name), qualified(name).slice(1).replaceAll(":", "/"));
    }
  }
  for (const [, name = "", folder = ""] of text.matchAll(
    /project\(['"]([^'"]+)['"]\)\.projectDir[^'"\n]*['"]([^'"]+)/g,
  )) {
    modules.set(qualified(name), asFolder(folder));
  }
  // Where code makes or changes names, only Gradle knows them all.
  const computed = /\$|\bapply\b|includeBuild|includeFlat|(?<!rootProject)\.name\s*=/.test(text);
  return { modules, complete: !computed && includes.every(([, list, , joined]) => list && !joined) };
}
