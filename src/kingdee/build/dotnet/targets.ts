// Finds the MSBuild targets that could deploy, and writes the wrapper project that leaves them out.
import { basename } from "node:path";
import { resolvePackageFile } from "../../../core/package.ts";
import { type CsProject, getProjectName } from "../../sdk/msbuild-project.ts";
import type { XmlElement } from "../../sdk/xml.ts";

/** What a target may hold without writing anything. */
const HARMLESS_TASK =
  /^(?:PropertyGroup|ItemGroup|OnError|Message|Warning|Error|CallTarget|CreateItem|CreateProperty|ReadLinesFromFile|GetAssemblyIdentity|FindUnderPath|FindInList|RemoveDuplicates|ConvertToAbsolutePath)$/;

/** Tasks that write, and the attributes that say where. */
const WRITING_TASKS = new Map([
  ["Copy", ["DestinationFolder", "DestinationFiles"]],
  ["Delete", ["Files"]],
  ["MakeDir", ["Directories"]],
  ["Touch", ["Files"]],
  ["WriteLinesToFile", ["File"]],
  ["WriteCodeFragment", ["OutputDirectory", "OutputFile"]],
]);

/** The properties that kcode sets on the command line, so that nothing is deployed. */
const OVERRIDDEN_PROPERTY =
  /^(?:OutDir|\w*OutputPath|TargetDir|Publish(?:Dir|Url)|DocumentationFile|(?:Pre|Post)BuildEvent)$/i;

/** A path that stays in the redirected output: `$(OutDir)a.txt` or `@(Files -> '$(OutDir)…')`, but not `$(OutDir)..\a`. */
const INSIDE_OUTPUT = /^(?:@\(\w+ *-> *')?\$\((?:OutDir|OutputPath|TargetDir|IntermediateOutputPath)\)(?!.*\.\.)/i;
/** The targets that MSBuild asks of a referenced project, even where it does not build it. */
const ASKED_OF_A_REFERENCE =
  /^(?:GetTarget(?:Path|Frameworks)\w*|GetNativeManifest|_?GetCopyToOutputDirectoryItems\w*|AssignTargetPaths|CollectPackageReferences|_GenerateRestore\w+)$/i;

/** The names of the targets that could write outside the redirected output, or start a program. */
export const listUnsafeTargets = (project: CsProject): string[] => [
  ...new Set(findUnsafeElements(project).flatMap(({ attributes }) => attributes.Name ?? [])),
];

/** An unsafe target that would run when another project refers to this one, which opens it without its wrapper. */
export function findUnguardedTarget(project: CsProject): string | undefined {
  const initial = splitAttributes(listAllElements(project), "InitialTargets").map((name) => name.toLowerCase());
  return findUnsafeElements(project).find(
    (target) =>
      initial.includes(target.attributes.Name?.toLowerCase() ?? "") ||
      splitAttributes([target], "Name", "BeforeTargets", "AfterTargets").some((name) =>
        ASKED_OF_A_REFERENCE.test(name),
      ),
  )?.attributes.Name;
}

/** A property that kcode sets but `TreatAsLocalProperty` lets the project set again. No wrapper can prevent that. */
export const findReclaimedProperty = (project: CsProject): string | undefined =>
  splitAttributes(listAllElements(project), "TreatAsLocalProperty").find((name) => OVERRIDDEN_PROPERTY.test(name));

const listAllElements = (project: CsProject) => [...project.elements, ...project.possibleElements];

/** The items in attributes that hold lists: `AfterTargets="Build; Pack"` gives "Build" and "Pack". */
const splitAttributes = (elements: XmlElement[], ...keys: string[]) =>
  elements
    .flatMap(({ attributes }) => keys.flatMap((key) => attributes[key]?.split(";") ?? []))
    .map((part) => part.trim());

const findUnsafeElements = (project: CsProject) =>
  listAllElements(project).filter(({ name, children }) => name === "Target" && !children.every(isSafe));

function isSafe(task: XmlElement): boolean {
  // Within a target, a property wins over the command line.
  if (task.children.some(({ name, attributes }) => OVERRIDDEN_PROPERTY.test(attributes.PropertyName ?? name)))
    return false;
  if (HARMLESS_TASK.test(task.name)) return true;

  const destinations = splitAttributes([task], ...(WRITING_TASKS.get(task.name) ?? []));
  return destinations.length > 0 && destinations.every((path) => INSIDE_OUTPUT.test(path));
}

/**
 * A project that imports the real one and empties those targets, since the last definition of a target wins.
 * It must lie beside the real one, whose relative paths start from there.
 */
export function writeWrapperProject({ path, toolsVersion }: CsProject, targets: string[]): string {
  const version = toolsVersion ? ` ToolsVersion="${escapeXmlAttribute(toolsVersion)}"` : "";
  const escapeValue = (text: string) => escapeXmlAttribute(escapeForMsbuild(text));

  // The assembly's name and its namespace default to the name of the file that is built, or may be made from it.
  const name = escapeValue(getProjectName(path));
  const restoreNames = escapeValue(resolvePackageFile("assets/build/restore-names.targets"));
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    "<!-- kd_build writes this for one build, to leave out the targets that could deploy. It is safe to delete. -->",
    `<Project${version} xmlns="http://schemas.microsoft.com/developer/msbuild/2003">`,
    "  <PropertyGroup>",
    `    <AssemblyName>${name}</AssemblyName>`,
    `    <RootNamespace>${name.replaceAll(" ", "_")}</RootNamespace>`,
    `    <CustomBeforeMicrosoftCommonTargets>${restoreNames}</CustomBeforeMicrosoftCommonTargets>`,
    "  </PropertyGroup>",
    `  <Import Project="${escapeValue(basename(path))}" />`,
    ...targets.map((target) => `  <Target Name="${escapeXmlAttribute(target)}" />`),
    "</Project>",
  ].join("\n");
}

/** Text that MSBuild takes literally, on its command line or in a project. */
export const escapeForMsbuild = (text: string) =>
  text.replace(/[%$@;,*?'"]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);

const escapeXmlAttribute = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
