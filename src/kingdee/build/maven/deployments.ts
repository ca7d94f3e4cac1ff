// With no sandbox, kcode reads the poms to find the steps that could deploy, so that the build can stop before them.
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import { isInside } from "../../../core/paths.ts";
import type { Project } from "../../../core/project.ts";
import { readText } from "../../../core/text.ts";
import { resolvePortablePath } from "../../sdk/portable-path.ts";
import { readElements, type XmlElement } from "../../sdk/xml.ts";
import type { BuildRequest } from "../plan.ts";
import { findStage } from "./lifecycle.ts";

const DESTINATIONS =
  /^(?:outputDirectory|testOutputDirectory|webappDirectory|outputFile|destinationFile|destinationFolder|targetPath)$/;
const SHIPPING_PLUGIN = /wagon|cargo|tomcat|deploy|install/;
/** Their goals run in no phase of the build unless the pom names one. */
const UNBOUND_PLUGIN = new RegExp(`${SHIPPING_PLUGIN.source}|antrun|exec-|groovy|gmaven`);
/** A plugin and a goal that run a program or a script, whose effects no pom shows. */
const PROGRAM_GOAL = /^(?:exec-maven|groovy-maven|gmaven(?:plus)?)-plugin (?:exec|java|execute)$/;
const ANT_PROGRAM = /^(?:exec|apply|java|ant|subant|script|groovy|scp|ftp|sshexec)$/;
const ANT_DESTINATIONS = ["todir", "tofile", "dest", "destdir", "destfile", "jarfile", "zipfile"];
const PACKAGING_PLUGIN = /maven-(?:jar|war|shade|assembly|source)-plugin/;
/** Maven's own properties that stay inside the project, such as `${project.build.directory}`. */
const PROJECT_PROPERTY = /\$\{(?:project\.|pom\.)?(?:basedir|build\.\w+|artifactId|version)\}/g;

const MAX_PROPERTY_DEPTH = 5;
const MAX_VALUE_LENGTH = 4096;
const NEVER_RUNS = -1;

/** The steps in the poms that would write outside the project, each as `path:line` with the stage in which it runs. */
export async function findDeployingSteps(request: BuildRequest, root: string, cleans: boolean) {
  const { project, files } = request;
  const chosenProfiles = await listChosenProfiles(project, root);
  const properties = new Map<string, string>();
  const steps: { position: string; stage: number }[] = [];

  // A parent's path is shorter than its modules', so its properties are known before theirs are read.
  const poms = files.filter((path) => path.startsWith(root) && `/${path}`.endsWith("/pom.xml"));
  for (const path of poms.sort((a, b) => a.length - b.length)) {
    const elements = await readElements(join(project.dir, path));
    for (const { name, text, parent } of elements) {
      if (parent?.name === "properties") properties.set(name, text.trim());
    }

    const folder = dirname(join(project.dir, path));
    const isOutside = (written: string) => mayLeaveProject(expandProperties(written, properties), folder, request);

    for (const element of elements) {
      const plugin = readChildText(findAncestor(element, "plugin"), "artifactId");
      if (!mayDeploy(element, plugin, cleans, isOutside) || !isActive(element, chosenProfiles)) continue;

      const stage = findStepStage(element, plugin);
      if (stage !== NEVER_RUNS) steps.push({ position: `${path}:${element.line}`, stage });
    }
  }
  return steps;
}

function mayDeploy(
  element: XmlElement,
  plugin: string,
  cleans: boolean,
  isOutside: (path: string) => boolean,
): boolean {
  const { name, text, parent } = element;

  const isCleanedFolder = name === "directory" && cleans && plugin === "maven-clean-plugin";
  const isBuildFolder = name === "directory" && parent?.name === "build";
  const isDestination = DESTINATIONS.test(name) || isBuildFolder || isCleanedFolder;
  if (isDestination && isOutside(text)) return true;

  if (plugin === "maven-antrun-plugin") return ANT_PROGRAM.test(name) || listAntDestinations(element).some(isOutside);
  if (name === "goal") return PROGRAM_GOAL.test(`${plugin} ${text.trim()}`);
  if (name === "execution") return SHIPPING_PLUGIN.test(plugin) || plugin === "exec-maven-plugin";
  return false;
}

