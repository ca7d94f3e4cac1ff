import { Failure } from "../../core/failure.ts";
import { type BilingualText, joinPhrases, localize } from "../../core/language.ts";
import { findNearest } from "../../core/nearest.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { SubjectContext } from "../subject.ts";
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
  { project, facts, writtenByModel }: SubjectContext,
  { path, fuzzy, dryRun, ...given }: Arguments,
  { signal, origin }: ToolContext,
): Promise<ToolResult> {
  const { designs: read, unread, stamps, folder } = await readMetadata(project, path, signal);
  const completed = applyGivenIdentity(read, given, origin === "model");
  const { designs, notes } = pickNewestDesigns(completed);
  // Checks and gates read the catalogue, so the model must not be able to write its own answers into it.
  const invented = new Set(await writtenByModel([...new Set(read.flatMap(({ source }) => source.file ?? []))]));
  const genuine = pickNewestDesigns(completed.filter(({ source }) => !invented.has(source.file ?? ""))).designs;
  if (folder && !dryRun) await forgetDeleted(project, folder);
  const catalogue = await openCatalogue(project);
  let all: Form[];
  let forms: Form[];
  let changed: string[];
  let kept: Design[];
  try {
    const designSet = withDesigns(catalogue, designs);
    all = listDistinctReferences(designs.filter(describesAForm)).map((reference) => resolveForm(designSet, reference));
    forms = chooseForms(all, given, path);
    const earlier = listSourceFiles(forms).filter((file) => !stamps.has(file));
    changed = unread.length ? [] : listChangedFiles(catalogue, earlier);
    kept = genuine.filter((design) => !displacesAnother(design, catalogue));
  } finally {
    catalogue.close();
  }

  const most = origin === "model" ? MOST_LINES_FOR_A_MODEL : undefined;
  const summary = m.parsed(all.length, unread.length, dryRun ? "dryRun" : kept.length ? "stored" : "unchanged");
  const text = joinPhrases([
    describeAll(forms, { fuzzy, brief: origin === "model", most }),
    ...notes.slice(0, most),
    ...unread.slice(0, most).map(({ reason }) => reason),
    changed.length > 0 && m.sourcesChanged(changed),
    invented.size > 0 && m.writtenByModel([...invented].slice(0, most).map((file) => toProjectPath(project.dir, file))),
    kept.length < genuine.length && m.keptEarlier,
    summary,
  ]);
  if (!dryRun && kept.length)
    await storeDesigns(project, kept, { stamps: [...stamps].filter(([file]) => !invented.has(file)) });

  const problems = unread.map(({ path, reason }) => ({ path, message: localize(reason, project.language) }));
  const result = { text, summary, failed: unread.length > 0, data: { forms: forms.map(formToJson), problems } };
  if (dryRun || unread.length || changed.length) return result;
  const content = joinPhrases([m.evidenceTitle(path), "```text", describeAll(forms, { brief: false }), "```\n"]);
  return {
    ...result,
    evidence: createDataSourceEvidence(forms, { file: "data-source.md", content, known: await facts() }),
  };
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
