import { access, constants, realpath, stat } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { isInside } from "../core/paths.ts";
import { findVariableName, isStoreAlias, listProgramEndings, pathOnlyLookup } from "./platform.ts";

/** The absolute path of a program on PATH. It never resolves from the project, whose files anyone may have written. */
export async function findProgram(name: string, { dir, env }: { dir: string; env: NodeJS.ProcessEnv }) {
  const folders = listPathFolders(env).filter((folder) => !isInside(dir, folder));
  for (const path of folders.flatMap((folder) =>
    listProgramEndings(name).map((ending) => join(folder, name + ending)),
  )) {
    // Most are not there, and a link that cannot be followed leads to no program.
    const real = await resolveProgram(path).catch(() => undefined);
    if (real && !isInside(dir, real)) return path;
  }
  return undefined;
}

/** An environment whose PATH has no relative entry. With `dir`, nothing resolves from that folder at all. */
export function withSafePath(env: NodeJS.ProcessEnv, dir?: string): NodeJS.ProcessEnv {
  const folders = listPathFolders(env).filter((folder) => !dir || !isInside(dir, folder));
  // An empty PATH means the current folder.
  return {
    ...env,
    ...(dir && pathOnlyLookup()),
    [findVariableName(env, "PATH")]: folders.join(delimiter) || "/usr/bin:/bin",
  };
}

const listPathFolders = (env: NodeJS.ProcessEnv) =>
  (env[findVariableName(env, "PATH")] ?? "")
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder));

async function resolveProgram(path: string): Promise<string | undefined> {
  await access(path, constants.X_OK);
  if (isStoreAlias(path)) return path;
  return (await stat(path)).isFile() ? realpath(path) : undefined;
}
