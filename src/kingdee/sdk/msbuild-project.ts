import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import ignore from "ignore";
import { isInside, toProjectPath } from "../../core/paths.ts";
import { createPropertyExpander, resolveMsbuildPath } from "./msbuild.ts";
import { isNetworkPath } from "./portable-path.ts";
import { readElements, type XmlElement } from "./xml.ts";

/** What kcode reads of a C# project file and the files that it imports. MSBuild's conditions are not evaluated. */
export interface CsProject {
  path: string;
  /** An SDK-style project compiles every source below it, while an older one lists each. */
  sdkStyle: boolean;
  toolsVersion: string | undefined;
  assembly: string;
  elements: XmlElement[];
  /** The elements of files that it may import, where only MSBuild can work out the import's path. */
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
/** A wildcard, or a property that kcode could not fill in. */
const UNCERTAIN_PATH = /\$\(|[*?]/;
const IMPORTABLE_FILE = /(?:\.(?:targets|props|xml)|proj)$/i;

/** Whether a file exists. A network share outside the project is not asked, as that would send it the user's login. */
export function isReachableFile(path: string, dir: string): boolean {
  const isAllowed = isInside(dir, path) || !isNetworkPath(path);
  return isAbsolute(path) && isAllowed && existsSync(path);
}

export async function readProject(path: string, { dir, files, solution, env = {} }: Checkout): Promise<CsProject> {
  const certain = { elements: [] as XmlElement[], loaded: new Set<string>() };
  const possible = { elements: [] as XmlElement[], loaded: new Set<string>() };
  const { elements } = certain;
  const known = { ...env, MSBuildProjectName: getProjectName(path), SolutionDir: getSolutionDir(dir, solution) };

  async function load(file: string, into: typeof certain) {
    if (into.loaded.has(file) || !isReachableFile(file, dir)) return;
    into.loaded.add(file);

    const ownElements = await readOwnElements(file);
    for (const element of ownElements) into.elements.push(element);

    const expand = createPropertyExpander(path, elements, known);
    for (const written of ownElements.flatMap((element) => splitList(expand(readImport(element))))) {
      const exact = resolveMsbuildPath(file, written);
      if (IN_PACKAGE.test(toProjectPath(dir, exact))) continue;

      if (UNCERTAIN_PATH.test(written)) {
        for (const other of findPossibleImports(written, files)) await load(join(dir, other), possible);
      } else {
        await load(exact, into);
      }
    }
  }

  // The files are read in MSBuild's order, since a property's last value wins.
  for (const file of findNearestAbove(path, "Directory.Build.props")) await load(file, certain);
  const rootIndex = elements.length;
  for (const file of [path, `${path}.user`, ...findNearestAbove(path, "Directory.Build.targets")]) {
    await load(file, certain);
  }

  const expand = createPropertyExpander(path, elements, known);
  const assembly = expand("$(AssemblyName)");
  return {
    path,
    sdkStyle: elements.some(({ name, attributes }) => name === "Sdk" || attributes.Sdk),
    toolsVersion: elements[rootIndex]?.attributes.ToolsVersion,
    assembly: assembly.includes("$(") ? getProjectName(path) : assembly,
    elements,
    possibleElements: possible.elements,
    expand,
    listItems: (kind, attribute = "Include") =>
      elements
        .filter(({ name, parent }) => name === kind && parent?.name === "ItemGroup")
        .flatMap(({ attributes }) => splitList(expand(attributes[attribute] ?? "")))
        .map((written) => resolveMsbuildPath(path, written)),
  };
}

export const getProjectName = (path: string) => basename(path, extname(path));

export const getSolutionDir = (dir: string, solution?: string) => join(solution ? dirname(solution) : dir, "/");

const splitList = (text: string) => text.split(";").filter((part) => part.trim());

/** The path or paths that an element imports, as written. Most elements import nothing. */
function readImport({ name, attributes, text }: XmlElement): string {
  if (name === "Import") return attributes.Project ?? "";
  return IMPORT_HOOK.test(name) ? text : "";
}

/** `$(MSBuildThisFileDirectory)` means another folder in each file, so it is filled in as the file is read. */
async function readOwnElements(file: string): Promise<XmlElement[]> {
  const fillFolder = (text: string) => text.replace(/\$\(MSBuildThisFileDirectory\)/gi, () => `${dirname(file)}/`);

  const elements = await readElements(file);
  for (const element of elements) {
    element.text = fillFolder(element.text);
    for (const [name, value] of Object.entries(element.attributes)) element.attributes[name] = fillFolder(value);
  }
  return elements;
}

/** The files with a name that an import mentions, as in `$(Root)\*.targets` or `GetPathOfFileAbove('a.props')`. */
function findPossibleImports(written: string, files: string[]): string[] {
  const words = written.replace(/\$\([\w.-]+\)/g, "*").split(/[\\/'"`(),]/);
  const fileNames = words.map((word) => word.trim()).filter((word) => /\.\w+$/.test(word));
  const patterns = ignore().add(fileNames);
  return listImportableFiles(files).filter((file) => patterns.ignores(basename(file)));
}

/** Nearly every project has such an import, so the checkout's files are gone through only once for all of them. */
const importableByListing = new WeakMap<string[], string[]>();

function listImportableFiles(files: string[]): string[] {
  const importable =
    importableByListing.get(files) ?? files.filter((file) => IMPORTABLE_FILE.test(file) && !IN_PACKAGE.test(file));
  importableByListing.set(files, importable);
  return importable;
}

function findNearestAbove(path: string, name: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  return existsSync(join(folder, name)) ? [join(folder, name)] : findNearestAbove(folder, name);
}
