import type { Family } from "../product.ts";
import type { Design } from "./design.ts";

/** Names all the parts of one form. */
export interface Reference {
  family: Family;
  id: string;
}

export type TermKind = "name" | "table" | "plugin" | "extends";

/** Designs to resolve forms from. */
export interface DesignSet {
  parts(reference: Reference): Design[];
  /** The designs that have this term, whatever its case, the latest first. */
  find(kind: TermKind, term: string): Reference[];
}

export const NO_DESIGNS: DesignSet = { parts: () => [], find: () => [] };

/** What a design can be found by, in lower case. */
export function listSearchTerms(design: Design): [TermKind, string][] {
  if (design.part === "lookup" || design.part === "enum") return [];
  const elements = design.elements.flatMap((element) => [element, ...(element.children ?? [])]);
  const terms: [TermKind, string | null | undefined][] = [
    ["name", design.id],
    ["name", design.formId],
    ["name", design.name],
    ["extends", design.extends],
  ];
  for (const { kind, values } of elements) {
    terms.push(kind === "plugin" ? ["plugin", values.key] : ["table", values.table]);
    terms.push(["plugin", values.script]);
  }
  return terms.flatMap(([kind, term]) => (term ? [[kind, term.toLowerCase()]] : []));
}

/** A view of `below` in which these designs replace the same parts of the same forms. Nothing is stored. */
export function withDesigns(below: DesignSet, designs: readonly Design[]): DesignSet {
  const parts = new Map<string, Map<string, Design>>();
  const terms = new Map<string, Reference[]>();
  for (const design of designs) {
    const earlier = parts.get(getReferenceKey(design)) ?? new Map(below.parts(design).map((part) => [part.part, part]));
    parts.set(getReferenceKey(design), earlier.set(design.part, design));

    for (const term of listSearchTerms(design)) {
      const found = terms.get(term.join(" ")) ?? [];
      found.push(design);
      terms.set(term.join(" "), found);
    }
  }
  return {
    parts: (reference) => [...(parts.get(getReferenceKey(reference))?.values() ?? below.parts(reference))],
    find: (kind, term) =>
      listDistinctReferences([
        ...(terms.get(`${kind} ${term.toLowerCase()}`) ?? []).toReversed(),
        ...below.find(kind, term),
      ]),
  };
}

export const getReferenceKey = ({ family, id }: Reference): string => `${family} ${id}`;

export const listDistinctReferences = (references: readonly Reference[]): Reference[] => [
  ...new Map(references.map(({ family, id }) => [getReferenceKey({ family, id }), { family, id }])).values(),
];
