import { type BilingualText, joinPhrases } from "../../core/language.ts";
import { BUNDLED } from "./bundled.ts";
import { m } from "./messages.ts";
import type { Basis, Structure } from "./table.ts";

/** A form has a dozen tables. Past this many columns, a model gets only the names of the rest. */
const COLUMNS_FOR_A_MODEL = 150;

const COMPLETENESS: Record<Basis, "complete" | "standard" | "partial" | "unknown"> = {
  export: "complete",
  dictionary: "standard",
  metadata: "complete",
  "partial-metadata": "partial",
  notes: "partial",
  "name-only": "unknown",
};

export function describeTables(structures: readonly Structure[], brief: boolean): BilingualText {
  let room = brief ? COLUMNS_FOR_A_MODEL : Number.POSITIVE_INFINITY;
  const parts = structures.map((structure, index) => {
    room -= structure.columns.length;
    return room < 0 && index > 0
      ? m.notShown(formatTableTitle(structure), structure.columns.length)
      : describeTable(structure);
  });
  return joinPhrases(parts, "\n\n");
}

export const formatTableTitle = ({ table, name }: Structure): string => (name ? `${table} (${name})` : table);

export const structureToJson = ({ table, family, name, forms, sources, columns }: Structure) => ({
  table,
  product: family,
  name: name ?? null,
  forms: forms.map(({ formId }) => formId),
  completeness: COMPLETENESS[sources[0]?.basis ?? "name-only"],
  sources,
  columns: columns.map((column) => ({ ...column, name: column.name ?? null, type: column.type ?? null })),
});

function describeTable(structure: Structure): BilingualText {
  const { family, forms, sources, columns } = structure;
  const [best = { basis: "name-only", source: BUNDLED }] = sources;
  const formIds = forms.map(({ formId }) => formId).join(", ");
  return joinPhrases([
    joinPhrases(
      [
        formatTableTitle(structure),
        m.families[family],
        formIds !== "" && m.forms(formIds),
        m.columnCount(columns.length),
      ],
      " · ",
    ),
    best.basis === "dictionary" && best.source === BUNDLED ? m.bundledDictionary : m.bases[best.basis](best.source),
    ...columns.map(({ column, name, type, key, remark }) =>
      joinPhrases([`  ${column}`, name ?? "-", type ?? "-", key !== undefined && m.key(key), remark], " | "),
    ),
  ]);
}
