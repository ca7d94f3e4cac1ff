import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";
import type { SdkSource } from "../sdk/discover.ts";
import { findLibraries } from "../sdk/files.ts";
import { ANY_DEPTH } from "../sdk/locations.ts";

/** The SDK's folders, less those that builds are meant to fill. */
export const listServerFolders = ({ dir }: Project, sources: SdkSource[]): string[] =>
  sources
    .filter(({ path, belongsToProject: own }) => !own && !isInside(path, dir))
    .map(({ path }) => path)
    .filter(
      (path) => !isInside(dir, path) || !/[\\/](?:build|target|Debug|Release)(?:[\\/]|$)/.test(path.slice(dir.length)),
    );

/**
 * A build script is a program, and may copy files in a way that nothing foresees.
 * The function returned gives the jars or DLLs in these folders that have changed since.
 */
export function watchFolders(folders: string[], language: SdkLanguage): () => string[] {
  const depth = language === "java" ? ANY_DEPTH : 0;
  const stamps = () =>
    new Map(
      folders.flatMap((folder) => findLibraries(folder, language, depth).files.map(({ path, stamp }) => [path, stamp])),
    );
  const before = stamps();
  return () => {
    const after = stamps();
    return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
  };
}
