import { Failure } from "../../core/failure.ts";
import { type Design, isGuid, normalizeId } from "./design.ts";
import { listDistinctReferences } from "./design-set.ts";
import { sameName } from "./form.ts";
import { m } from "./messages.ts";

/** What the caller knows of the document's database row. */
export interface GivenIdentity {
  fid?: string;
  form?: string;
  name?: string;
  subsystem?: string;
  baseObjectId?: string;
}

/** Adds what bare XML does not say. With several forms in the input, `form` and `fid` choose among them instead. */
export function applyGivenIdentity(designs: Design[], given: GivenIdentity, byModel: boolean): Design[] {
  if (listDistinctReferences(designs).length === 1)
    return designs.map((design) => completeDesign(design, given, byModel));
  const misplaced = (["name", "subsystem", "baseObjectId"] as const).find((key) => given[key]);
  if (misplaced && designs.length && !given.form && !given.fid)
    throw new Failure("invalid_call", m.forOneForm(misplaced));
  return designs.map((design) =>
    isChosen(design, given) ? completeDesign(design, { ...given, form: undefined, fid: undefined }, byModel) : design,
  );
}

export const isChosen = (
  { id, formId }: { id: string; formId?: string | null },
  { form, fid }: GivenIdentity,
): boolean => [form, fid].some((name) => name && (sameName(id, name) || sameName(formId, name)));

function completeDesign(design: Design, given: GivenIdentity, byModel: boolean): Design {
  const formId = chooseFormId(design, given);
  const id = normalizeId(design.family, chooseId(design, formId, given.fid));
  const parentage = addParent(design, id, given.baseObjectId);
  const isChanged = formId !== design.formId || id !== design.id || parentage !== undefined;
  return {
    ...design,
    ...parentage,
    id,
    formId,
    name: given.name ?? design.name,
    subsystem: given.subsystem ?? design.subsystem,
    claimed: byModel && isChanged ? true : undefined,
  };
}

/** What the document states counts, and the caller may not contradict it. An extension's GUID states nothing. */
function chooseFormId({ family, formId, source }: Design, { form, fid }: GivenIdentity): string | undefined {
  const isEnterprise = family === "enterprise";
  const wanted = form ?? (isEnterprise ? fid : undefined);
  if (!formId || (isEnterprise && isGuid(formId))) return wanted ?? formId;
  if (wanted && !sameName(formId, wanted))
    throw new Failure("invalid_input", m.anotherForm(source.label, formId, wanted));
  return formId;
}

function chooseId({ family, id, source }: Design, formId: string | undefined, fid: string | undefined): string {
  // A document with no id of its own was read under its file's name.
  if (id === normalizeId(family, source.label)) return fid ?? formId ?? id;
  return family === "enterprise" ? (fid ?? id) : id;
}

/** Makes `parent` the nearest ancestor. Undefined where none is given, or the document names it already. */
function addParent(design: Design, id: string, parent: string | undefined): Partial<Design> | undefined {
  if (!parent) return undefined;
  const others = design.ancestors.filter((ancestor) => !sameName(ancestor, parent));
  const isStated = !design.parentUnknown && others.length < design.ancestors.length;
  if (isStated) return undefined;

  const isExtension = design.family === "enterprise" && isGuid(id);
  return { ancestors: [...others, parent], parentUnknown: undefined, extends: isExtension ? parent : design.extends };
}
