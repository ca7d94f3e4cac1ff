import { dirname, sep } from "node:path";
import { resolvePortablePath } from "./portable-path.ts";
import type { XmlElement } from "./xml.ts";

const MAX_VALUE_LENGTH = 4096;

/** Fills in `$(Name)` as MSBuild would, without weighing conditions. An unknown property stays as it is written. */
export function createPropertyExpander(path: string, elements: XmlElement[], env: NodeJS.ProcessEnv = {}) {
  const folder = dirname(path);
  const known = {
    ...env,
    MSBuildProjectDirectory: folder,
    MSBuildThisFileDirectory: folder + sep,
    ProjectDir: folder + sep,
  };
  const values = new Map(Object.entries(known).map(([name, value]) => [name.toLowerCase(), value]));
  const expand = (text: string) =>
    text
      .trim()
      .replace(/\$\(((?:[\w.-]|\(x86\))+)\)/g, (whole, name: string) => values.get(name.toLowerCase()) ?? whole);
  for (const { name, text, parent, attributes } of elements) {
    const isDefault = attributes.Condition !== undefined && values.has(name.toLowerCase());
    if (parent?.name !== "PropertyGroup" || isDefault || text.length > MAX_VALUE_LENGTH) continue;
    values.set(name.toLowerCase(), expand(text).slice(0, MAX_VALUE_LENGTH));
  }
  return expand;
}

/** Resolves a path as a Windows project file spells it: backslashes, and `%28` for `(`. */
export function resolveMsbuildPath(projectFile: string, spelt: string): string {
  const path = spelt.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return resolvePortablePath(dirname(projectFile), path);
}
