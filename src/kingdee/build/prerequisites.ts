import { resolve } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { readText } from "../../core/text.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";
import { openSdk } from "../sdk/lookup.ts";
import { m as sdkMessages } from "../sdk/messages.ts";
import { showLocation } from "../sdk/show.ts";
import type { BuildCall, BuildOutcome } from "./execute.ts";
import { m } from "./messages.ts";

/** What the tools print where the machine lacks something, and the step that mends it. */
const SIGNS: [RegExp, Phrase][] = [
  [
    /JAVA_HOME (?:is not set|is set to an invalid|environment variable is not defined)|No compiler is provided/,
    m.noJdk,
  ],
  [
    /Unsupported class file major version|Gradle requires JVM|No matching toolchains|Cannot find a Java installation/,
    m.wrongJdk,
  ],
  [/at org\.gradle\.wrapper\.(?:Download|Install)\./, m.noDistribution],
  [/Plugin org\.apache\.maven\.plugins:\S+ or one of its dependencies could not be resolved/, m.noMavenPlugin],
  [
    /error MSB3644|error NETSDK1045|No \.NET SDKs were found|You must install or update \.NET|Unable to find framework corresponding to/,
    m.noFramework,
  ],
];
const NO_COSMIC_HOME = /Neither 'COSMIC_LIBS_PATH'|Cannot convert URL '[^']*mservice-cosmic/;
const SDK_IMPORT = /^\s*(?:import\s+(?:static\s+)?kd\.(?:bos|sdk)\.|using\s+Kingdee\.BOS\b)/;

/** Why a build failed, where no change to the code could mend it. */
export async function findMissingPrerequisite(
  outcome: BuildOutcome,
  project: Project,
  language: SdkLanguage,
  call: BuildCall,
): Promise<Phrase[] | undefined> {
  // With a test's output in the log, or an error in a source file, the tools themselves have started.
  const started = outcome.tests || outcome.findings.some(({ path = "" }) => /\.(?:java|cs)$/.test(path));
  if (!started && outcome.refusedHosts.length > 0) return [m.mustDownload(outcome.refusedHosts.slice(0, 5))];
  for (const [sign, advice] of started ? [] : SIGNS) {
    const line = outcome.log.split("\n").find((line) => sign.test(line));
    if (line) return [advice, line.trim().slice(0, 500)];
  }
  if (!NO_COSMIC_HOME.test(outcome.log) && !(await noImportResolved(outcome, project.dir))) return undefined;
  const { sdk: found, tried } = await openSdk(project, language, call);
  found?.close();
  // A compiler cannot use KingScript's declarations.
  const sdk = found && !found.isPartial;
  if (sdk && NO_COSMIC_HOME.test(outcome.log)) return [m.gradleLacksSdk];
  return sdk
    ? undefined
    : [m.needsSdk[language], ...tried.slice(0, 5).map((place) => showLocation(place, sdkMessages.tried))];
}

/** One import that fails may be invented; all of them failing means that the SDK is not there. */
async function noImportResolved({ findings }: BuildOutcome, dir: string): Promise<boolean> {
  const errors = findings.filter(({ severity, path = "" }) => severity === "error" && /\.(?:java|cs)$/.test(path));
  for (const path of new Set(errors.map((error) => error.path ?? ""))) {
    const source = await readText(resolve(dir, path)).catch(ifMissing);
    const imports = (source?.text.split("\n") ?? []).flatMap((text, index) => (SDK_IMPORT.test(text) ? index + 1 : []));
    if (imports.length)
      return imports.every((line) => errors.some((error) => error.path === path && error.line === line));
  }
  return false;
}
