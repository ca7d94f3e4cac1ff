import { realpath } from "node:fs/promises";
import { ifMissing } from "../../core/failure.ts";
import { isInside } from "../../core/paths.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES } from "./declaration.ts";
import { discoverSdk } from "./discover.ts";

/**
 * What the model may read without asking. That is the whole of each SDK folder that the user chose.
 *
 * A cloned project can name any folder, and the server's own folder holds its passwords. So from a folder that the
 * project names, only a file that really is a jar or an assembly may be read. Finding that out takes the index, which
 * is therefore opened only if `wanted`, a real path, is one of the SDK's files.
 */
export async function listReadableRoots({ project, target }: KingdeeContext, wanted: string): Promise<string[]> {
  const { family } = await target();
  if (!family) return [];

  const call = { signal: new AbortController().signal };
  const { sources } = await discoverSdk(project, LANGUAGES[family], call);
  const trustedFolders = await resolveRealPaths(sources.filter(({ trusted }) => trusted));

  const isLibraryName = /\.(?:jar|dll)$/i.test(wanted);
  if (!isLibraryName || trustedFolders.some((folder) => isInside(folder, wanted))) return trustedFolders;

  const sdkFiles = await resolveRealPaths(sources.flatMap(({ files }) => files));
  if (!sdkFiles.includes(wanted)) return trustedFolders;

  const { openSdk } = await import("./lookup.ts");
  const { sdk } = await openSdk(project, LANGUAGES[family], call);
  sdk?.close();
  const libraries = await resolveRealPaths(sdk?.files.filter(({ types }) => types > 0) ?? []);
  return libraries.includes(wanted) ? [...trustedFolders, wanted] : trustedFolders;
}

async function resolveRealPaths(entries: { path: string }[]): Promise<string[]> {
  const paths = await Promise.all(entries.map(({ path }) => realpath(path).catch(ifMissing)));
  return paths.filter((path) => path !== undefined);
}
