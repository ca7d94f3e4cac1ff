import { realpath } from "node:fs/promises";
import { ifMissing } from "../../core/failure.ts";
import { isInside } from "../../core/paths.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES } from "./declaration.ts";
import { discoverSdk } from "./discover.ts";

/**
 * What may be read without asking: the SDK folders that the user chose. A cloned project can name any folder, and
 * the server's own holds its passwords, so of those only the files that were read as jars or assemblies are given.
 * That takes the index, which is therefore opened only where `wanted`, a real path, is one of those files.
 */
export async function listReadableRoots({ project, target }: KingdeeContext, wanted: string): Promise<string[]> {
  const { family } = await target();
  if (!family) return [];
  const effort = { signal: new AbortController().signal };
  const { sources } = await discoverSdk(project, LANGUAGES[family], effort);
  const folders = await real(sources.filter(({ trusted }) => trusted));
  const isUnsettled = /\.(?:jar|dll)$/i.test(wanted) && !folders.some((folder) => isInside(folder, wanted));
  if (!isUnsettled || !(await real(sources.flatMap(({ files }) => files))).includes(wanted)) return folders;

  const { sdk } = await (await import("./lookup.ts")).openSdk(project, LANGUAGES[family], effort);
  sdk?.close();
  const libraries = await real(sdk?.files.filter(({ types }) => types) ?? []);
  return libraries.includes(wanted) ? [...folders, wanted] : folders;
}

const real = async (places: { path: string }[]): Promise<string[]> =>
  (await Promise.all(places.map(({ path }) => realpath(path).catch(ifMissing)))).filter((path) => path !== undefined);
