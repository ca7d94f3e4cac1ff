import { Failure } from "../../core/failure.ts";
import { type BilingualText, joinPhrases, localize } from "../../core/language.ts";
import { findNearest } from "../../core/nearest.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import { forgetDeleted, listChangedFiles, openCatalogue, storeDesigns } from "./catalogue.ts";
import type { Design } from "./design.ts";
import { type DesignSet, listDistinctReferences, withDesigns } from "./design-set.ts";
import { createDataSourceEvidence, listPrincipalForms } from "./evidence.ts";
import { filterFields } from "./filter.ts";
import { type Form, formToJson, listSourceFiles } from "./form.ts";
import { applyGivenIdentity, type GivenIdentity, isChosen } from "./identity.ts";
import { m } from "./messages.ts";
import { readMetadata } from "./read/input.ts";
import { resolveForm } from "./resolve.ts";
import { describeForm, OVERVIEW_FIELDS, summariseForm } from "./show.ts";
import { pickNewestDesigns } from "./versions.ts";

interface Arguments extends GivenIdentity {
  path: string;
  fuzzy?: string;
  dryRun?: boolean;
}

/** With more forms than this, each gets one line. */
const MOST_IN_FULL = 3;
const MOST_LINES_FOR_A_MODEL = 50;

/** `kd_metadata_parse`. */
export async function parseMetadata(
  { project, facts, writtenByModel }: KingdeeContext,
  { path, fuzzy, dryRun, ...given }: Arguments,
  { signal, origin }: ToolContext,
): Promise<ToolResult> {
  const { designs: read, unread, stamps, folder } = await readMetadata(project, path, signal);
  const identified = applyGivenIdentity(read, given, origin === "model");
  const { designs, notes } = pickNewestDesigns(identified);

  // Checks and gates read the catalogue, so the model must not be able to write its own answers into it.
  const files = new Set(read.flatMap(({ source }) => source.file ?? []));
  const modelFiles = new Set(await writtenByModel([...files]));
  const exported = pickNewestDesigns(identified.filter(({ source }) => !modelFiles.has(source.file ?? ""))).designs;

  if (folder && !dryRun) await forgetDeleted(project, folder);
  const catalogue = await openCatalogue(project);
  let allForms: Form[];
  let forms: Form[];
  let changedFiles: string[];
  let toStore: Design[];
  try {
    const designSet = withDesigns(catalogue, designs);
    const references = listDistinctReferences(designs.filter(describesAForm));
    allForms = references.map((reference) => resolveForm(designSet, reference));
    forms = chooseForms(allForms, given, path);
    const parsedEarlier = listSourceFiles(forms).filter((file) => !stamps.has(file));
    changedFiles = unread.length > 0 ? [] : listChangedFiles(catalogue, parsedEarlier);
    toStore = exported.filter((design) => !displacesAnother(design, catalogue));
  } finally {
    catalogue.close();
  }

  const most = origin === "model" ? MOST_LINES_FOR_A_MODEL : undefined;
  const outcome = toStore.length > 0 ? "stored" : "unchanged";
  const summary = m.parsed(allForms.length, unread.length, dryRun ? "dryRun" : outcome);
  const modelPaths = [...modelFiles].slice(0, most).map((file) => toProjectPath(project.dir, file));
  const text = joinPhrases([
    describeAll(forms, { fuzzy, brief: origin === "model", most }),
    ...notes.slice(0, most),
    ...unread.slice(0, most).map(({ reason }) => reason),
    changedFiles.length > 0 && m.sourcesChanged(changedFiles),
    modelPaths.length > 0 && m.writtenByModel(modelPaths),
    toStore.length < exported.length && m.keptEarlier,
    summary,
  ]);
  if (!dryRun && toStore.length > 0) {
    await storeDesigns(project, toStore, { stamps: [...stamps].filter(([file]) => !modelFiles.has(file)) });
  }

  const problems = unread.map(({ path, reason }) => ({ path, message: localize(reason, project.language) }));
  const result = { text, summary, failed: unread.length > 0, data: { forms: forms.map(formToJson), problems } };
  if (dryRun || unread.length > 0 || changedFiles.length > 0) return result;

  const content = joinPhrases([m.evidenceTitle(path), "```text", describeAll(forms, { brief: false }), "```\n"]);
  const evidence = createDataSourceEvidence(forms, { file: "data-source.md", content, known: await facts() });
  return { ...result, evidence };
}

const describesAForm = ({ part }: Design) => part !== "lookup" && part !== "enum";

/** A document that only the model has given this id must not replace the one that really has it. */
const displacesAnother = (design: Design, designSet: DesignSet) =>
  design.claimed &&
  designSet
    .parts(design)
    .some(({ part, claimed, source }) => part === design.part && !claimed && source.file !== design.source.file);

function chooseForms(forms: Form[], given: GivenIdentity, path: string): Form[] {
  const wanted = given.form ?? given.fid;
  if (!wanted || forms.length < 2) return forms;
  const found = forms.filter((form) => isChosen(form, given) || form.name === wanted);
  if (found.length) return found;
  const known = forms.flatMap(({ formId }) => formId ?? []);
  const similar = findNearest(wanted, known);
  throw new Failure("not_found", m.notInInput(wanted, path, similar.length ? similar : known.slice(0, 10)));
}

function describeAll(
  forms: Form[],
  { fuzzy, brief, most }: { fuzzy?: string; brief: boolean; most?: number },
): BilingualText {
  const principal = listPrincipalForms(forms);
  const inFull = principal.length <= MOST_IN_FULL ? principal : [];
  const others = forms.filter((form) => !inFull.includes(form));
  const view = {
    sql: true,
    operations: !fuzzy,
    detail: !brief || Boolean(fuzzy),
    most: brief ? OVERVIEW_FIELDS : undefined,
  };
  // A form that is shown in full names its own missing ancestors.
  const missing = [...new Set(inFull.length ? [] : forms.flatMap((form) => form.missingAncestors))];
  return joinPhrases([
    ...inFull.map((form) =>
      joinPhrases([describeForm(form, { ...view, fields: filterFields(form.fields, { fuzzy }) }), ""]),
    ),
    ...others.slice(0, most).map(summariseForm),
    missing.length > 0 && m.missingAncestors(missing.slice(0, most)),
    others.length > 0 && m.chooseOne(Math.max(0, others.length - (most ?? others.length))),
  ]);
}
