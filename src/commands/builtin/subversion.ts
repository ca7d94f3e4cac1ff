import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { SaxesParser } from "saxes";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { m as workspace } from "../../workspace/messages.ts";
import { decodeOutput } from "../../workspace/output.ts";
import { runProcess } from "../../workspace/process.ts";
import { findProgram } from "../../workspace/programs.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import { m } from "../messages.ts";
import { type Patch, readUntrackedFiles, splitDiff } from "./patches.ts";

/** Subversion keeps its folder only at the top of a checkout. */
export const isInCheckout = (dir: string): boolean =>
  existsSync(join(dir, ".svn")) || (dirname(dir) !== dir && isInCheckout(dirname(dir)));

/** A working copy's changes, then the files that were never added, which `svn diff` leaves out. No server is asked. */
export async function listSubversionChanges(project: Project, signal: AbortSignal): Promise<Patch[]> {
  const diff = await runSvn(project, ["diff", "--internal-diff", "--show-copies-as-adds"], signal);
  const status = await runSvn(project, ["status", "--xml"], signal);
  const paths: string[][] = [];
  for (const entry of listUnversioned(status)) {
    const path = toProjectPath(project.dir, entry);
    const place = join(project.dir, path);
    if (/(?:^|\/)\.kcode$/.test(path)) continue;
    // Of a new folder, Subversion names only the folder.
    const inside = lstatSync(place).isDirectory() ? await listFiles(place, { signal }) : undefined;
    paths.push(inside?.map((file) => `${path}/${file}`) ?? [path]);
  }
  return [...splitDiff(diff), ...(await readUntrackedFiles(project, paths.flat()))];
}

async function runSvn(project: Project, args: string[], signal: AbortSignal): Promise<string> {
  const file = await findProgram("svn", project);
  if (!file) throw new Failure("not_found", workspace.noProgram("svn"));
  const chunks: Buffer[] = [];
  const { code, output } = await runProcess({
    file,
    args: [...args, "--non-interactive"],
    cwd: project.dir,
    env: buildCommandEnv(project),
    signal,
    onStdout: (chunk) => chunks.push(chunk),
  });
  signal.throwIfAborted();
  if (code !== 0) throw new Failure("tool_failed", m.noDiffFrom(`svn ${args[0]}`, output));
  return decodeOutput(Buffer.concat(chunks), project.settings.encoding);
}

function listUnversioned(statusXml: string): string[] {
  const paths: string[] = [];
  const parser = new SaxesParser();
  let path = "";
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "entry") path = String(attributes.path);
    if (name === "wc-status" && attributes.item === "unversioned") paths.push(path);
  });
  parser.write(statusXml).close();
  return paths;
}
