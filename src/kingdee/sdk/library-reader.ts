import { readFileSync, statSync } from "node:fs";
import type { DeclarationReader, LocatedDeclaration, SdkLanguage } from "./declaration.ts";
import { explainReadError, MAX_LIBRARY_BYTES, type UnreadablePath } from "./files.ts";
import { m } from "./messages.ts";

/** Reads the wanted types out of a jar or an assembly. A damaged file gives no types, and adds a problem. */
export type TypeReader = (path: string, wanted: (id: string) => boolean) => LocatedDeclaration[];

const MAX_CACHED_FILES = 8;

/** A type's ancestors tend to share a few files, so the last ones stay in memory. */
export async function openLibraryReader(language: SdkLanguage, problems: UnreadablePath[]): Promise<TypeReader> {
  const open =
    language === "java"
      ? (await import("./java/library.ts")).openJar
      : (await import("./dotnet/library.ts")).openAssembly;
  const cache = new Map<string, DeclarationReader>();

  function openCached(path: string): DeclarationReader {
    let library = cache.get(path);
    if (!library) {
      if (statSync(path).size > MAX_LIBRARY_BYTES) throw new RangeError("the file is too large");
      library = open(readFileSync(path));
    }

    // A Map keeps the order of insertion, so this makes the file the most recently used.
    cache.delete(path);
    cache.set(path, library);
    for (const oldest of [...cache.keys()].slice(0, -MAX_CACHED_FILES)) cache.delete(oldest);
    return library;
  }

  return (path, wanted) => {
    try {
      return openCached(path)(wanted).map((declaration) => ({ ...declaration, source: path }));
    } catch (error) {
      const isNew = problems.every((problem) => problem.path !== path);
      if (isNew) problems.push({ path, message: m.unreadable(path, explainReadError(error)) });
      return [];
    }
  };
}
