// Where nothing can be mounted, the copy is a real one in a temporary folder. It is made once, and put right again
// before each experiment, which costs one look at each file.
import { constants, copyFileSync, mkdirSync, rmSync, type Stats, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join, sep } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { findVariableName, WINDOWS } from "../../workspace/platform.ts";
import { tryStat, unlessRefused } from "../../workspace/tree/fingerprint.ts";
import { m } from "../messages.ts";
import { readFolder } from "./contents.ts";
import type { ScratchCopy } from "./copy.ts";
import { type Layout, type LayoutEntry, listImportRoots, planLayout } from "./plain-layout.ts";
import { createScratchFolder } from "./scratch-folder.ts";
import { clearPath, writeContents } from "./write.ts";

const MAX_GIGABYTES = 4;
const ENTRIES_BETWEEN_PAUSES = 500;

export async function openPlainCopy(
  project: Project,
  counted: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<ScratchCopy> {
  const folder = createScratchFolder();
  const dir = join(folder.path, basename(project.dir));
  const env = buildEnvironment(project, dir, counted);
  const stamps = new Map<string, string>();
  let layout: Layout | undefined;

  return {
    close: folder.remove,
    async use(alterations, work) {
      layout ??= planLayout(project.dir, dir, counted);
      await restoreLayout({ from: project.dir, to: dir, layout, stamps }, signal);
      for (const [path, contents] of alterations) if (!contents) clearPath(dir, path);
      for (const [path, contents] of alterations) {
        stamps.delete(path);
        if (contents) writeContents(dir, path, contents);
      }
      return work({ shell: { cwd: dir, env }, dir, writtenDir: dir });
    },
  };
}

function buildEnvironment(
  { dir, env }: Project,
  copyDir: string,
  counted: ReadonlySet<string>,
): Record<string, string> {
  const name = findVariableName(env, "PYTHONPATH");
  const inherited = env[name]?.replaceAll(dir, copyDir);
  const roots = listImportRoots(dir, counted).map((root) => join(copyDir, root));
  const paths = inherited ? [...roots, inherited] : roots;
  // A virtual environment is shared with the project, and Python would write its caches there.
  const variables: Record<string, string> = { PYTHONDONTWRITEBYTECODE: "1" };
  if (paths.length > 0) variables[name] = paths.join(delimiter);
  return variables;
}

interface CopyState {
  from: string;
  to: string;
  layout: Layout;
  /** How each entry looked when it was made. */
  stamps: Map<string, string>;
}

/** Makes what is missing or was written to, and removes whatever else a check left. */
async function restoreLayout({ from, to, layout, stamps }: CopyState, signal: AbortSignal): Promise<void> {
  const removeLeftovers = (folder: string) => {
    for (const { name } of readFolder(join(to, folder))) {
      if (!layout.has(folder + name)) rmSync(join(to, folder, name), { recursive: true, force: true });
    }
  };
  const isFirstTime = stamps.size === 0;
  mkdirSync(to, { recursive: true });
  removeLeftovers("");

  let seen = 0;
  let bytes = 0;
  for (const [path, entry] of layout) {
    if (++seen % ENTRIES_BETWEEN_PAUSES === 0) await yieldToEvents(undefined, { signal });
    const target = to + sep + path;
    const found = isFirstTime ? undefined : tryStat(target);
    if (found && stampEntry(found) === stamps.get(path)) {
      if (entry.type === "folder") removeLeftovers(`${path}/`);
      continue;
    }

    if (found) rmSync(target, { recursive: true, force: true });
    makeEntry(entry, from + sep + path, target);
    const made = tryStat(target);
    if (made) stamps.set(path, stampEntry(made));
    bytes += made?.size ?? 0;
    if (bytes > MAX_GIGABYTES * 2 ** 30) throw new Failure("invalid_input", m.tooLargeToCopy(MAX_GIGABYTES));
  }
}

const stampEntry = (info: Stats): string =>
  info.isDirectory() ? `folder ${info.mode}` : `${info.ctimeMs} ${info.mtimeMs} ${info.size} ${info.ino}`;

function makeEntry(entry: LayoutEntry, original: string, target: string): void {
  if (entry.type === "folder") mkdirSync(target);
  else if (entry.type === "text") writeFileSync(target, entry.text);
  // Windows lets only administrators link to a file, and anyone make a junction to a folder.
  else if (entry.type === "link") unlessRefused(() => symlinkSync(entry.target, target, chooseLinkType(original)));
  // A file that is locked or has gone is left out. If the check needs it, the unchanged copy fails and says so.
  else unlessRefused(() => copyFileSync(original, target, constants.COPYFILE_FICLONE));
}

const chooseLinkType = (original: string) => (WINDOWS && !tryStat(original)?.isFile() ? "junction" : "file");
