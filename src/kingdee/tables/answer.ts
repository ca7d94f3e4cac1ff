import { Failure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { findNearest } from "../../core/nearest.ts";
import type { Evidence } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { sameName } from "../metadata/form.ts";
import type { KingdeeContext } from "../module.ts";
import type { Family, Product } from "../product.ts";
import { FORM, TABLES } from "../profile/labels.ts";
import { readEnterpriseForms } from "./bundled.ts";
import { m } from "./messages.ts";
import { describeTables, formatTableTitle, structureToJson } from "./show.ts";
import { getModulePrefix, listFamilies, openStructures, type Structures } from "./structures.ts";
import type { Structure } from "./table.ts";

interface Arguments {
  table?: string;
  product?: Product;
  import?: string;
}

/** Without these, `dbo.[T_SAL_ORDER]` is `T_SAL_ORDER`. */
const SCHEMA_AND_QUOTES = /^(?:\w+|\[\w+\]|"\w+")\.|["[\]`]/g;
const MOST_SUGGESTIONS = 15;

/** `kd_table`. */
export async function answerTable(
  { project, target, facts }: KingdeeContext,
  { table, product, import: path }: Arguments,
  { signal, origin }: ToolContext,
): Promise<ToolResult> {
  const { family } = await target(product);
  const wanted = table?.trim().replace(SCHEMA_AND_QUOTES, "");
  if (path) {
    // An export counts as complete and changes later answers, so a reading agent may not bring one in.
    if (origin !== "user") throw new Failure("not_allowed", m.userImports(path));
    const result = await runImport(project, path, family, signal);
    if (!wanted || result.failed) return result;
  }
  if (!wanted) throw new Failure("invalid_call", m.nameATable);

  const structures = await openStructures(project);
  try {
    const found = listFamilies(family).flatMap((each) => findTables(structures, each, wanted));
    const [first] = found;
    if (!first) return reportUnknownTable(structures, family, wanted);
    const summary = found.length === 1 ? formatTableTitle(first) : m.tableCount(found.length);
    const text = describeTables(found, origin === "model");
    const evidence = toEvidence(found, text, await facts());
    return { text, summary, data: { tables: found.map(structureToJson) }, evidence };
  } finally {
    structures.close();
  }
}

async function runImport(
  project: Project,
  path: string,
  family: Family | undefined,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { tables, unread } = await (await import("./import.ts")).importTables(project, path, family, signal);
  const imported = new Set(tables.map(({ table }) => table.toLowerCase())).size;
  const summary = m.imported(imported, path, unread.length);
  const problems = unread.map(({ path, reason }) => ({ path, message: localize(reason, project.language) }));
  const text = joinPhrases([...unread.slice(0, MOST_SUGGESTIONS).map(({ reason }) => reason), summary]);
  return { text, summary, data: { tables: [], imported, problems }, failed: unread.length > 0 };
}

/** The user's own export settles a run's tables, and their form, unless the run is about another form. */
function toEvidence(found: Structure[], content: Phrase, known: Record<string, string>): Evidence | undefined {
  const exported = found.filter(({ sources }) => sources.some(({ basis }) => basis === "export"));
  if (exported.length === 0) return undefined;
  const forms = exported.flatMap((structure) => structure.forms);
  const [formId, ...others] = new Set(forms.map((form) => form.formId));
  const target = known[FORM]?.toLowerCase();
  const isTarget = (name: string | undefined) => name && target?.includes(name.toLowerCase());
  if (target && formId && !forms.some((form) => isTarget(form.formId) || isTarget(form.name))) return undefined;

  const facts: Record<string, string> = {};
  if (formId && others.length === 0) facts[FORM] = formId;
  facts[TABLES] = exported.map(({ table }) => table).join(", ");
  // It has no subjects, since columns say nothing of the field keys that a plugin needs.
  return { kind: "data-source", file: "tables.txt", content, passed: true, subjects: [], inputs: [], facts };
}

/** The table of this name, or else the tables of the form of this name, with its main table first. */
function findTables({ table, named }: Structures, family: Family, wanted: string): Structure[] {
  const word = wanted.toLowerCase();
  const exact = table(family, word);
  if (exact) return [exact];
  const rank = ({ name }: Structure) => Number(!name?.endsWith("主表"));
  return named(family, word)
    .flatMap((name) => table(family, name) ?? [])
    .sort((a, b) => rank(a) - rank(b));
}

function reportUnknownTable(structures: Structures, family: Family | undefined, wanted: string): ToolResult {
  const word = wanted.toLowerCase();
  const families = listFamilies(family);
  const elsewhere = listFamilies(undefined)
    .filter((other) => !families.includes(other))
    .flatMap((other) => findTables(structures, other, wanted));
  // The same business object usually has the same Chinese name in both products.
  const titles = elsewhere.flatMap(({ forms }) => forms.flatMap(({ name }) => name ?? [])).slice(0, 1);
  const similar = families
    .flatMap((each) => {
      const names = [
        ...titles.flatMap((title) => structures.named(each, title.toLowerCase())),
        ...structures.containing(each, word, MOST_SUGGESTIONS),
        ...findNearest(word, [
          ...structures.imported.startingWith(each, getModulePrefix(word)),
          ...structures.containing(each, getModulePrefix(word), 100),
        ]),
      ];
      return [...new Set(names)].flatMap((name) => structures.table(each, name) ?? []);
    })
    .slice(0, MOST_SUGGESTIONS);

  const standard = readEnterpriseForms();
  const exact = standard.filter(({ formId, name }) => sameName(formId, word) || name === wanted);
  const partly = family === "cosmic" ? [] : standard.filter(({ name }) => name.includes(wanted));
  const forms = (exact.length ? exact : partly).slice(0, MOST_SUGGESTIONS);
  const [other] = elsewhere;
  return {
    text: joinPhrases([
      m.unknownTable(wanted),
      other && m.belongsElsewhere(other.table, other.family),
      ...forms.map(({ formId, name, module }) => m.standardForm(formId, name, module)),
      similar.length > 0 && m.similar,
      ...similar.map((structure) => `  ${formatTableTitle(structure)}`),
      m.howToLearn,
    ]),
    summary: m.unknownTable(wanted),
    failed: true,
    data: {
      tables: [],
      elsewhere: elsewhere.map(({ table, family: product }) => ({ table, product })),
      suggestions: similar.map(({ table }) => table),
      forms: forms.map((form) => ({ ...form, product: "enterprise" })),
    },
  };
}
