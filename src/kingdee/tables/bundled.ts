import { readFileSync } from "node:fs";
import { resolvePackageFile } from "../../core/package.ts";
import type { Family } from "../product.ts";
import type { Basis, TableDescription } from "./table.ts";

export const BUNDLED = "kcode";

/** The few public structures that ship with kcode. assets/tables/NOTICE.md says where each is from. */
export function readBundledTables(): TableDescription[] {
  const tables = new Map<string, TableDescription>();
  for (const [family, table = "", name, formId = "", formName, basis] of readRows("tables.tsv")) {
    const forms = [{ formId, name: formName }];
    tables.set(table, {
      family: family as Family,
      table,
      name,
      forms,
      basis: basis as Basis,
      source: BUNDLED,
      columns: [],
    });
  }
  for (const [table = "", column = "", name, type] of readRows("columns.tsv")) {
    tables.get(table)?.columns.push({ column, name, type });
  }
  return [...tables.values()];
}

/** Enterprise's standard forms, whose tables are not known. */
export const readEnterpriseForms = (): { formId: string; name: string; module: string }[] =>
  readRows("enterprise-forms.tsv").map(([formId = "", name = "", domain, module]) => ({
    formId,
    name,
    module: [domain, module].filter(Boolean).join(" / "),
  }));

const readRows = (file: string) =>
  readFileSync(resolvePackageFile(`assets/tables/${file}`), "utf8")
    .split(/\r?\n/)
    .slice(1, -1)
    .map((line) => line.split("\t").map((cell) => cell || undefined));
