import { statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { isSecretsFile } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { locate } from "../../workspace/locate.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import { m } from "./messages.ts";

export interface InputFile {
  /** Absolute, with links resolved. */
  path: string;
  /** Relative to the project, with forward slashes; absolute outside it. */
  label: string;
}

const MAX_FILES = 100_000;
/** Installed packages, Office's lock files such as `~$a.xlsx`, and macOS's companion files such as `._a.xml`. */
const CLUTTER = /(?:^|\/)(?:node_modules\/|~\$|\._)/;

/** The file that was named, or a folder's files with these endings. Links, secrets files and denied files in it are left out. */
export async function listInputFiles(
  project: Pick<Project, "dir" | "setup">,
  givenPath: string,
  options: { signal: AbortSignal; extensions: string[]; ignored?: boolean },
): Promise<{ folder?: string; files: InputFile[] }> {
  const { real, path, inside } = await locate(project.dir, givenPath);
  const label = inside ? path : real;
  if (!statSync(real).isDirectory()) return { files: [{ path: real, label }] };

  const isReadable = (name: string) => !isSecretsFile(name) && !isWithheldByRule(project, join(real, name));
  const names = (await listFiles(real, options)).filter((name) => isReadable(name) && !CLUTTER.test(name));
  if (names.length > MAX_FILES) throw new Failure("invalid_input", m.tooManyFiles(givenPath, MAX_FILES));
  return {
    folder: real,
    files: names.map((name) => ({ path: join(real, name), label: label ? `${label}/${name}` : name })),
  };
}

/** Changes whenever the file is written. Undefined where it is gone. */
export function readFileStamp(path: string): string | undefined {
  const info = statSync(path, { throwIfNoEntry: false });
  return info && `${info.size} ${info.mtimeMs}`;
}
