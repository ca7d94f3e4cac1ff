import type { Form } from "../../metadata/form.ts";
import { type Lookup, listFormKeys } from "../../metadata/lookup.ts";
import type { Family } from "../../product.ts";
import { cached } from "../model/cached.ts";

/** The project's parsed metadata, as the rules ask about it. */
export interface Forms {
  /** The form with this id, or none. */
  findById(formId: string): Form[];
  /** The bills whose fields a class works on, by where it is registered. */
  findByPlugin(className: string): Form[];
  /** The forms of a plugin that is not registered yet. */
  assumed: Form[];
  listKeys(form: Form): string[];
  hasKey(form: Form, key: string): boolean;
}

/** `hint` is any text that names the forms which the work is about. */
export function createFormFinder(lookup: Lookup, family: Family, hint: string): Forms {
  const findById = cached((formId: string) => [lookup.form(formId, family) ?? []].flat());
  const lowerKeys = cached((form: Form) => new Set(listFormKeys(form).map((key) => key.toLowerCase())));
  const words: string[] = hint.match(/[\w-]+/g) ?? [];
  // If the work is also about a form that is not known, a plugin may be that one's, so nothing is assumed.
  const namesUnknownForm = words.some((word) => word.includes("_") && findById(word).length === 0);

  return {
    findById,
    findByPlugin: cached((className: string) => lookup.registrations(className).map(({ form }) => form)),

    assumed: namesUnknownForm ? [] : words.flatMap(findById),
    listKeys: listFormKeys,
    hasKey: (form, key) => lowerKeys(form).has(key.toLowerCase()),
  };
}
