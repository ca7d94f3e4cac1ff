import { CHINESE_PART, type Design, normalizeId } from "./design.ts";
import type { DesignSet, Reference } from "./design-set.ts";

export interface DesignLayer extends Design {
  role: "ancestor" | "own" | "extension";
}

/** Real chains are under ten long. Past this, the rest counts as missing. */
const MAX_GENERATIONS = 100;
const ORDER: readonly Design["part"][] = ["entity", "layout", CHINESE_PART];

/** The designs that make up a form, in the order that they apply: each ancestor and its extensions, then its own. */
export function traceLineage(
  designSet: DesignSet,
  { family, id: own }: Reference,
): { layers: DesignLayer[]; missing: string[] } {
  const layers: DesignLayer[] = [];
  const missing: string[] = [];
  const seen = new Set<string>();

  function visit(spelt: string, role: DesignLayer["role"], generation: number): void {
    const id = normalizeId(family, spelt);
    if (seen.has(id)) return;
    seen.add(id);
    const stored = generation < MAX_GENERATIONS ? designSet.parts({ family, id }) : [];
    const parts = ORDER.flatMap((name) => stored.find(({ part }) => part === name) ?? []);
    if (role !== "own" && parts.some((part) => isDisabled(designSet, part))) return;

    const [first] = parts;
    for (const ancestor of first?.ancestors ?? []) visit(ancestor, role === "own" ? "ancestor" : role, generation + 1);
    // A layout or a translation alone has no fields, so the design still counts as missing.
    if (first?.part !== "entity" && !first?.borrowsEntity) missing.push(spelt);
    layers.push(...parts.map((part) => ({ ...part, role })));
    for (const extension of listExtensions(id)) visit(extension, role === "own" ? "extension" : role, generation + 1);
  }

  // The order among sibling extensions is not known, so it is made the same every time.
  const listExtensions = (id: string) =>
    designSet
      .find("extends", id)
      .filter((other) => other.family === family && designSet.parts(other).some((part) => extendsForm(part, id)))
      .map((other) => other.id)
      .sort();

  visit(own, "own", 0);
  return { layers, missing };
}

/** What fenabled means is only inferred, so an extension counts as disabled only where its original is marked enabled. */
const isDisabled = (designSet: DesignSet, { family, part, enabled, extends: original }: Design) =>
  enabled === false &&
  original !== undefined &&
  designSet.parts({ family, id: original }).some((other) => other.part === part && other.enabled);

const extendsForm = (design: Design, id: string) => normalizeId(design.family, design.extends ?? "") === id;
