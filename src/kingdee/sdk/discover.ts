import { isAbsolute } from "node:path";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "./declaration.ts";
import { findLibraries, type SdkFile, type UnreadablePath } from "./files.ts";
import { ANY_DEPTH, listCandidateLocations, listConfiguredLocations, type SdkLocation } from "./locations.ts";
import { m } from "./messages.ts";
import { isNetworkPath, resolvePortablePath } from "./portable-path.ts";

/** A location that holds jars or DLLs. */
export interface SdkSource extends SdkLocation {
  files: SdkFile[];
}

export interface Discovery {
  sources: SdkSource[];
  /** The locations that held nothing. */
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

  /** Adds a location's libraries to the discovery, and says whether it had any. */
  function addLibraries(location: SdkLocation): boolean {
    // Merely asking Windows about a share hands the user's credentials to its server.
    const isUntrustedShare = !location.trusted && isNetworkPath(location.path) && !isInside(project.dir, location.path);
    if (isUntrustedShare) {
      discovery.problems.push({ path: location.displayPath ?? location.path, message: m.networkPath(location.origin) });
      return false;
    }
    // A path with a Windows drive is not absolute on other systems, and cannot exist there.
    if (!isAbsolute(location.path)) return false;

    const { files, problems } = findLibraries(location.path, language, location.depth);
    discovery.problems.push(...problems);
    if (files.length > 0) discovery.sources.push({ ...location, files });
    return files.length > 0;
  }

  function tryChoice(choice: SdkLocation[]) {
    for (const location of choice) {
      if (!addLibraries(location)) discovery.tried.push(location);
    }
  }

  if (path) {
    tryChoice([{ path: resolvePortablePath(project.dir, path), origin: "path", depth: ANY_DEPTH, trusted: true }]);
    return discovery;
  }

  const { choices, extras, problems } = await listCandidateLocations(project, language, signal);
  discovery.problems.push(...problems);
  for (const choice of [listConfiguredLocations(project), ...choices]) {
    tryChoice(choice);
    if (discovery.sources.length > 0) break;
  }
  for (const location of extras) addLibraries(location);
  return discovery;
}
