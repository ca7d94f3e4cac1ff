import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_DESIGNS, withDesigns } from "../../../src/kingdee/metadata/design-set.ts";
import { mergeLayers } from "../../../src/kingdee/metadata/merge.ts";
import { resolveForm } from "../../../src/kingdee/metadata/resolve.ts";

const value = fc.constantFrom("x", "y", "", null);
const change = fc.record({
  kind: fc.constant("field"),
  id: fc.constantFrom("a", "b", "c"),
  action: fc.constantFrom(undefined, "edit", "edit", "remove"),
  values: fc.record({ key: value, name: value, column: value }, { requiredKeys: [] }),
});
const layers = fc.array(fc.record({ elements: fc.array(change, { maxLength: 5 }) }), { minLength: 1, maxLength: 5 });

test("each value is the last one stated since its element was last added or removed", () => {
  fc.assert(
    fc.property(layers, (all) => {
      const before = structuredClone(all);
      const merged = mergeLayers(all);
      for (const id of ["a", "b", "c"]) {
        const history = all.flatMap(({ elements }) => elements).filter((element) => element.id === id);
        const life = history.slice(
          Math.max(
            0,
            history.findLastIndex(({ action }) => action !== "edit"),
          ),
        );
        const stated = life.filter(({ action }) => action !== "remove");
        const found = merged.find((item) => item.id === id);
        expect(found !== undefined).toBe(stated.length > 0);
        expect(found?.addedBy !== undefined).toBe(life.length > 0 && life[0].action === undefined);
        for (const name of ["key", "name", "column"]) {
          expect(found?.values[name]).toBe(stated.findLast(({ values }) => name in values)?.values[name] ?? undefined);
        }
      }
      expect(all).toEqual(before);
    }),
  );
});

test("a form is the same in whatever order its ancestors and extensions were parsed", () => {
  const family = layers.chain((all) => {
    const ids = all.map((_, index) => `f${index}`);
    const design = (id, ancestors, elements) => ({
      family: "cosmic",
      id,
      part: "entity",
      ancestors,
      elements,
      source: { label: id },
    });
    const designs = all.flatMap(({ elements }, index) => [
      design(ids[index], ids.slice(0, index), elements),
      ...["p", "q"].map((name, at) => ({
        ...design(name + index, ids.slice(0, index + 1), elements.slice(at).reverse()),
        extends: ids[index],
      })),
    ]);
    return fc.tuple(fc.constant(designs), fc.shuffledSubarray(designs, { minLength: designs.length }));
  });
  fc.assert(
    fc.property(family, ([designs, shuffled]) => {
      const resolve = (order) => resolveForm(withDesigns(NO_DESIGNS, order), designs.at(-3));
      expect(resolve(shuffled)).toEqual(resolve(designs));
      expect(resolve(shuffled).sources.map(({ label }) => label)).toEqual(designs.map(({ id }) => id));
    }),
  );
});
