// Finds, at the start of a run, what it will need and only the user can supply: the form's metadata and the SDK.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { describesIntegration } from "../../core/integration.ts";
import type { MissingInput, RunUnderCheck } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import { listFiles, ripgrepFiles } from "../../workspace/ripgrep.ts";
import { openCosmicSources } from "../cosmic/sources.ts";
import { detectFamily } from "../detect.ts";
import type { Family } from "../product.ts";
import { LANGUAGES } from "../sdk/declaration.ts";
import { discoverSdk } from "../sdk/discover.ts";
import { openSdk } from "../sdk/lookup.ts";
import { resolvePortablePath } from "../sdk/portable-path.ts";
import { openStructures } from "../tables/structures.ts";
import { isHousekeeping, listDemandedFacts } from "./demands.ts";
import { FORM, SCOPE } from "./labels.ts";
import { m } from "./messages.ts";

const EXPORT_FILES = "*.{xml,json,jsonl,txt,csv,tsv}";
/** Text that only a metadata export has, such as `<EntityMetadata` or, escaped in an envelope, `&lt;BusinessInfo`. */
const EXPORT_MARKS: Record<Family, string> = {
  cosmic: "(<|&lt;)(Entity|Deploy)Metadata",
  enterprise: '(<|&lt;)BusinessInfo|"Entrys"',
};
const PLATFORM_LIBRARY = /^(?:bos-|kingdee\.bos)/i;

export async function listMissingInputs(
  project: Project,
  family: Family,
  run: RunUnderCheck,
  signal: AbortSignal,
): Promise<MissingInput[]> {
  const demanded = listDemandedFacts(run.requirement);
  const isSqlWork = demanded.includes(SCOPE);
  const missing: MissingInput[] = [];
  if (demanded.includes(FORM) && !(await hasMetadata(project, family, isSqlWork, signal))) {
    missing.push(requestMetadata(project, family, run.product, isSqlWork));
  }

  const needsSdk = !isSqlWork && !isHousekeeping(run.requirement) && !(await isOutsideClient(project, run));
  if (needsSdk && !(await hasSdk(project, family, signal))) missing.push(requestSdk(project, family));
  return missing;
}

/** A program that calls Kingdee over HTTP is built without its SDK. */
export const isOutsideClient = async ({ dir }: Project, { requirement }: RunUnderCheck): Promise<boolean> =>
  describesIntegration(requirement) && !(await detectFamily(dir));

/** Whether there is anywhere to look. Which form is wanted is not known yet. */
async function hasMetadata(
  project: Project,
  family: Family,
  isSqlWork: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const server = project.settings.kingdee?.server;
  if (family === "enterprise" && server && project.env[server.appSecretEnv]) return true;
  if (family === "cosmic" && (await openCosmicSources(project, undefined)).live.length > 0) return true;

  const { lookup, imported, close } = await openStructures(project);
  const isKnown =
    lookup.search("", 1, family).length > 0 || (isSqlWork && imported.containing(family, "", 1).length > 0);
  close();
  if (isKnown) return true;

  const designFiles = await listFiles(project.dir, { signal, extensions: [".dym"] });
  if (designFiles.length > 0) return true;

  const search = ["--files-with-matches", "--max-filesize=32M", `--iglob=${EXPORT_FILES}`, "-e", EXPORT_MARKS[family]];
  return (await ripgrepFiles(search, project.dir, signal)).length > 0;
}

function requestMetadata(project: Project, family: Family, product: string, isSqlWork: boolean): MissingInput {
  const variable = family === "enterprise" ? project.settings.kingdee?.server?.appSecretEnv : undefined;
  return {
    message: m.missingMetadata(family, isSqlWork, variable),
    async supply(path, callTool) {
      const parse = async () => (await callTool("kd_metadata_parse", { path })).state === "done";
      const importColumns = async () => (await callTool("kd_table", { import: path, product })).state === "done";
      if (!isSqlWork) return parse();

      // The likelier tool is tried first, because the user sees each call that fails.
      const [first, second] = /\.(?:csv|tsv|xlsx)$/i.test(path) ? [importColumns, parse] : [parse, importColumns];
      return (await first()) || second();
    },
  };
}

async function hasSdk(project: Project, family: Family, signal: AbortSignal): Promise<boolean> {
  const language = LANGUAGES[family];

  // A whole SDK is slow to index for the first time, and its files' names say enough.
  const { sources } = await discoverSdk(project, language, { signal });
  if (sources.some(({ files }) => files.some(({ path }) => PLATFORM_LIBRARY.test(basename(path))))) return true;

  const { sdk } = await openSdk(project, language, { signal });
  sdk?.close();
  return sdk !== undefined;
}

function requestSdk(project: Project, family: Family): MissingInput {
  return {
    message: m.missingSdk(family),
    afterSupply: m.sdkForThisSession,
    async supply(typedPath, _, signal) {
      const path = resolvePortablePath(project.dir, typedPath);
      if (!statSync(path, { throwIfNoEntry: false })) return false;

      const kingdee = { ...project.settings.kingdee, sdk: [path] };
      const found = await hasSdk({ ...project, settings: { ...project.settings, kingdee } }, family, signal);
      if (found) project.settings.kingdee = kingdee;
      return found;
    },
  };
}
