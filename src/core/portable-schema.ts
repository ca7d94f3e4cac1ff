// Every provider takes its own part of JSON Schema, and refuses the whole request over one tool that goes beyond it.
// This rewrites a schema into the part that they share. The result may allow more than the original did; a call's
// arguments are still checked against the original.
import { isRecord, type Schema } from "./schema.ts";

type Fields = Record<string, unknown>;

/** One pass over a schema. `left` counts down the subschemas that may still be written. */
interface Walk {
  root: Fields;
  left: number;
}

const MAX_DEPTH = 10;
// References are written out in full, so a small schema could otherwise grow without bound.
const MAX_SUBSCHEMAS = 1000;
const MAX_ENUM_VALUES = 1000;
const TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"];

const BOUNDS: Record<string, [lower: string, upper: string]> = {
  string: ["minLength", "maxLength"],
  integer: ["minimum", "maximum"],
  number: ["minimum", "maximum"],
  array: ["minItems", "maxItems"],
};

/** Moonshot refuses a property with one of these names, so it is told of in the description. */
const RESERVED_NAMES = ["", "$defs", "$ref", "anyOf", "required", "additionalProperties"];

/** Keywords that some provider refuses but that help a model, so they move into the description. */
const DESCRIBED = ["format", "pattern", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

const rewritten = new WeakMap<Schema, Schema>();

/** A tool's parameters in the form that all providers take. A schema that is too large loses its deepest levels. */
export function toPortableSchema(schema: Schema): Schema {
  const portable = rewritten.get(schema) ?? rewriteRoot(schema as Fields);
  rewritten.set(schema, portable);
  return portable;
}

function rewriteRoot(root: Fields): Schema {
  for (let depth = MAX_DEPTH; ; depth--) {
    const walk = { root, left: MAX_SUBSCHEMAS };
    const whole = mergeAlternatives(expand(root, walk, []), walk);
    const portable = rewriteTyped({ properties: {}, ...whole }, "object", walk, depth, []);
    if (walk.left >= 0 || depth === 1) return portable as Schema;
  }
}

/** `within` lists the references that this schema lies inside: meeting one again is recursion, and ends there. */
function rewrite(given: unknown, walk: Walk, depth: number, within: string[]): Fields {
  walk.left--;
  if (walk.left < 0 && depth > 0) return {};

  const references = [...within];
  let schema = expand(given, walk, references);
  if (schema.properties) schema = mergeAlternatives(schema, walk);

  const { anyOf, oneOf, description, default: _, ...shared } = schema;
  const alternatives = asList(anyOf ?? oneOf);
  const forms =
    alternatives.length > 0 && depth > 0
      ? alternatives.map((one) => rewrite({ allOf: [shared, one] }, walk, depth - 1, references))
      : listTypes(schema).map((type) => rewriteTyped({ ...schema, description: "" }, type, walk, depth, references));
  return describe(joinForms(forms), description);
}

/** Follows `$ref` and merges `allOf`. Each reference that is followed is added to `references`. */
function expand(given: unknown, walk: Walk, references: string[]): Fields {
  if (!isRecord(given)) return {};
  const { $ref, allOf, ...own } = given;
  const parts = asList(allOf);
  if (typeof $ref === "string") {
    const target = resolvePointer(walk.root, $ref);
    const isRecursive = references.includes($ref);
    references.push($ref);
    parts.unshift(isRecursive && isRecord(target) ? { type: target.type } : target);
  }
  walk.left -= parts.length;
  if (walk.left < -MAX_SUBSCHEMAS) return own;

  // Each part starts from the same references, since two parts that name one schema are no recursion.
  const outer = [...references];
  const expanded = parts.map((part) => {
    const followed = [...outer];
    const result = expand(part, walk, followed);
    references.push(...followed.slice(outer.length));
    return result;
  });
  return [...expanded, own].reduce(mergeSchemas);
}

function resolvePointer(root: Fields, reference: string): unknown {
  if (!reference.startsWith("#")) return undefined;
  let target: unknown = root;
  for (const step of reference.split("/").slice(1)) {
    target = (target as Fields | undefined)?.[step.replaceAll("~1", "/").replaceAll("~0", "~")];
  }
  return target;
}

function mergeSchemas(first: Fields, second: Fields): Fields {
  const merged = { ...first, ...second };
  if (isRecord(first.properties) && isRecord(second.properties))
    merged.properties = { ...first.properties, ...second.properties };
  if (first.required && second.required) merged.required = [...asList(first.required), ...asList(second.required)];
  return merged;
}

/**
 * Merges the alternative shapes of an object into one. It has the properties of all, and requires those that every
 * shape requires. So "{id, name} or {id, code}" becomes {id, name?, code?}.
 */
function mergeAlternatives({ anyOf, oneOf, ...own }: Fields, walk: Walk): Fields {
  const alternatives = [...asList(anyOf), ...asList(oneOf)];
  walk.left -= alternatives.length;
  if (alternatives.length === 0 || walk.left < -MAX_SUBSCHEMAS) return own;
  const shapes = alternatives.map((one) => mergeAlternatives(expand(one, walk, []), walk));

  const formsByName = new Map<string, unknown[]>();
  for (const [name, form] of shapes.flatMap(({ properties }) => Object.entries(properties ?? {}))) {
    formsByName.set(name, [...(formsByName.get(name) ?? []), form]);
  }
  const properties = Object.fromEntries([...formsByName].map(([name, forms]) => [name, { anyOf: forms }]));
  const required = asList(shapes[0]?.required).filter((name) =>
    shapes.every((shape) => asList(shape.required).includes(name)),
  );
  // `additionalProperties` would forbid the properties that the shapes add.
  const { additionalProperties: _, ...open } = own;
  return mergeSchemas({ properties, required }, open);
}

/** The types that a schema allows, stated or implied. None means any value. */
function listTypes(schema: Fields): string[] {
  const values = listValues(schema);
  let types = [schema.type ?? []].flat();
  if (types.length === 0) types = values.map(nameType);
  if (types.length === 0 && schema.properties) types = ["object"];
  if (types.length === 0 && (schema.items || schema.prefixItems)) types = ["array"];
  const known = [...new Set(types)].filter((type) => TYPES.includes(String(type))) as string[];
  const listed = known.filter((type) => values.some((value) => hasType(value, type)));
  return listed.length > 0 ? listed : known;
}

/** A schema of one type, with only the keywords that every provider takes for that type. */
function rewriteTyped(schema: Fields, type: string, walk: Walk, depth: number, within: string[]): Fields {
  const portable: Fields = { type, ...keepBounds(schema, type) };
  const rewriteChild = (child: unknown) => rewrite(child, walk, depth - 1, within);

  if (type === "array") {
    const isTuple = Array.isArray(schema.items) || Array.isArray(schema.prefixItems);
    const items = isTuple ? { anyOf: [schema.prefixItems ?? [], schema.items || []].flat() } : schema.items;
    portable.items = depth > 0 ? rewriteChild(items) : {};
  } else if (type === "object") {
    if (depth > 0) Object.assign(portable, rewriteProperties(schema, rewriteChild));
  } else if (type !== "null") {
    const values = listValues(schema).filter((value) => hasType(value, type));
    if (values.length > 0 && values.length <= MAX_ENUM_VALUES) portable.enum = values;
    if (hasType(schema.default, type)) portable.default = schema.default;
  }

  const hints = DESCRIBED.filter((keyword) => keyword in schema).map((keyword) => `(${keyword}: ${schema[keyword]})`);
  const withHints = type === "null" ? portable : describe(portable, hints.join(" "));
  return describe(withHints, schema.description);
}

/** Keeps the bounds that are whole numbers and that some value can meet. */
function keepBounds(schema: Fields, type: string): Fields {
  const keywords = BOUNDS[type];
  if (!keywords || Number(schema[keywords[0]]) > Number(schema[keywords[1]])) return {};
  const least = type === "string" || type === "array" ? 0 : -Infinity;
  const kept = keywords.filter((keyword) => Number.isSafeInteger(schema[keyword]) && Number(schema[keyword]) >= least);
  return Object.fromEntries(kept.map((keyword) => [keyword, schema[keyword]]));
}

function rewriteProperties(schema: Fields, rewriteChild: (child: unknown) => Fields): Fields {
  const portable: Fields = {};
  if (isRecord(schema.properties)) {
    const children = Object.entries(schema.properties)
      .filter(([, child]) => child !== false)
      .map(([name, child]) => [name, rewriteChild(child)] as const);
    const plain = children.filter(([name]) => !RESERVED_NAMES.includes(name));
    const reserved = children.filter(([name]) => RESERVED_NAMES.includes(name));
    const required = plain.map(([name]) => name).filter((name) => asList(schema.required).includes(name));
    portable.properties = Object.fromEntries(plain);
    if (required.length > 0) portable.required = required;
    if (reserved.length > 0)
      return describe(portable, `More properties: ${JSON.stringify(Object.fromEntries(reserved))}`);
  }
  const others = Object.values(schema.patternProperties ?? {})[0] ?? schema.additionalProperties;
  if (isRecord(others)) portable.additionalProperties = rewriteChild(others);
  else if (others === false) portable.additionalProperties = false;
  return portable;
}

/** One schema for a value that may have any of these forms. */
function joinForms(forms: Fields[]): Fields {
  const flat = forms.flatMap((form) => (form.anyOf as Fields[] | undefined) ?? [form]);
  const distinct = [...new Map(flat.map((form) => [JSON.stringify(form), form])).values()];
  if (distinct.some((form) => !form.type)) return {};
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

/** Puts `description` before any that the schema has. Moonshot refuses one both beside `anyOf` and inside it. */
function describe(schema: Fields, description: unknown): Fields {
  if (typeof description !== "string" || !description) return schema;
  if (!schema.anyOf) return { ...schema, description: [description, schema.description ?? []].flat().join(" ") };
  const forms = schema.anyOf as Fields[];
  const inner = forms.flatMap((form) => {
    if (!form.description) return [];
    return `${form.enum ?? form.type}: ${form.description}`;
  });
  return { anyOf: forms.map(({ description: _, ...form }) => form), description: [description, ...inner].join(" ") };
}

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? [...value] : []);

const listValues = (schema: Fields): unknown[] => ("const" in schema ? [schema.const] : asList(schema.enum));

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === "number" ? Number.isFinite(value) : nameType(value) === type;
}

function nameType(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
