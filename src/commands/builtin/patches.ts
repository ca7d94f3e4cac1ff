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
  const whole = join(dir, path);
  const reading = async () =>
    !isSecretsFile(path) && (await lstat(whole)).isFile()
      ? (await readText(whole, MAX_PATCH_CHARS, settings.encoding)).text
      : undefined;
  const [read] = await Promise.allSettled([reading()]);
  const text = read.status === "fulfilled" ? read.value : undefined;
  return { path, text: text === undefined ? undefined : `Untracked file ${path}:\n${text}\n` };
}

/** As many whole patches as fit. The others are named, so that nothing passes for reviewed unseen. */
export function formatPatches(title: string, patches: readonly Patch[], project: Project): string | undefined {
  const { redactor } = project;
  if (patches.length === 0) return undefined;
  const texts: string[] = [];
  const named = new Set<string>();
  let room = MAX_CHARS;
  for (const { path, from = path, text } of patches) {
    const secret = isSecretsFile(path) || isSecretsFile(from);
    if (isWithheldByRule(project, path) || isWithheldByRule(project, from)) {
      named.add(`${path} (withheld by a permission rule: do not read it)`);
    } else if (secret || text === undefined || text.length > Math.min(room, MAX_PATCH_CHARS)) {
      named.add(secret ? `${path} (a secrets file: do not read it)` : path);
    } else {
      texts.push(redactor.mask(text.replaceAll("\r\n", "\n"), path));
      room -= text.length;
    }
  }
  const more = named.size > MAX_NAMED ? [`and ${named.size - MAX_NAMED} more`] : [];
  const others = [
    "Also changed, but not shown. Read them, or say that you did not:",
    ...[...named].slice(0, MAX_NAMED),
  ];
  return [
    redactor.mask(title),
    `<changes>\n${texts.join("")}</changes>`,
    ...(named.size ? [[...others, ...more].join("\n")] : []),
  ].join("\n\n");
}
