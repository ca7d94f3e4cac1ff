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

/** From the plan on, normal mode needs evidence that the form's metadata and the SDK's signatures were looked up. */
export async function findMissingEvidence(
  project: Project,
  family: Family,
  run: RunUnderCheck,
  signal: AbortSignal,
): Promise<Blocker[]> {
  const blockers: Blocker[] = [];

  const metadataGap = findMetadataGap(project, family, run);
  if (metadataGap && !(await isCoveredByColumnExport(project, family, run))) {
    blockers.push({ code: "evidence_missing", ...metadataGap });
  }

  const sdkGap = await findSdkGap(project, run, signal);
  if (sdkGap) blockers.push({ code: "evidence_missing", ...sdkGap });

  return blockers;
}

/** The forms or types that the run's passing evidence of one kind is about. */
const listEvidenceSubjects = ({ evidence }: RunUnderCheck, wantedKind: string) =>
  evidence.filter(({ kind, passed }) => kind === wantedKind && passed).flatMap(({ subjects }) => subjects);

function findMetadataGap({ settings }: Project, family: Family, run: RunUnderCheck) {
  const formFact = run.facts[FORM];
  if (formFact === undefined) return undefined;

  const needsForm = run.planned.length > 0 || listDemandedFacts(run.requirement).includes(FORM);
  if (!needsForm) return undefined;

  const missing = listUnknownForms(formFact, listEvidenceSubjects(run, "data-source"));
  if (missing.length === 0) return undefined;

  const isSqlOnly = plansOnlySql(run);
  if (family === "cosmic") return m.askSystem("kd_cosmic_metadata", missing, isSqlOnly);
  if (settings.kingdee?.server) return m.askSystem("kd_enterprise_metadata", missing, isSqlOnly);
  return m.parseExport(missing, isSqlOnly);
}

/**
 * The fact is kept as the user typed it, so the ids are picked out: "采购订单 pm_purorderbill" needs pm_purorderbill.
 * An id has an underscore or a digit. If no word looks like one, it is enough that any word names a known form.
 */
function listUnknownForms(formFact: string, knownForms: string[]): string[] {
  const known = new Set(knownForms.map((form) => form.toLowerCase()));
  const isKnown = (word: string) => known.has(word.toLowerCase());

  const words = formFact.match(/\w[\w-]+/g) ?? [];
  const ids = words.filter((word) => /[_\d]/.test(word));
  if (ids.length > 0) return ids.filter((id) => !isKnown(id));

  return [...words, formFact].some(isKnown) ? [] : [formFact];
}

/** Whether the plan has SQL scripts, and otherwise only their sample rows and notes. */
const plansOnlySql = ({ planned }: RunUnderCheck) =>
  planned.some(isSqlScript) && planned.every((path) => isSqlScript(path) || /\.(?:csv|tsv|md|txt)$/i.test(path));

/**
 * SQL uses tables and columns, so an export of those can take the place of the form's metadata. It must have every
 * table that the scripts change. While there are no scripts yet, it must have a table that the run names.
 */
async function isCoveredByColumnExport(project: Project, family: Family, run: RunUnderCheck): Promise<boolean> {
  if (!plansOnlySql(run)) return false;

  const description = [run.facts[TABLES], run.facts[FORM], run.requirement].join(" ");
  const namedWords = description.toLowerCase().match(/\w+/g) ?? [];
  const changes = await run.changes();
  const scripts = changes.filter(({ path }) => isSqlScript(path)).flatMap(({ after }) => after || []);
  const changedTables = listChangedTables(scripts);

  const imported = await openImported(project);
  try {
    const isExported = (table: string) => imported.tables(family, table).some(({ basis }) => basis === "export");
    return changedTables.length > 0 ? changedTables.every(isExported) : namedWords.some(isExported);
  } finally {
    imported.close();
  }
}

/** A plan for code needs one look-up. After that, each SDK type that the changes newly use needs its own. */
async function findSdkGap(project: Project, run: RunUnderCheck, signal: AbortSignal) {
  const checked = listEvidenceSubjects(run, "sdk-signature").map((type) => toSourceName(type).replace(/<.*/, ""));

  if (run.phase === "plan") {
    const isUnchecked = checked.length === 0 && run.planned.some(isCode);
    return isUnchecked && !(await isOutsideClient(project, run)) ? m.noSdk : undefined;
  }

  const used = await listUsedTypes(project, await run.changes(), signal);
  const missing = used.filter((name) => !isChecked(name, checked));
  return missing.length > 0 ? m.uncovered(missing) : undefined;
}

/** A look-up of `a.Outer` covers `a.Outer`, `a.Outer.Inner` and `a.*`. */
function isChecked(name: string, checkedTypes: string[]): boolean {
  if (name.endsWith(".*")) return checkedTypes.some((type) => type.startsWith(name.slice(0, -1)));
  return checkedTypes.some((type) => `${name}.`.startsWith(`${type}.`));
}
