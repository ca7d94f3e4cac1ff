import type { Blocker, RunUnderCheck } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import { listChangedTables } from "../ksql/changed-tables.ts";
import { isSqlScript } from "../ksql/endings.ts";
import type { Family } from "../product.ts";
import { toSourceName } from "../sdk/declaration.ts";
import { openImported } from "../tables/imported.ts";
import { listDemandedFacts } from "./demands.ts";
import { FORM, TABLES } from "./labels.ts";
import { m } from "./messages.ts";
import { isOutsideClient } from "./missing-inputs.ts";
import { isCode, listUsedTypes } from "./used-types.ts";

/** Normal mode's gates on what is known of the form and the SDK, from the plan on. */
export async function findMissingEvidence(
  project: Project,
  family: Family,
  run: RunUnderCheck,
  signal: AbortSignal,
): Promise<Blocker[]> {
  const dataSource = dataSourceGap(project, family, run);
  const words = [
    dataSource && !(await restsOnColumnExport(project, family, run)) && dataSource,
    await sdkGap(project, run, signal),
  ];
  return words.flatMap((gap) => (gap ? { code: "evidence_missing" as const, ...gap } : []));
}

const subjectsOf = ({ evidence }: RunUnderCheck, wanted: string) =>
  evidence.filter(({ kind, passed }) => kind === wanted && passed).flatMap(({ subjects }) => subjects);

function dataSourceGap({ settings }: Project, family: Family, run: RunUnderCheck) {
  const fact = run.facts[FORM];
  if (fact === undefined || (run.planned.length === 0 && !listDemandedFacts(run.requirement).includes(FORM)))
    return undefined;
  const known = subjectsOf(run, "data-source").map((form) => form.toLowerCase());
  // The user's words are kept as typed, so the ids are picked out of "采购订单 pm_purorderbill".
  const words = fact.match(/\w[\w-]+/g) ?? [];
  const shaped = words.filter((word) => /[_\d]/.test(word));
  const isKnown = (word: string) => known.includes(word.toLowerCase());
  const missing = shaped.length
    ? shaped.filter((word) => !isKnown(word))
    : [...words, fact].some(isKnown)
      ? []
      : [fact];
  if (missing.length === 0) return undefined;
  const isSqlOnly = plansOnlySql(run);
  if (family === "cosmic") return m.askSystem("kd_cosmic_metadata", missing, isSqlOnly);
  return settings.kingdee?.server
    ? m.askSystem("kd_enterprise_metadata", missing, isSqlOnly)
    : m.parseExport(missing, isSqlOnly);
}

/** Scripts, with their sample rows and notes. */
const plansOnlySql = ({ planned }: RunUnderCheck) =>
  planned.some(isSqlScript) && planned.every((path) => isSqlScript(path) || /\.(?:csv|tsv|md|txt)$/i.test(path));

/**
 * SQL uses tables and columns, so an export of those does in place of the form. It must have a table that the run
 * names and, once there are scripts, every table that they change.
 */
async function restsOnColumnExport(project: Project, family: Family, run: RunUnderCheck): Promise<boolean> {
  if (!plansOnlySql(run)) return false;
  const named = [run.facts[TABLES], run.facts[FORM], run.requirement].join(" ").toLowerCase().match(/\w+/g) ?? [];
  const scripts = (await run.changes()).flatMap(({ path, after }) => (isSqlScript(path) && after) || []);
  const changed = listChangedTables(scripts);
  const imported = await openImported(project);
  try {
    const isExported = (table: string) => imported.tables(family, table).some(({ basis }) => basis === "export");
    return changed.length > 0 ? changed.every(isExported) : named.some(isExported);
  } finally {
    imported.close();
  }
}

async function sdkGap(project: Project, run: RunUnderCheck, signal: AbortSignal) {
  const known = subjectsOf(run, "sdk-signature").map((type) => toSourceName(type).replace(/<.*/, ""));
  if (run.phase === "plan") {
    const isUnchecked = known.length === 0 && run.planned.some(isCode);
    return isUnchecked && !(await isOutsideClient(project, run)) ? m.noSdk : undefined;
  }
  const covers = (name: string) =>
    name.endsWith(".*")
      ? known.some((type) => type.startsWith(name.slice(0, -1)))
      : known.some((type) => `${name}.`.startsWith(`${type}.`));
  const missing = (await listUsedTypes(project, await run.changes(), signal)).filter((name) => !covers(name));
  return missing.length ? m.uncovered(missing) : undefined;
}
