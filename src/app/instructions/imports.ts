// A file that an instruction file imports instructs the model too, so the guards and the sandbox must know of it.

import { extname } from "node:path";
import pLimit from "p-limit";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import { InstructionReader } from "./reader.ts";

/** Reads instructions with a reader of its own, so that the model is told of none and no problem is reported twice. */
export function createImportFinder(project: Project) {
  const reader = new InstructionReader(project, () => {});
  const enqueue = pLimit(1);
  let hasStarted = false;

  return (paths: readonly string[], knownImports: Iterable<string>) =>
    enqueue(async () => {
      if (!hasStarted) await reader.readAtStart();
      hasStarted = true;
      for (const path of paths) await reader.readFor(path);

      const imports = new Set([...reader.imports, ...knownImports]);
      return [...imports].filter((path) => isInside(project.dir, path) && namesFile(path));
    });
}

/** `@src` and `@Override` are mere words. `@docs/local.md` names a file even while there is none. */
function namesFile(path: string): boolean {
  const info = tryStat(path);
  return info ? !info.isDirectory() : extname(path) !== "";
}
