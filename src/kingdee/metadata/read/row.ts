/** What stands beside a document: its database row, or its wrapper in a package. */
export type MetadataRow = { [name in keyof typeof COLUMNS]?: string };

/** As in T_META_OBJECTTYPE and t_meta_entitydesign. A package's wrapper has the same names without the F. */
const COLUMNS = {
  id: ["id"],
  number: ["number", "formid"],
  name: ["name"],
  parent: ["baseobjectid", "parentid"],
  inheritPath: ["inheritpath"],
  devType: ["devtype"],
  master: ["masterid"],
  entity: ["entityid"],
  locale: ["localeid"],
  subsystem: ["subsystem", "subsysname", "subsysid"],
  enabled: ["enabled"],
  version: ["version"],
  table: ["tablename"],
  value: ["value"],
  caption: ["caption"],
};

/** The FDEVTYPE of an extension, on both platforms. */
export const EXTENSION_DEV_TYPE = "2";

const NAMES = new Map(
  Object.entries(COLUMNS).flatMap(([name, columns]) =>
    columns.flatMap((column) => [[column, name] as const, [`f${column}`, name] as const]),
  ),
);

/** Kingdee stores a space for "nothing", and query tools write NULL. */
export function readMetadataRow(cells: Iterable<readonly [string, unknown]>): MetadataRow {
  const row: Record<string, string> = {};
  for (const [column, cell] of cells) {
    const name = NAMES.get(column.trim().toLowerCase());
    const value = ["string", "number", "boolean"].includes(typeof cell) ? String(cell).trim() : "";
    if (name && value && value !== "NULL") row[name] ??= value;
  }
  return row;
}

export const splitIds = (path: string | undefined): string[] =>
  (path ?? "")
    .split(",")
    .map((id) => id.trim())
    .filter(Boolean);

/** 2052 is Windows's number for Simplified Chinese. */
export const toLanguagePart = (locale: string) => `language:${locale === "2052" ? "zh_CN" : locale}` as const;
