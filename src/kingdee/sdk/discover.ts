import { isAbsolute } from "node:path";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "./declaration.ts";
import { findLibraries, type SdkFile, type UnreadablePath } from "./files.ts";
import { ANY_DEPTH, listCandidateLocations, listConfiguredLocations, type SdkLocation } from "./locations.ts";
import { m } from "./messages.ts";
import { isNetworkPath, resolvePortablePath } from "./portable-path.ts";

export interface SdkSource extends SdkLocation {
  files: SdkFile[];
}

export interface Discovery {
  sources: SdkSource[];
  /** Where it was looked for in vain. */
  tried: SdkLocation[];
  problems: UnreadablePath[];
}

/** Finds the SDK's files by their names, and opens none of them. `path` replaces the search. */
export async function discoverSdk(
  project: Project,
  language: SdkLanguage,
  { path, signal }: { path?: string; signal: AbortSignal },
): Promise<Discovery> {
  const discovery: Discovery = { sources: [], tried: [], problems: [] };

  function look(place: SdkLocation): boolean {
    // Merely asking Windows about a share hands the user's credentials to its server.
    if (!place.trusted && isNetworkPath(place.path) && !isInside(project.dir, place.path)) {
      discovery.problems.push({ path: place.displayPath ?? place.path, message: m.networkPath(place.origin) });
      return false;
    }
    if (!isAbsolute(place.path)) return false;
    const { files, problems } = findLibraries(place.path, language, place.depth);
    discovery.problems.push(...problems);
    if (files.length) discovery.sources.push({ ...place, files });
    return files.length > 0;
  }

  function take(choice: SdkLocation[]): boolean {
    const empty = choice.filter((place) => !look(place));
    discovery.tried.push(...empty);
    return empty.length < choice.length;
  }

  if (path) {
    take([{ path: resolvePortablePath(project.dir, path), origin: "path", depth: ANY_DEPTH, trusted: true }]);
    return discovery;
  }
  const { choices, extras, problems } = await listCandidateLocations(project, language, signal);
  discovery.problems.push(...problems);
  [listConfiguredLocations(project), ...choices].some(take);
  extras.forEach(look);
  return discovery;
}
