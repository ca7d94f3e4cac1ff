// `kcode trust` stores a digest of each settings file. A file is trusted for as long as its digest stays the same.
import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { ifMissing } from "../failure.ts";
import { sha256 } from "../hash.ts";
import { isInside, toProjectPath } from "../paths.ts";
import type { ProjectFolders } from "../project-folders.ts";
import { readRecord, writeRecord } from "../records.ts";
import { map, obj, opt, str } from "../schema.ts";
import { readBytes, readText } from "../text.ts";

/** The project's files that hold settings. No tool writes them, and `kcode trust` covers them. */
export const SETTINGS_FILES = [
  "kcode.jsonc",
  "opencode.json",
  "opencode.jsonc",
  ".opencode/opencode.json",
  ".opencode/opencode.jsonc",
  ".mcp.json",
  "ok-cosmic.json",
];

/** The same holds for these. They are listed apart, since `settings.json` in any other folder is an ordinary file. */
export const CLAUDE_SETTINGS_FILES = [".claude/settings.json", ".claude/settings.local.json"];

/** A hook's `"command": "…"` or `"args": […]`, in a settings file's text. */
const HOOK_COMMAND = /"command"\s*:\s*"(?:[^"\\]|\\.)*"|"args"\s*:\s*\[[^\]]*\]/g;
/** A word that names a script: `format.sh`, or `hooks/format` with no extension. */
const SCRIPT = /\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd)$|hooks\/[^./]+$/;

/**
 * Both maps give a digest for each file. Releases that read no permission rules or hooks wrote only `files`, so a yes
 * that was given to them does not cover those.
 */
const TRUST = { version: 1, schema: obj({ files: map(str()), rules: opt(map(str())) }) };
const getTrustPath = ({ stateDir }: ProjectFolders) => join(stateDir, "trust.json");

/** Whether the user has trusted this file as it is now. `rules` asks whether that yes covered its allowances and hooks. */
export async function isTrusted(
  places: ProjectFolders,
  path: string,
  scope: "files" | "rules" = "files",
): Promise<boolean> {
  const trusted = (await readRecord(getTrustPath(places), TRUST))?.[scope]?.[toProjectPath(places.dir, path)];
  return trusted !== undefined && trusted === (await digestFile(places, path));
}

/** Trusts those of the files that exist, as they are now, and names them. */
export async function trustFiles(places: ProjectFolders, paths: readonly string[]): Promise<string[]> {
  const added: Record<string, string> = {};
  for (const path of paths) {
    const hash = await digestFile(places, path);
    if (hash) added[toProjectPath(places.dir, path)] = hash;
  }
  const earlier = await readRecord(getTrustPath(places), TRUST);
  await writeRecord(getTrustPath(places), TRUST, {
    files: { ...earlier?.files, ...added },
    rules: { ...earlier?.rules, ...added },
  });
  return Object.keys(added);
}

/** The digest also covers the project's files that a setting pulls in or a hook runs: changing one changes the setting. */
async function digestFile({ dir }: ProjectFolders, name: string): Promise<string | undefined> {
  const path = resolve(dir, name);
  const file = await readText(path).catch(ifMissing);
  if (!file) return undefined;
  const parts = [sha256(file.bytes)];
  const references = Array.from(file.text.matchAll(/\{file:([^}]+)\}/g), ([, reference = ""]) =>
    resolve(dirname(path), reference.replaceAll("\\\\", "\\")),
  );
  for (const target of [...references, ...listHookScripts(path, file.text)]) {
    if (!isInside(dir, target)) continue;
    const real = await realpath(target).catch(ifMissing);
    // A link that leaves the project counts by where it leads, and is not read.
    if (real) parts.push(isInside(dir, real) ? sha256(await readBytes(real)) : real);
  }
  return sha256(parts.join());
}

/** The scripts that a settings file's hooks name, as absolute paths. They need not exist. */
function listHookScripts(path: string, text: string): string[] {
  if (!text.includes('"hooks"')) return [];
  const base = basename(dirname(path)) === ".claude" ? dirname(dirname(path)) : dirname(path);
  const words = (text.match(HOOK_COMMAND) ?? []).flatMap((command) =>
    command.replace(/\\\\/g, "/").split(/[\s"'\\;&|()]+|\$\{?(?:env:)?\w+\}?/),
  );
  // What follows `$CLAUDE_PROJECT_DIR` starts with a slash.
  return words.filter((word) => SCRIPT.test(word)).map((word) => join(base, word));
}
