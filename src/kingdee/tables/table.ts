import type { Family } from "../product.ts";

/** What one source says about a table. Imported ones are stored, so a change of shape needs a migration in imported.ts. */
export interface TableDescription {
  family: Family;
  table: string;
  name?: string;
  forms: { formId: string; name?: string }[];
  basis: Basis;
  source: string;
  columns: TableColumn[];
}

/** What a description rests on, the most reliable first. */
export const BASES = ["export", "dictionary", "metadata", "partial-metadata", "notes", "name-only"] as const;

export type Basis = (typeof BASES)[number];

export interface TableColumn {
  column: string;
  name?: string;
  type?: string;
  /** Its values, or the form that it refers to. */
  remark?: string;
  /** The field's key, for plugins. */
  key?: string;
}

/** What all sources together say. */
export interface Structure extends Omit<TableDescription, "basis" | "source"> {
  sources: Pick<TableDescription, "basis" | "source">[];
}

/** An export from the user's own database settles which columns exist; other sources then only describe them. */
export function combineDescriptions(tables: readonly TableDescription[]): Structure | undefined {
  const ranked = tables.toSorted((a, b) => BASES.indexOf(a.basis) - BASES.indexOf(b.basis));
  const [best] = ranked;
  if (!best) return undefined;
  const columns = new Map<string, TableColumn>();
  for (const { basis, columns: listed } of ranked) {
    for (const column of listed) {
      const earlier = columns.get(column.column.toLowerCase());
      const mayAddColumns = best.basis !== "export" || basis === "export";
      if (earlier || mayAddColumns) columns.set(column.column.toLowerCase(), fillGaps(earlier ?? column, column));
    }
  }
  const distinct = <T>(items: T[], key: (item: T) => string) => [
    ...new Map(items.map((item) => [key(item), item])).values(),
  ];
  return {
    family: best.family,
    table: best.table,
    name: ranked.find(({ name }) => name)?.name,
    forms: distinct(
      ranked.flatMap(({ forms }) => forms),
      ({ formId }) => formId.toLowerCase(),
    ),
    columns: [...columns.values()],
    sources: distinct(
      ranked.map(({ basis, source }) => ({ basis, source })),
      ({ basis, source }) => basis + source,
    ),
  };
}

const fillGaps = (first: TableColumn, other: TableColumn): TableColumn => ({
  column: first.column,
  name: first.name ?? other.name,
  type: first.type ?? other.type,
  remark: first.remark ?? other.remark,
  key: first.key ?? other.key,
});

/** The words that a table is found by, in lower case. `采购订单-主表` is also found as `采购订单`. */
export const listTableNames = ({ table, name, forms }: TableDescription): string[] =>
  [table, name, name?.replace(/-[^-]*表$/, ""), ...forms.flatMap((form) => [form.formId, form.name])].flatMap((word) =>
    word ? word.toLowerCase() : [],
  );

/** `varchar(80)` or `numeric(23,10)`. The length of other types, such as 64 for int8, says nothing. */
export function formatColumnType(type: string | undefined, length?: string, precision?: string, scale?: string) {
  if (!type || type.includes("(")) return type || undefined;
  const size = parseSize(length);
  if (/char|binary/i.test(type) && size) return `${type}(${size})`;
  const digits = parseSize(precision) ?? size;
  const isDecimal = /^(?:numeric|decimal|number)$/i.test(type);
  return isDecimal && digits ? `${type}(${digits},${parseSize(scale) ?? 0})` : type;
}

/** A size is a whole number, so "2,000" and "2.000" are both 2000. Zero, and SQL Server's -1 for MAX, are no size. */
function parseSize(text = ""): number | undefined {
  const size = Number(text.normalize("NFKC").replace(/[.,'\s](?=\d{3}(?!\d))/g, ""));
  return size > 0 ? size : undefined;
}
