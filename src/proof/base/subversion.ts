import { SaxesParser } from "saxes";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { findProgram } from "../../workspace/programs.ts";
import type { FileVersion } from "../../workspace/snapshots/version.ts";
import { findAbove } from "../../workspace/tree/above.ts";
import { m } from "../messages.ts";
import type { BaseRevision } from "./base.ts";
import { readProgram } from "./program.ts";

/** What `svn cat` ends with for a folder, or for a file that the revision does not have. */
const NO_SUCH_FILE = /E200009|E195002|E195012|E160013|E200005/;

/**
 * The checked-out revision, which needs no server, or another one. `files` are the project's as they are now.
 * Undefined outside a working copy.
 */
export async function openSubversionBase(
  project: Project,
  revision: string | undefined,
  files: ReadonlyMap<string, FileVersion>,
  signal: AbortSignal,
): Promise<BaseRevision | undefined> {
  const file = findAbove(project.dir, ".svn") && (await findProgram("svn", project));
  if (!file) return undefined;
  const svn = (...args: string[]) => readProgram(project, { file, args: ["--non-interactive", ...args] }, signal);
  const readText = async (...args: string[]) => {
    const { ok, bytes, errors } = await svn(...args);
    if (!ok) throw new Failure("invalid_call", m.historyFailed("svn", errors));
    return bytes.toString();
  };

  const states = parseStatus(await readText("status", "--verbose", "--xml", "."), project.dir);
  const paths = new Set([...files.keys()].filter((path) => !states.has(path)));
  for (const [path, state] of states) if (state !== "normal" && state !== "external") paths.add(path);
  let url: string | undefined;
  if (revision) {
    const summary = await readText("diff", "--summarize", "--xml", `--revision=${revision}`, ".");
    for (const path of parseSummary(summary, project.dir)) paths.add(path);
    url = (await readText("info", "--show-item=url", ".")).trim();
  }

  return {
    paths: [...paths].filter(Boolean),
    async read(path) {
      // A last `@` keeps one in the name from being read as a revision.
      const target = url ? `${url}/${path.split("/").map(encodeURIComponent).join("/")}@${revision}` : `${path}@`;
      const { ok, bytes, errors } = await svn("cat", `--revision=${revision ?? "BASE"}`, "--", target);
      if (!ok && NO_SUCH_FILE.test(errors)) return null;
      if (!ok) throw new Failure("invalid_call", m.historyFailed("svn", errors));
      // Subversion keeps the executable bit as a property, which a change seldom touches.
      return { bytes, kind: files.get(path)?.kind === "executable" ? "executable" : "file" };
    },
  };
}

/** Each path's state, such as "normal", "modified" or "unversioned". */
function parseStatus(xml: string, dir: string): Map<string, string> {
  const states = new Map<string, string>();
  const parser = new SaxesParser();
  let path = "";
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "entry") path = toProjectPath(dir, String(attributes.path));
    if (name !== "wc-status") return;
    // A copied file counts as unchanged since its copy, but is new all the same.
    states.set(path, attributes.copied === "true" ? "added" : String(attributes.item));
  });
  parser.write(xml).close();
  return states;
}

function parseSummary(xml: string, dir: string): string[] {
  const paths: string[] = [];
  const parser = new SaxesParser();
  parser.on("text", (text) => {
    if (text.trim()) paths.push(toProjectPath(dir, text));
  });
  parser.write(xml).close();
  return paths;
}
