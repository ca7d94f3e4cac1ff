import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolResult } from "../../core/tool.ts";
import { listFiles } from "../../workspace/ripgrep.ts";

import { matchGlob } from "./glob.ts";
import { m } from "./messages.ts";
import { resolveSearchScope } from "./scope.ts";

const MAX_FILES = 300;

export async function findFiles(
  project: Project,
  { pattern, path }: { pattern: string; path?: string },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { cwd, file: only, admits, showPath: pathOf } = await resolveSearchScope(project, path);
  const [{ files, note }, listed] = await Promise.all([
    matchGlob(pattern, cwd, signal),
    listFiles(cwd, { signal }).then((files) => new Set(files)),
  ]);

  // The glob also matches ignored files, which the plain listing leaves out.
  const found = files.filter((file) => listed.has(file) && (!only || file === only) && admits(file));
  return found.length > 0 ? reportFileNames(found, pathOf, [note]) : { text: m.noFiles, summary: m.files(0) };
}

export function reportFileNames(files: string[], toPath: (file: string) => string, notes: (Phrase | undefined)[]) {
  const shown = files.slice(0, MAX_FILES).map(toPath);
  return {
    text: joinPhrases([shown.join("\n"), files.length > MAX_FILES && m.moreFiles(files.length - MAX_FILES), ...notes]),
    summary: m.files(files.length),
  };
}
