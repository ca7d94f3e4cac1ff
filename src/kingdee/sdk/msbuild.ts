import { dirname, sep } from "node:path";
import { resolvePortablePath } from "./portable-path.ts";
import type { XmlElement } from "./xml.ts";

const MAX_VALUE_LENGTH = 4096;

/** `$(Name)`. The one name with brackets in it is `$(ProgramFiles(x86))`. */
const PROPERTY_REFERENCE = /\$\(((?:[\w.-]|\(x86\))+)\)/g;

/** Fills in `$(Name)` as MSBuild would, but evaluates no conditions. An unknown property stays as it is written. */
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
    text.trim().replace(PROPERTY_REFERENCE, (whole, name: string) => values.get(name.toLowerCase()) ?? whole);

  for (const { name, text, parent, attributes } of elements) {
    if (parent?.name !== "PropertyGroup" || text.length > MAX_VALUE_LENGTH) continue;

    // A condition on a property nearly always means "unless it is already set".
    const isUnusedDefault = attributes.Condition !== undefined && values.has(name.toLowerCase());
    if (!isUnusedDefault) values.set(name.toLowerCase(), expand(text).slice(0, MAX_VALUE_LENGTH));
  }
  return expand;
}

/** Resolves a path as a Windows project file writes it, with backslashes and with escapes such as `%28` for `(`. */
export function resolveMsbuildPath(projectFile: string, written: string): string {
  const path = written.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return resolvePortablePath(dirname(projectFile), path);
}
