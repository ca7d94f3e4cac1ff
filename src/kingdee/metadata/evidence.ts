import type { Phrase } from "../../core/language.ts";
import type { Evidence } from "../../core/profile.ts";
import { FIELDS, FORM, TABLES } from "../profile/labels.ts";
import { isGuid } from "./design.ts";
import { type Form, lacksPropertyNames, listSourceFiles } from "./form.ts";
import { withoutExtensions } from "./lookup.ts";
import { m } from "./messages.ts";

/** A fact is repeated to the model in every phase, so a large form's is cut, and points to the evidence. */
const MOST_TABLES = 60;

/** `known` are the run's facts so far. */
export function createDataSourceEvidence(
  forms: readonly Form[],
  { file, content, known }: Pick<Evidence, "file" | "content"> & { known: Record<string, string> },
): Evidence {
  // A language file alone names a form, and says nothing about it.
  const described = forms.filter(({ fields, entities }) => fields.length + entities.length > 0);
  const names = described.flatMap(({ formId, name, extends: original }) => [formId, original?.formId, name]);
  const target = findTargetForm(described);
  const facts = target && collectFacts(target, known[FORM], file);
  return {
    kind: "data-source",
    file,
    content,
    passed: described.length > 0,
    subjects: [...new Set(names.flatMap((name) => name ?? []))],
    inputs: listSourceFiles(forms),
    unchecked: target && listGaps(target),
    facts,
    factChoices: facts && { [FIELDS]: listFieldChoices(target) },
  };
}

/** The forms that are not there merely as another's ancestor or extension. */
export function listPrincipalForms(forms: readonly Form[]): Form[] {
  const originals = withoutExtensions(forms);
  const ancestors = new Set(originals.flatMap((form) => form.ancestors));
  return originals.filter(({ id }) => !ancestors.has(id));
}

const listGaps = (form: Form): Phrase[] =>
  [
    form.missingAncestors.length > 0 && m.missingAncestors(form.missingAncestors),
    form.parentUnknown && m.parentUnknown,
    lacksPropertyNames(form) && m.noProperties,
  ].filter((gap) => gap !== false);

/** The one form that the input is about, unless it is a template or only a model says which form it is. */
function findTargetForm(forms: readonly Form[]): Form | undefined {
  const [only, ...others] = listPrincipalForms(forms);
  if (others.length > 0 || only?.claimed || only?.template) return undefined;
  return only;
}

/** Undefined where the form's id is not known, or the run is about another form. */
function collectFacts(form: Form, knownForm: string | undefined, file: string): Record<string, string> | undefined {
  // Plugins and users know an extended form by its original's id.
  const formId = form.extends ? form.extends.formId : form.formId;
  if (!formId || (isGuid(formId) && form.parentUnknown)) return undefined;
  const words = (knownForm ?? formId).toLowerCase().split(/[^\p{L}\p{N}_-]+/u);
  const isRunsForm = [formId, form.formId, form.name].some((name) => name && words.includes(name.toLowerCase()));
  if (!isRunsForm) return undefined;

  const facts: Record<string, string> = { [FORM]: formId };
  if (!form.roughTables && form.fields.some(({ table, column }) => table && column)) {
    const tables = [...new Set(form.fields.flatMap(({ table }) => table ?? []))];
    const shown = tables.length > MOST_TABLES ? [...tables.slice(0, MOST_TABLES), "…"] : tables;
    facts[TABLES] = `${shown.join(", ")} (evidence/${file})`;
  }
  return facts;
}

/** A requirement names a field or an entry by its key or by its caption. */
function listFieldChoices({ entities, fields }: Form) {
  const entries = entities.filter(({ kind }) => kind !== "head");
  return [...entries, ...fields].map(({ key, name }) => ({ value: key, names: name ? [key, name] : [key] }));
}
