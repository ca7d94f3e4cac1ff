// The way into the SDK for the rest of kcode. Import this file lazily, and close the SDK after use.
import type { Project } from "../../core/project.ts";
import { openCatalog } from "./catalog.ts";
import type { SdkLanguage } from "./declaration.ts";
import { type Discovery, discoverSdk, type SdkSource } from "./discover.ts";
import type { ProgressContext } from "./files.ts";
import type { SdkMember, SdkType } from "./inherit.ts";
import { openLibraryReader } from "./library-reader.ts";
import { m } from "./messages.ts";
import { discoverDeclarations } from "./script/discover.ts";
import { openStoredReader } from "./script/stored-reader.ts";
import { Sdk } from "./sdk.ts";

export type { Sdk, SdkLanguage, SdkMember, SdkType };

/** `sdk` is undefined where none was found. */
type OpenedSdk = { sdk: Sdk | undefined } & Pick<Discovery, "tried" | "problems">;
type OpenOptions = ProgressContext & { path?: string };

/** Finds the project's SDK and brings its index up to date. Cosmic without jars falls back on KingScript's declarations. */
export async function openSdk(project: Project, language: SdkLanguage, options: OpenOptions): Promise<OpenedSdk> {
  const discovery = await discoverSdk(project, language, options);
  const libraries = await openDiscovered(project, discovery, language, options);
  if (libraries.sdk || language !== "java") return libraries;

  const { sdk, problems } = await openDeclarations(project, options);
  // This must stay the same array, since the SDK adds to it what it later fails to read.
  problems.push(...libraries.problems);
  return { sdk, tried: libraries.tried, problems };
}

/** Opens the declarations alone. They are what a script can use, whatever the jars hold. */
export const openDeclarations = (project: Project, options: OpenOptions): Promise<OpenedSdk> =>
  openDiscovered(project, discoverDeclarations(project, options.path), "declarations", options);

async function openDiscovered(
  project: Project,
  { sources, tried, problems }: Discovery,
  format: SdkLanguage | "declarations",
  call: ProgressContext,
): Promise<OpenedSdk> {
  if (sources.length === 0) return { sdk: undefined, tried, problems };

  const foundByPath = new Map(sources.flatMap(({ files }) => files).map((file) => [file.path, file]));
  const { database, files } = await openCatalog(project.home, [...foundByPath.values()], call);
  for (const { path, problem } of files) {
    if (problem) problems.push({ path, message: m.unreadable(path, problem) });
  }

  const indexedByPath = new Map(files.map((file) => [file.path, file]));
  const listIndexed = (source: SdkSource) => source.files.flatMap(({ path }) => indexedByPath.get(path) ?? []);

  // A project's own files may name any folder, so what they name counts only with the platform's types in it.
  const isSdk = (source: SdkSource) =>
    listIndexed(source).some(({ types, platform }) => (source.trusted ? types > 0 : platform > 0));
  if (!sources.some(isSdk)) {
    database.close();
    return { sdk: undefined, tried: [...tried, ...sources], problems };
  }

  const locations = sources.filter((source) => source.belongsToProject || isSdk(source));
  const isPartial = format === "declarations";
  const readTypes = isPartial ? openStoredReader(database) : await openLibraryReader(format, problems);
  const catalog = { database, files: [...new Set(locations.flatMap(listIndexed))], readTypes };
  return { sdk: new Sdk(catalog, { locations, problems, isPartial }), tried, problems };
}
