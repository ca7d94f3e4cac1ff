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

function completeDesign(
  design: Design,
  { fid, form, name, subsystem, baseObjectId }: GivenIdentity,
  byModel: boolean,
): Design {
  const { family, ancestors } = design;
  const enterprise = family === "enterprise";
  const wanted = form ?? (enterprise ? fid : undefined);
  const stated = design.formId && !(enterprise && isGuid(design.formId)) ? design.formId : undefined;
  if (wanted && stated && !sameName(stated, wanted)) {
    throw new Failure("invalid_input", m.anotherForm(design.source.label, stated, wanted));
  }
  const formId = stated ?? wanted ?? design.formId;
  // A document with no id of its own stands under its file's name.
  const unnamed = design.id === normalizeId(family, design.source.label);
  const id = normalizeId(
    family,
    (enterprise || unnamed ? fid : undefined) ?? (unnamed ? formId : undefined) ?? design.id,
  );
  const parent = baseObjectId && !ancestors.some((known) => !design.parentUnknown && sameName(known, baseObjectId));
  const placed = parent && {
    ancestors: [...ancestors.filter((known) => !sameName(known, baseObjectId)), baseObjectId],
    parentUnknown: undefined,
    extends: enterprise && isGuid(id) ? baseObjectId : design.extends,
  };
  const claimed = byModel && (formId !== design.formId || id !== design.id || Boolean(placed));
  return {
    ...design,
    ...placed,
    id,
    formId,
    name: name ?? design.name,
    subsystem: subsystem ?? design.subsystem,
    claimed: claimed || undefined,
  };
}
