import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { isSecretsFile } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";

/** One file's change. With no text, it is only named. */
export interface Patch {
  path: string;
  /** Where a renamed file was. */
  from?: string;
  text?: string;
}

const MAX_PATCH_CHARS = 50_000;
const MAX_CHARS = 120_000;
const MAX_UNTRACKED = 200;
const MAX_NAMED = 300;

/** Cuts a diff of git's or Subversion's into files. */
export const splitDiff = (diff: string): Patch[] =>
  diff
    .split(/(?<=\n)(?=diff --(?:git|cc) |Index: )/)
    .filter(Boolean)
    .map((text) => {
      const title = (text.split("\n", 1)[0] ?? "").trim().replaceAll('"', "");
      const [, from, to] = title.match(/^diff --git a\/(.*) b\/(.*)$/) ?? [];
      return { path: to ?? title.replace(/^(?:Index:|diff --cc) /, ""), from, text };
    });

/** Only the first are read, and the others named. */
export const readUntrackedFiles = (project: Project, paths: readonly string[]): Promise<Patch[]> =>
  Promise.all(paths.map((path, index) => (index < MAX_UNTRACKED ? readUntrackedFile(project, path) : { path })));

/** A link, or a file that is large or binary, is only named. */
async function readUntrackedFile({ dir, settings }: Project, path: string): Promise<Patch> {
  if (isSecretsFile(path)) return { path };
  const file = join(dir, path);
  try {
    if (!(await lstat(file)).isFile()) return { path };
    const { text } = await readText(file, MAX_PATCH_CHARS, settings.encoding);
    return { path, text: `Untracked file ${path}:\n${text}\n` };
  } catch {
    // The model is told that it was not shown, and can read it itself.
    return { path };
  }
}

/** As many whole patches as fit. The others are named, so that nothing passes for reviewed unseen. */
export function formatPatches(title: string, patches: readonly Patch[], project: Project): string | undefined {
  const { redactor } = project;
  if (patches.length === 0) return undefined;

  const texts: string[] = [];
  const notShown = new Set<string>();
  let room = MAX_CHARS;
  for (const { path, from = path, text } of patches) {
    if (isWithheldByRule(project, path) || isWithheldByRule(project, from)) {
      notShown.add(`${path} (withheld by a permission rule: do not read it)`);
    } else if (isSecretsFile(path) || isSecretsFile(from)) {
      notShown.add(`${path} (a secrets file: do not read it)`);
    } else if (text === undefined || text.length > Math.min(room, MAX_PATCH_CHARS)) {
      notShown.add(path);
    } else {
      texts.push(redactor.mask(text.replaceAll("\r\n", "\n"), path));
      room -= text.length;
    }
  }

  const parts = [redactor.mask(title), `<changes>\n${texts.join("")}</changes>`];
  if (notShown.size > 0) parts.push(formatNotShown([...notShown]));
  return parts.join("\n\n");
}

function formatNotShown(names: readonly string[]): string {
  const lines = ["Also changed, but not shown. Read them, or say that you did not:", ...names.slice(0, MAX_NAMED)];
  if (names.length > MAX_NAMED) lines.push(`and ${names.length - MAX_NAMED} more`);
  return lines.join("\n");
}
