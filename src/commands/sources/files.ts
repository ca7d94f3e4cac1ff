import { existsSync, readFileSync, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { Failure, toFailure } from "../../core/failure.ts";
import { isInside, isSecretsFile } from "../../core/paths.ts";
import { decodeText, readText } from "../../core/text.ts";
import { m } from "../messages.ts";
import type { ConfigLayer, ReportProblem } from "./layers.ts";

export interface MarkdownFile {
  /** Its path below the folder, with forward slashes and without `.md`. */
  name: string;
  path: string;
  layer: ConfigLayer;
}

const MAX_DEPTH = 8;
const MAX_BYTES = 1024 * 1024;

/** The Markdown files below a layer's `command/` and `commands/`, or the like. It reads none of them. */
export async function listMarkdownFiles(
  layer: ConfigLayer,
  kind: "command" | "agent" | "skill",
  report: ReportProblem,
): Promise<MarkdownFile[]> {
  if (layer.isUnconfirmed?.()) return [];
  const files: MarkdownFile[] = [];
  const visited = new Set<string>();

  async function walk(folder: string, names: string[]): Promise<void> {
    const real = await followLink(folder, layer);
    if (visited.has(real)) return;
    visited.add(real);
    if (names.length > MAX_DEPTH) throw new Failure("invalid_input", m.tooDeep(MAX_DEPTH));

    const entries = await readdir(folder, { withFileTypes: true });
    // The rest of a skill's folder is its own material.
    const skillFile = kind === "skill" && entries.find(({ name }) => name.toUpperCase() === "SKILL.MD");
    for (const entry of skillFile ? [skillFile] : entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = join(folder, entry.name);
      const route = [...names, entry.name];
      try {
        const target = entry.isSymbolicLink() ? await stat(await followLink(path, layer)) : entry;
        const isWanted = kind === "skill" ? Boolean(skillFile) : /\.md$/i.test(path);
        if (target.isDirectory()) await walk(path, route);
        else if (isWanted) files.push({ name: route.join("/").slice(0, -".md".length), path, layer });
      } catch (error) {
        createErrorReporter(path, report)(error);
      }
    }
  }

  for (const folder of [join(layer.path, kind), join(layer.path, `${kind}s`)]) {
    if (layer.kind === "folder" && existsSync(folder))
      await walk(folder, []).catch(createErrorReporter(folder, report));
  }
  return files;
}

/** Many small files are read sooner without the thread pool. For any other file, `readText` says what is wrong. */
export async function readMarkdown(path: string): Promise<string> {
  const info = statSync(path);
  const small = info.isFile() && info.size <= MAX_BYTES ? decodeText(readFileSync(path)) : undefined;
  return (small ?? (await readText(path, MAX_BYTES))).text.replace(/\r\n?/g, "\n");
}

/** Gives the real path. It throws where a project's link leads out of the project, or to a secrets file. */
export async function followLink(path: string, { boundary }: Pick<ConfigLayer, "boundary">): Promise<string> {
  const real = await realpath(path);
  if (boundary && (!isInside(boundary, real) || isSecretsFile(real))) throw new Failure("not_allowed", m.linkLeadsOut);
  return real;
}

/** For `.catch`: the error becomes that path's problem. */
export const createErrorReporter = (path: string, report: ReportProblem) => (error: unknown) =>
  void report({ path, message: toFailure(error).text });
