// Tells a build that failed because the machine lacks something from one that failed because of the code.
import { resolve } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { groupBy } from "../../core/groups.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { shorten } from "../../core/shorten.ts";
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
/** What Kingdee's Gradle template prints where nothing names the SDK's folder. */
const NO_COSMIC_HOME = /Neither 'COSMIC_LIBS_PATH'|Cannot convert URL '[^']*mservice-cosmic/;
const SDK_IMPORT = /^\s*(?:import\s+(?:static\s+)?kd\.(?:bos|sdk)\.|using\s+Kingdee\.BOS\b)/;

/** Why a build failed, where no change to the code could mend it. */
export async function findMissingPrerequisite(
  outcome: BuildOutcome,
  project: Project,
  language: SdkLanguage,
  call: BuildCall,
): Promise<Phrase[] | undefined> {
  // Once a test has run or a source file has an error, the build tools themselves are known to work.
  const toolsWork = outcome.tests || outcome.findings.some(({ path }) => isSourceFile(path));
  const toolProblem = toolsWork ? undefined : findToolProblem(outcome);
  if (toolProblem) return toolProblem;

  const gradleLacksSdk = NO_COSMIC_HOME.test(outcome.log);
  if (!gradleLacksSdk && !(await failsEverySdkImport(outcome, project.dir))) return undefined;

  const { sdk, tried } = await openSdk(project, language, call);
  sdk?.close();

  // A compiler cannot use KingScript's declarations.
  const hasUsableSdk = sdk !== undefined && !sdk.isPartial;
  if (hasUsableSdk) return gradleLacksSdk ? [m.gradleLacksSdk] : undefined;

  const locations = tried.slice(0, 5).map((location) => showLocation(location, sdkMessages.tried));
  return [m.needsSdk[language], ...locations];
}

const isSourceFile = (path = "") => /\.(?:java|cs)$/.test(path);

function findToolProblem({ refusedHosts, log }: BuildOutcome): Phrase[] | undefined {
  if (refusedHosts.length > 0) return [m.mustDownload(refusedHosts.slice(0, 5))];

  const lines = log.split("\n");
  for (const [sign, advice] of SIGNS) {
    const line = lines.find((line) => sign.test(line));
    if (line) return [advice, shorten(line.trim(), 500)];
  }
  return undefined;
}

/** One import that fails may be invented. If all of a file's SDK imports fail, the SDK is not there. */
async function failsEverySdkImport({ findings }: BuildOutcome, dir: string): Promise<boolean> {
  const errors = findings.filter(({ severity, path }) => severity === "error" && isSourceFile(path));

  for (const [path, errorsInFile] of groupBy(errors, ({ path = "" }) => path)) {
    const source = await readText(resolve(dir, path)).catch(ifMissing);
    const lines = source?.text.split("\n") ?? [];
    const importLines = lines.flatMap((text, index) => (SDK_IMPORT.test(text) ? index + 1 : []));
    if (importLines.length > 0) return importLines.every((line) => errorsInFile.some((error) => error.line === line));
  }
  return false;
}
