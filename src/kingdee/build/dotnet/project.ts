import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import ignore from "ignore";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import { createPropertyExpander, resolveMsbuildPath } from "../../sdk/msbuild.ts";
import { isNetworkPath } from "../../sdk/portable-path.ts";
import { readElements, type XmlElement } from "../../sdk/xml.ts";

/** What kcode reads of a C# project file and of the files of its own that it imports. Conditions are not weighed. */
export interface CsProject {
  path: string;
  /** Such a project compiles every source below it; an old one lists each. */
  sdkStyle: boolean;
  toolsVersion: string | undefined;
  assembly: string;
  elements: XmlElement[];
  /** Those of the files that it may import, where only MSBuild can work out the path. */
  possibleElements: XmlElement[];
  expand(text: string): string;
  /** The absolute paths or patterns in one attribute of the items of a kind. */
  listItems(kind: string, attribute?: string): string[];
}

export interface Checkout {
  dir: string;
  /** Relative to `dir`. */
  files: string[];
  solution?: string;
  env?: NodeJS.ProcessEnv;
}

/** A NuGet package's own files are not read. */
const IN_PACKAGE = /(?:^|[\\/])packages[\\/]/i;
/** Properties that name a file for MSBuild's own targets to import. */
const IMPORT_HOOK = /^(?:Custom)?(?:Before|After)(?:Microsoft|Directory)\w+$|^DirectoryBuild\w+Path$/i;

export async function readProject(path: string, { dir, files, solution, env = {} }: Checkout): Promise<CsProject> {
  const elements: XmlElement[] = [];
  const possibleElements: XmlElement[] = [];
  const seen = new Map([elements, possibleElements].map((list) => [list, new Set<string>()]));
  const known = { ...env, MSBuildProjectName: getProjectName(path), SolutionDir: getSolutionDir(dir, solution) };

  async function load(file: string, into: XmlElement[]) {
    const reachable = isAbsolute(file) && (isInside(dir, file) || !isNetworkPath(file));
    if (seen.get(into)?.has(file) || !reachable || !existsSync(file)) return;
    seen.get(into)?.add(file);
    const own = await readOwnElements(file);
    for (const element of own) into.push(element);
    const expand = createPropertyExpander(path, elements, known);
    for (const { name, attributes, text } of own) {
      const spelt = expand(name === "Import" ? (attributes.Project ?? "") : IMPORT_HOOK.test(name) ? text : "");
      for (const part of spelt.split(";").filter((part) => part.trim())) {
        const exact = resolveMsbuildPath(file, part);
        if (IN_PACKAGE.test(toProjectPath(dir, exact))) continue;
        if (/\$\(|[*?]/.test(part))
          for (const other of namedIn(part, files)) await load(join(dir, other), possibleElements);
        else await load(exact, into);
      }
    }
  }

  const implied = ["props", "targets"].flatMap((kind) => nearestAbove(path, `Directory.Build.${kind}`));
  for (const file of [path, `${path}.user`, ...implied]) await load(file, elements);
  const expand = createPropertyExpander(path, elements, known);
  const assembly = expand("$(AssemblyName)");
  return {
    path,
    sdkStyle: elements.some(({ name, attributes }) => name === "Sdk" || attributes.Sdk),
    toolsVersion: elements[0]?.attributes.ToolsVersion,
    assembly: assembly.includes("$(") ? getProjectName(path) : assembly,
    elements,
    possibleElements,
    expand,
    listItems: (kind, attribute = "Include") =>
      elements
        .filter(({ name, parent }) => name === kind && parent?.name === "ItemGroup")
        .flatMap(({ attributes }) => expand(attributes[attribute] ?? "").split(";"))
        .filter((spelt) => spelt.trim())
        .map((spelt) => resolveMsbuildPath(path, spelt)),
  };
}

export const getProjectName = (path: string) => basename(path, extname(path));

export const getSolutionDir = (dir: string, solution?: string) => join(solution ? dirname(solution) : dir, "/");

/** This one property means another folder in each file, so it is filled in as the file is read. */
async function readOwnElements(file: string): Promise<XmlElement[]> {
  const here = (text: string) => text.replace(/\$\(MSBuildThisFileDirectory\)/gi, () => `${dirname(file)}/`);
  const elements = await readElements(file);
  for (const element of elements) {
    element.text = here(element.text);
    for (const [name, value] of Object.entries(element.attributes)) element.attributes[name] = here(value);
  }
  return elements;
}

/** The files with a name that an import mentions, as in `$(Root)\*.targets` or `GetPathOfFileAbove('a.props')`. */
function namedIn(spelt: string, files: string[]): string[] {
  const words = spelt.replace(/\$\([\w.-]+\)/g, "*").split(/[\\/'"`(),]/);
  const names = ignore().add(words.map((word) => word.trim()).filter((word) => /\.\w+$/.test(word)));
  return files.filter(
    (file) =>
      /(?:\.(?:targets|props|xml)|proj)$/i.test(file) && !IN_PACKAGE.test(file) && names.ignores(basename(file)),
  );
}

function nearestAbove(path: string, name: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  return existsSync(join(folder, name)) ? [join(folder, name)] : nearestAbove(folder, name);
}
