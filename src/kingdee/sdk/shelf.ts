import { readFileSync, statSync } from "node:fs";
import type { DeclarationReader, SdkLanguage } from "./declaration.ts";
import { explainReadError, MAX_LIBRARY_BYTES, type UnreadablePath } from "./files.ts";
import type { LocatedDeclaration } from "./inherit.ts";
import { m } from "./messages.ts";

/** Reads the wanted types out of a jar or an assembly. Damage gives none, and adds to the problems. */
export type ReadTypes = (path: string, wanted: (id: string) => boolean) => LocatedDeclaration[];

const FILES_KEPT = 8;

/** A type's ancestors tend to share a few files, so the last ones stay in memory. */
export async function openShelf(language: SdkLanguage, problems: UnreadablePath[]): Promise<ReadTypes> {
  const open =
    language === "java"
      ? (await import("./java/library.ts")).javaLibrary
      : (await import("./dotnet/library.ts")).dotnetLibrary;
  const kept = new Map<string, DeclarationReader>();

  function libraryAt(path: string): DeclarationReader {
    let library = kept.get(path);
    if (!library) {
      if (statSync(path).size > MAX_LIBRARY_BYTES) throw new RangeError("the file is too large");
      library = open(readFileSync(path));
    }
    kept.delete(path);
    kept.set(path, library);
    for (const oldest of [...kept.keys()].slice(0, -FILES_KEPT)) kept.delete(oldest);
    return library;
  }

  return (path, wanted) => {
    try {
      return libraryAt(path)(wanted).map((declaration) => ({ ...declaration, source: path }));
    } catch (error) {
      const isNew = problems.every((problem) => problem.path !== path);
      if (isNew) problems.push({ path, message: m.unreadable(path, explainReadError(error)) });
      return [];
    }
  };
}