/** A path with a property that is not known could be anywhere. */
function mayLeaveProject(written: string, folder: string, { project, serverFolders }: BuildRequest): boolean {
  const text = written.replace(PROJECT_PROPERTY, ".");
  if (text.includes("${")) return true;

  const path = resolvePortablePath(folder, text);
  const isInProject = isAbsolute(path) && isInside(project.dir, path);
  return !isInProject || serverFolders.some((serverFolder) => isInside(serverFolder, path));
}

/** The earliest stage in which a step runs. An element outside any `<execution>` applies to all of its plugin's. */
function findStepStage(element: XmlElement, plugin: string): number {
  const ownExecution = findAncestor(element, "execution");
  const allExecutions = findChild(findAncestor(element, "plugin"), "executions")?.children ?? [];
  const executions = ownExecution ? [ownExecution] : allExecutions;
  const phases = executions.map((execution) => readChildText(execution, "phase")).filter(Boolean);

  if (phases.length > 0) {
    const stages = phases.map(findStage).filter((stage) => stage >= 0);
    return stages.length > 0 ? Math.min(...stages) : NEVER_RUNS;
  }
  if (PACKAGING_PLUGIN.test(plugin)) return findStage("package");

  // Any other plugin may have a default phase, so the first stage is assumed.
  return UNBOUND_PLUGIN.test(plugin) ? NEVER_RUNS : 0;
}

function listAntDestinations({ name, attributes }: XmlElement): string[] {
  const keys = name === "delete" ? [...ANT_DESTINATIONS, "file", "dir"] : ANT_DESTINATIONS;
  // Ant reads attribute names in any case.
  return Object.entries(attributes)
    .filter(([key]) => keys.includes(key.toLowerCase()))
    .map(([, value]) => value);
}

/** Every word in the places that can turn a profile on from outside the pom. A word too many does no harm. */
async function listChosenProfiles({ dir, env }: Project, root: string): Promise<string[]> {
  const read = async (path: string) => (await readText(path).catch(ifMissing))?.text ?? "";

  const settings = await read(join(env.USERPROFILE || env.HOME || homedir(), ".m2/settings.xml"));
  const inSettings = settings.match(/(?<=<activeProfile>)[^<]*/g) ?? [];

  const options = `${await read(join(dir, root, ".mvn/maven.config"))} ${env.MAVEN_ARGS ?? ""}`;
  const inOptions = options.replace(/(?:^|\s)-P/g, " ");

  return [...inSettings, inOptions].flatMap((text) => text.split(/[\s,=+?]+/)).filter(Boolean);
}

/** A profile with an `<activation>` of its own is taken to be on. */
function isActive(element: XmlElement, chosenProfiles: string[]): boolean {
  const profile = findAncestor(element, "profile");
  if (!profile || findChild(profile, "activation")) return true;
  return chosenProfiles.includes(readChildText(profile, "id"));
}

/** The element itself counts as its own ancestor. */
const findAncestor = (element: XmlElement | undefined, name: string): XmlElement | undefined =>
  !element || element.name === name ? element : findAncestor(element.parent, name);

const findChild = (element: XmlElement | undefined, name: string) =>
  element?.children.find((child) => child.name === name);

const readChildText = (element: XmlElement | undefined, name: string) => findChild(element, name)?.text.trim() ?? "";

/** Properties may name other properties. The limits stop those that name themselves. */
function expandProperties(written: string, properties: Map<string, string>): string {
  let text = written;
  for (let depth = 0; depth < MAX_PROPERTY_DEPTH; depth++) {
    text = text.replace(/\$\{([^{}]+)\}/g, (whole, name) => properties.get(name) ?? whole).slice(0, MAX_VALUE_LENGTH);
  }
  return text;
}
