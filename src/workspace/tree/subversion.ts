import { SaxesParser } from "saxes";
import { toProjectPath } from "../../core/paths.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { runProcess } from "../process.ts";
import { findProgram } from "../programs.ts";
import type { IgnoreRules } from "./ignores.ts";

/** A working copy's ignore properties, in gitignore syntax. None where `svn` is missing, so that more files count. */
export async function readSvnIgnores(project: Project, signal: AbortSignal): Promise<IgnoreRules> {
  const rules: IgnoreRules = {};
  for (const property of ["svn:global-ignores", "svn:ignore"]) {
    const xml = await askSvn(project, ["propget", property, "--recursive"], signal);
    for (const [target, value] of xml ? parseProperties(xml) : []) {
      const folder = `${toProjectPath(project.dir, target)}/`.replace(/^\/$/, "");
      // svn:ignore has a pattern a line and holds for that one folder; the other has words and holds below it too.
      const patterns =
        property === "svn:ignore" ? value.match(/\S.*/g)?.map((line) => `/${line}`) : value.match(/\S+/g);
      rules[folder] = [...(rules[folder] ?? []), ...(patterns ?? [])];
    }
  }
  return rules;
}

/** The files and folders under version control. It reads the working copy alone, and never asks the server. */
export async function listVersionedPaths(project: Project, signal: AbortSignal): Promise<string[]> {
  const xml = await askSvn(project, ["info", "--recursive"], signal);
  if (!xml) return [];
  const paths: string[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "entry") paths.push(toProjectPath(project.dir, String(attributes.path)));
  });
  parser.write(xml).close();
  return paths.filter(Boolean);
}

/** Undefined where `svn` is missing or fails. */
async function askSvn(project: Project, args: string[], signal: AbortSignal): Promise<string | undefined> {
  const file = await findProgram("svn", project);
  if (!file) return undefined;
  const chunks: Buffer[] = [];
  const { code } = await runProcess({
    file,
    args: [...args, "--xml", "--non-interactive", "."],
    cwd: project.dir,
    env: buildCommandEnv(project),
    signal,
    onStdout: (chunk) => chunks.push(chunk),
  });
  return code === 0 ? Buffer.concat(chunks).toString() : undefined;
}

function parseProperties(xml: string): Map<string, string> {
  const values = new Map<string, string>();
  const parser = new SaxesParser();
  let target = ".";
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "target") target = String(attributes.path);
  });
  parser.on("text", (text) => values.set(target, (values.get(target) ?? "") + text));
  parser.write(xml).close();
  return values;
}
