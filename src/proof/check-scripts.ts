// The scripts that a check goes through. They decide what it demands, so they count as tests.
import { posix } from "node:path";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";

/** Files that a program runs without their being named. */
const IMPLIED: { program: RegExp; file: RegExp }[] = [
  { program: /\b[gn]?make\b/, file: /(?:^|\/)(?:GNU)?makefile$|\.mk$/i },
  { program: /\bjust\b/, file: /(?:^|\/)justfile$/i },
  { program: /\brake\b/, file: /(?:^|\/)Rakefile$/ },
];

/**
 * A script that exists to check the project: `check.sh`, `ci/lint.py`, `gradlew`, `run_tests`. Any other script that
 * the check starts may well be the product itself.
 */
const RUNNER_NAME =
  /(?:^|\/)(?:(?:check|verify|validate|smoke|ci|lint|gradlew|mvnw|run_?tests?)(?![a-z])[^/]*|(?:run|build|test)(?:\.(?:sh|ps1|bat|cmd))?)$/i;
/** The program or script that each command starts. In `cd a && python3 -u check.py` it finds `cd` and `check.py`. */
const STARTS_PROGRAM =
  /(?:^|[;&|(])[ \t]*@?(?:(?:node|tsx|deno|python3?|py|ruby|perl|java|bash|sh|pwsh|source)(?: +--?[\w-]+)* +)?["']?([^\s"';&|()]+)/gm;
const PACKAGE_MANAGER = /\b(?:npm|pnpm|yarn|bun|node --run)\b/;

/** Gives a test of whether a path is one of them. `readText` gives a project file's text, if there is such a file. */
export function findCheckScripts(
  command: string,
  readText: (path: string) => string | undefined,
): (path: string) => boolean {
  const texts = [command];
  const started = new Set<string>();
  const followed = new Set<string>();
  // `texts` grows while it is read, as one script leads to the next.
  for (const text of texts) {
    const named = [...text.matchAll(STARTS_PROGRAM)].map(([, word = ""]) =>
      posix.normalize(word.replaceAll("\\", "/")),
    );
    const runners = named.filter((path) => RUNNER_NAME.test(path));
    for (const path of runners) started.add(path);

    const toFollow = [...runners];
    if (PACKAGE_MANAGER.test(text)) toFollow.push("package.json");
    if (/\bmake\b/.test(text)) toFollow.push("Makefile");
    for (const path of toFollow) {
      if (followed.has(path)) continue;
      followed.add(path);
      const script = readText(path) ?? "";
      if (path === "package.json") texts.push(...findReachedScripts(text, script).values());
      else texts.push(script);
    }
  }
  const implied = IMPLIED.filter(({ program }) => texts.some((text) => program.test(text)));
  return (path) => started.has(path) || implied.some(({ file }) => file.test(path));
}

/** The scripts of a package.json that a command names, with their `pre` and `post`, and those that they name. */
export function findReachedScripts(command: string, manifestText: string): Map<string, string> {
  const manifest = parseJson(manifestText);
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const reached = new Map<string, string>();
  const texts = [command];
  for (const text of texts) {
    if (!PACKAGE_MANAGER.test(text)) continue;
    const words = text.replace(/\bnpm t\b/, "npm test").match(/[\w:.-]+/g) ?? [];
    for (const name of words.flatMap((word) => [`pre${word}`, word, `post${word}`])) {
      const body = Object.hasOwn(scripts, name) && scripts[name];
      if (typeof body !== "string" || reached.has(name)) continue;
      reached.set(name, body);
      texts.push(body);
    }
  }
  return reached;
}
