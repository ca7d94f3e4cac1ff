import { readFileSync } from "node:fs";
import { resolvePackageFile } from "../../core/package.ts";
import type { Family } from "../subject.ts";
import type { Basis, TableDescription } from "./table.ts";

export const BUNDLED = "kcode";

/** The few public structures that ship with kcode. assets/tables/NOTICE.md says where each is from. */
export function bundledTables(): TableDescription[] {
  const tables = new Map<string, TableDescription>();
  for (const [family, table = "", name, formId = "", formName, basis] of rowsOf("tables.tsv")) {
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
  for (const [table = "", column = "", name, type] of rowsOf("columns.tsv")) {
    tables.get(table)?.columns.push({ column, name, type });
  }
  return [...tables.values()];
}

/** Enterprise's standard forms, whose tables are not known. */
export const enterpriseForms = (): { formId: string; name: string; module: string }[] =>
  rowsOf("enterprise-forms.tsv").map(([formId = "", name = "", domain, module]) => ({
    formId,
    name,
    module: [domain, module].filter(Boolean).join(" / "),
  }));

const rowsOf = (file: string) =>
  readFileSync(resolvePackageFile(`assets/tables/${file}`), "utf8")
    .split(/\r?\n/)
    .slice(1, -1)
    .map((line) => line.split("\t").map((cell) => cell || undefined));
