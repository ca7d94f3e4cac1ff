import { groupBy } from "../../core/groups.ts";
import { type BilingualText, composeText, joinPhrases, type Phrase } from "../../core/language.ts";
import { type Entity, type Form, type FormField, formatFormTitle, lacksPropertyNames, type Plugin } from "./form.ts";
import { m } from "./messages.ts";

export interface FormView {
  /** Those of the form's fields to list. */
  fields: readonly FormField[];
  most?: number;
  sql: boolean;
  operations: boolean;
  detail: boolean;
}

/** An overview of a large form would fill a model's context. */
export const OVERVIEW_FIELDS = 120;

export function describeForm(form: Form, view: FormView): BilingualText {
  const shown = view.fields.slice(0, view.most);
  const byEntity = new Map<string | null, FormField[]>(form.entities.map(({ key }) => [key, []]));
  for (const [key, fields] of groupBy(shown, ({ entity }) => entity)) byEntity.set(key, fields);
  const entities = new Map(form.entities.map((entity) => [entity.key as string | null, entity]));
  return joinPhrases([
    describeHeading(form),
    ...listCaveats(form),
    lacksPropertyNames(form) && m.noProperties,
    form.family === "cosmic" ? m.cosmicAccess : m.enterpriseAccess,
    shown.length > 0 && m.legend(form.family === "enterprise", view.sql),
    ...[...byEntity].flatMap(([key, fields]) => [
      describeEntity(key, entities.get(key), view.sql),
      ...fields.map((field) => describeField(field, form, view)),
    ]),
    view.fields.length > shown.length && m.moreFields(view.fields.length - shown.length),
    form.fields.length > 0 && !shown.length && m.noFieldMatches,
    ...(view.operations ? describeOperations(form) : []),
  ]);
}

export function summariseForm(form: Form): BilingualText {
  const table = form.entities.find(({ kind }) => kind === "head")?.table;
  const missing = form.missingAncestors.length > 0 && m.missingCount(form.missingAncestors.length);
  return joinPhrases([formatFormTitle(form), m.fieldCount(form.fields.length), table ?? false, missing], " · ");
}

const describeHeading = (form: Form) =>
  joinPhrases(
    [
      formatFormTitle(form),
      form.family === "cosmic" ? m.cosmic : m.enterprise,
      form.extends !== null && m.extension(form.extends.formId ?? form.extends.id),
      form.subsystem ?? false,
      form.dbRoute !== null && `dbRoute ${form.dbRoute}`,
      m.fieldCount(form.fields.length),
    ],
    " · ",
  );

const listCaveats = ({ missingAncestors, parentUnknown, unresolvedEdits, roughTables, extends: original }: Form) => [
  original !== null && !original.formId && m.originalUnknown(original.id),
  missingAncestors.length > 0 && m.missingAncestors(missingAncestors),
  parentUnknown && m.parentUnknown,
  unresolvedEdits > 0 && m.unresolvedEdits(unresolvedEdits),
  roughTables && m.roughTables,
];

function describeEntity(key: string | null, entity: Entity | undefined, sql: boolean): Phrase {
  if (!entity) return key === null ? m.unknownEntity : `[${key}]`;
  const { kind, name, property, parent, table, primaryKey } = entity;
  return joinPhrases(
    [
      composeText((t) => `[${key}] ${t(m.kinds[kind])}${parent ? ` < ${parent}` : ""}`),
      kind !== "head" && (name ?? false),
      property !== null && m.property(property),
      sql && m.table(table ?? "?"),
      sql && primaryKey !== null && m.primaryKey(primaryKey),
    ],
    " · ",
  );
}

function describeField(field: FormField, { family }: Form, { sql, detail }: FormView): BilingualText {
  const { key, property, name, type, size, required, lookup, enumType, options, parts = [], addedBy } = field;
  const values =
    options?.map(({ value, label }) => `${value}=${label ?? "?"}`).join(", ") ?? (enumType && `enum ${enumType}`);
  return joinPhrases(
    [
      `  ${key}`,
      family === "enterprise" && (property ?? "?"),
      name ?? "?",
      detail && size ? `${type}(${size})` : type,
      sql && describeStorage(field),
      ...parts.map((part) => (sql && part.column ? `${part.key}: ${part.column}` : part.key)),
      lookup && (detail || lookup.formId !== null) && `→ ${lookup.formId ?? `id ${lookup.id}`}`,
      detail && values,
      detail && required && m.required,
      detail && addedBy !== undefined && m.addedBy(addedBy),
    ],
    " | ",
  );
}

function describeStorage({ storage, table, column, parts }: FormField): Phrase {
  if (storage === "none") return m.noColumn;
  if (storage === "unknown") return m.columnNotStated;
  if (storage === "own") return m.ownTable(table ?? "?");
  return column || !parts ? `${table ?? "?"}.${column}` : (table ?? "?");
}

const describeOperations = ({ operations, plugins }: Form) => [
  m.operations(operations.map(({ key, name }) => (name ? `${key} (${name})` : key)).join(", ") || "-"),
  plugins.length > 0 && m.plugins,
  ...plugins.map((plugin) => composeText((t) => `  ${plugin.className} | ${t(describePlace(plugin))}`)),
];

export const describePlace = ({ place, operation = "", python, enabled }: Plugin): BilingualText =>
  joinPhrases(
    [
      place === "operation" ? m.onOperation(operation) : m.places[place],
      python && "Python",
      enabled === false && m.disabled,
      enabled === null && m.notMarkedEnabled,
    ],
    ", ",
  );
