// Shows changes: a command's, on its line, and the conversation's, for /diff.
import { dirname, join } from "node:path";
import type { Host, Turn } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { ToolResult } from "../../core/tool.ts";
import { toAbsolutePath } from "../../workspace/locate.ts";
import { showChange } from "../../workspace/snapshots/display.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { type FileChange, type FileVersion, isSameVersion } from "../../workspace/snapshots/version.ts";
import { isDirectlyInProject } from "../../workspace/tree/direct.ts";
import { m } from "./messages.ts";
import { listAllChanges, readHistory } from "./record.ts";

interface Limits {
  files: number;
  linesPerFile: number;
  bytesPerFile: number;
}

const MEGABYTE = 1024 * 1024;
const COMMAND_LIMITS: Limits = { files: 10, linesPerFile: 1000, bytesPerFile: MEGABYTE };
const CONVERSATION_LIMITS: Limits = { files: 200, linesPerFile: 1000, bytesPerFile: 4 * MEGABYTE };
const ONE_FILE_LIMITS: Limits = { files: 1, linesPerFile: 20_000, bytesPerFile: 8 * MEGABYTE };

/** A command's result, with what it changed. The model's text stays as it is. */
export async function withChanges(project: Project, result: ToolResult, changes: FileChange[]): Promise<ToolResult> {
  const shown = await showWithin(project, changes, COMMAND_LIMITS);
  return {
    ...result,
    summary: joinPhrases([result.summary, m.filesChanged(changes.length)], " · "),
    diff: shown.map(({ diff }) => diff).join(""),
    changed: changes.map(({ path }) => path),
  };
}

/** `/diff [PATH]`: each file that the conversation has changed, from before its first change to how it is now. */
export async function showDiff({ project, conversation }: Host, args: string, turn: Turn): Promise<void> {
  const log = conversation();
  const wanted = toAbsolutePath(project.dir, args.trim().replace(/^@|^"|"$/g, "") || ".");
  const originals = new Map<string, FileVersion | null>();
  for (const { path, before } of listAllChanges(log)) {
    if (!originals.has(path) && isInside(wanted, join(project.dir, path))) originals.set(path, before);
  }
  const paths = [...originals.keys()].sort();
  const now = await captureNow(project, paths);
  const changes = paths
    .map((path) => ({ path, before: originals.get(path) ?? null, after: now.get(path) ?? null }))
    .filter(({ before, after }) => !isSameVersion(before, after));

  const files = await showWithin(project, changes, changes.length === 1 ? ONE_FILE_LIMITS : CONVERSATION_LIMITS);
  const unshown = changes.slice(files.length).map(({ path }) => path);
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  const message = joinPhrases([
    ...files.map(({ diff }) => diff),
    changes.length === 0 ? m.noChanges(args.trim()) : m.total(files.length, sum("added"), sum("removed")),
    unshown.length > 0 && m.notShown(unshown.length),
    readHistory(log).done.some(({ unrecordedCalls }) => unrecordedCalls > 0) && m.unrecordedInDiff,
  ]);
  turn.report(message, { files, unshown });
}

/** A file whose folder has become a link is gone: what the link leads to is not the project's. */
async function captureNow(project: Project, paths: string[]) {
  const reachable = paths.filter((path) => isDirectlyInProject(project.dir, dirname(path)));
  const versions = reachable.length > 0 ? await (await openSnapshots(project)).capture(reachable) : [];
  return new Map(reachable.map((path, index) => [path, versions[index]]));
}

async function showWithin(project: Project, changes: FileChange[], limits: Limits) {
  if (changes.length === 0) return [];
  const store = await openSnapshots(project);
  return changes.slice(0, limits.files).map((change) => {
    const shown = showChange(project, store, change, limits.bytesPerFile);
    const rows = shown.diff.split("\n");
    if (rows.length <= limits.linesPerFile) return shown;
    // Whole or not at all: a hunk that was cut short would swallow the next file's header.
    const note = joinPhrases(
      [m.tooManyLines(shown.added, shown.removed), limits !== ONE_FILE_LIMITS && `/diff ${change.path}`],
      " · ",
    );
    return { ...shown, diff: `${rows[0]}\n${rows[1]}\n\\ ${note[project.language]}\n` };
  });
}
