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
/** Nothing shows what these do. */
const PROGRAM_GOAL = /^(?:exec-maven|groovy-maven|gmaven(?:plus)?)-plugin (?:exec|java|execute)$/;
const ANT_PROGRAM = /^(?:exec|apply|java|ant|subant|script|groovy|scp|ftp|sshexec)$/;
const ANT_DESTINATIONS = ["todir", "tofile", "dest", "destdir", "destfile", "jarfile", "zipfile"];
const PACKAGING_PLUGIN = /maven-(?:jar|war|shade|assembly|source)-plugin/;

/** The steps in the poms that would write outside the project, and how early each one runs. */
export async function findDeployingSteps(
  { project, files, serverFolders: server }: BuildRequest,
  root: string,
  cleans: boolean,
) {
  const properties = new Map<string, string>();
  const chosen = await chosenProfiles(project, root);
  const found: { place: string; stage: number }[] = [];
  const poms = files.filter((path) => path.startsWith(root) && `/${path}`.endsWith("/pom.xml"));
  for (const path of poms.sort((a, b) => a.length - b.length)) {
    const elements = await readElements(join(project.dir, path));
    const folder = dirname(join(project.dir, path));
    for (const { name, text, parent } of elements) if (parent?.name === "properties") properties.set(name, text.trim());

    const leaves = (spelt: string) => {
      const text = expanded(spelt, properties).replace(
        /\$\{(?:project\.|pom\.)?(?:basedir|build\.\w+|artifactId|version)\}/g,
        ".",
      );
      const path = resolvePortablePath(folder, text);
      return (
        text.includes("${") ||
        !isAbsolute(path) ||
        !isInside(project.dir, path) ||
        server.some((home) => isInside(home, path))
      );
    };
    for (const element of elements) {
      const { name, text, parent } = element;
      const plugin = childText(ancestor(element, "plugin"), "artifactId");
      const isCleaned = cleans && plugin === "maven-clean-plugin";
      const deploys =
        ((DESTINATIONS.test(name) || (name === "directory" && (parent?.name === "build" || isCleaned))) &&
          leaves(text)) ||
        (plugin === "maven-antrun-plugin" && (ANT_PROGRAM.test(name) || antDestinations(element).some(leaves))) ||
        (name === "goal" && PROGRAM_GOAL.test(`${plugin} ${text.trim()}`)) ||
        (name === "execution" && (SHIPPING_PLUGIN.test(plugin) || plugin === "exec-maven-plugin"));
      const stage = deploys && isActive(element, chosen) ? stageOfStep(element, plugin) : -1;
      if (stage >= 0) found.push({ place: `${path}:${element.line}`, stage });
    }
  }
  return found;
}

function stageOfStep(element: XmlElement, plugin: string): number {
  const execution = ancestor(element, "execution");
  const executions = execution ? [execution] : (child(ancestor(element, "plugin"), "executions")?.children ?? []);
  const phases = executions.map((one) => childText(one, "phase")).filter(Boolean);
  if (!phases.length)
    return PACKAGING_PLUGIN.test(plugin) ? findStage("package") : UNBOUND_PLUGIN.test(plugin) ? -1 : 0;
  return (
    phases
      .map(findStage)
      .filter((stage) => stage >= 0)
      .sort()[0] ?? -1
  );
}

/** Ant reads attribute names in any case. */
const antDestinations = ({ name, attributes }: XmlElement) =>
  Object.entries(attributes).flatMap(([key, value]) =>
    ANT_DESTINATIONS.includes(key.toLowerCase()) || (name === "delete" && /^(?:file|dir)$/i.test(key)) ? value : [],
  );

/** The words of the places that can turn a profile on from outside the pom. */
async function chosenProfiles({ dir, env }: Project, root: string): Promise<string[]> {
  const read = async (path: string) => (await readText(path).catch(ifMissing))?.text ?? "";
  const settings = await read(join(env.USERPROFILE || env.HOME || homedir(), ".m2/settings.xml"));
  const options = `${await read(join(dir, root, ".mvn/maven.config"))} ${env.MAVEN_ARGS ?? ""}`;
  return [...(settings.match(/(?<=<activeProfile>)[^<]*/g) ?? []), options.replace(/(?:^|\s)-P/g, " ")]
    .join()
    .split(/[\s,=+?]+/)
    .filter(Boolean);
}

function isActive(element: XmlElement, chosen: string[]): boolean {
  const profile = ancestor(element, "profile");
  return !profile || Boolean(child(profile, "activation")) || chosen.includes(childText(profile, "id"));
}

const ancestor = (element: XmlElement | undefined, name: string): XmlElement | undefined =>
  !element || element.name === name ? element : ancestor(element.parent, name);
const child = (element: XmlElement | undefined, name: string) => element?.children.find((one) => one.name === name);
const childText = (element: XmlElement | undefined, name: string) => child(element, name)?.text.trim() ?? "";

/** Properties may name properties, a few levels deep. */
const expanded = (text: string, properties: Map<string, string>, levels = 5): string =>
  levels
    ? expanded(
        text.replace(/\$\{([^{}]+)\}/g, (whole, name) => properties.get(name) ?? whole).slice(0, 4096),
        properties,
        levels - 1,
      )
    : text;
