import fc from "fast-check";
import { expect, test } from "vitest";
import { createSession } from "../../src/app/lifecycle.ts";
import { toPortableSchema } from "../../src/core/portable-schema.ts";
import { compile } from "../../src/core/schema.ts";
import { scratch } from "../support/folder.ts";
import { findSchemaFault } from "../support/profiles.ts";

const TEXT = { type: "string" };
const WHOLE = { type: "integer" };
const rewriteProperty = (value, root = {}) =>
  toPortableSchema({ type: "object", properties: { value }, ...root }).properties.value;

test("every tool of kcode goes out in a form that all providers take, with all its arguments", async () => {
  const { registry } = createSession(await scratch().open(), () => {});
  const tools = [...(await registry.listTools("anyone")), ...(await registry.listTools("model"))];
  await registry.close();
  expect(tools.length).toBeGreaterThan(20);
  for (const { name, parameters } of tools) {
    const portable = toPortableSchema(parameters);
    expect(findSchemaFault(portable), name).toBeUndefined();
    expect(name).toMatch(/^[a-z][\w-]{2,63}$/);
    expect(Object.keys(portable.properties), name).toEqual(Object.keys(parameters.properties ?? {}));
    expect(new Set(portable.required), name).toEqual(new Set(parameters.required));
  }
});

test.each([
  [{ enum: ["a", "b"] }, { type: "string", enum: ["a", "b"] }],
  [{ const: true }, { type: "boolean", enum: [true] }],
  [{ enum: ["a", null] }, { anyOf: [{ type: "string", enum: ["a"] }, { type: "null" }] }],
  [
    { type: ["string", "integer"], description: "Id." },
    { anyOf: [TEXT, WHOLE], description: "Id." },
  ],
  [
    { type: "string", oneOf: [{ minLength: 1 }] },
    { type: "string", minLength: 1 },
  ],
  [
    { type: "array", items: [TEXT, WHOLE] },
    { type: "array", items: { anyOf: [TEXT, WHOLE] } },
  ],
  [
    { type: "array", prefixItems: [WHOLE, WHOLE], items: false },
    { type: "array", items: WHOLE },
  ],
  [{ type: "array" }, { type: "array", items: {} }],
  [
    { type: "string", format: "date", description: "Day." },
    { type: "string", description: "Day. (format: date)" },
  ],
  [{ type: "number", maximum: 1.7e308, default: null }, { type: "number" }],
  [{ $ref: "https://example.com/schema", description: "Far." }, { description: "Far." }],
  [{ type: "string", minLength: 9, maxLength: 1 }, TEXT],
  [
    { properties: { required: TEXT }, required: ["required"] },
    { type: "object", properties: {}, description: 'More properties: {"required":{"type":"string"}}' },
  ],
  [true, {}],
])("%j becomes %j", (given, expected) => {
  expect(rewriteProperty(given)).toEqual(expected);
});

test("alternatives at the root keep their properties, and require only what all of them do", () => {
  const shape = (kind, name) => ({ properties: { kind: { const: kind }, [name]: TEXT }, required: ["kind", name] });
  expect(toPortableSchema({ oneOf: [shape("file", "path"), shape("web", "url")] })).toEqual({
    type: "object",
    properties: { kind: { anyOf: ["file", "web"].map((kind) => ({ ...TEXT, enum: [kind] })) }, path: TEXT, url: TEXT },
    required: ["kind"],
  });
});

test("references are written out, up to where they recur", () => {
  const $defs = { Node: { type: "object", properties: { name: TEXT, next: { $ref: "#/$defs/Node" } } } };
  expect(rewriteProperty({ allOf: [{ $ref: "#/$defs/Node" }] }, { $defs })).toEqual({
    type: "object",
    properties: { name: TEXT, next: { type: "object" } },
  });
});

test.each(["properties", "allOf", "anyOf"])("references that multiply through %s stay small", (keyword) => {
  const level = (index) => {
    const children = Array(10).fill({ $ref: `#/$defs/${index + 1}` });
    return { type: "object", [keyword]: keyword === "properties" ? { ...children } : children };
  };
  const portable = toPortableSchema({
    $ref: "#/$defs/0",
    $defs: { ...Array.from({ length: 30 }, (_, n) => level(n)) },
  });
  expect([findSchemaFault(portable), JSON.stringify(portable).length < 100_000]).toEqual([undefined, true]);
});

const value = fc.constantFrom("a", "", 1, 2.5, true, null, [], ["a", 1], {}, { a: "a" }, { a: 1, b: [] });
const type = fc.constantFrom("string", "integer", "number", "boolean", "null", "array", "object");
const { schema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 2 }, fc.record({ type }), tie("schema"));
  const children = fc.array(child, { minLength: 1, maxLength: 2 });
  const keywords = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.uniqueArray(fc.constantFrom("a", 1, 2.5, true, null), { minLength: 1 }),
    description: fc.constant("Words."),
    properties: fc.dictionary(fc.constantFrom("a", "b"), child, { noNullPrototype: true }),
    required: fc.subarray(["a", "b"]),
    items: child,
    anyOf: children,
    oneOf: children,
    allOf: children,
    $ref: fc.constantFrom("#", "#/properties/value"),
  };
  const some = fc.subarray(Object.keys(keywords), { maxLength: 3 });
  return { schema: some.chain((names) => fc.record(Object.fromEntries(names.map((name) => [name, keywords[name]])))) };
});

test("any schema becomes one that all providers take", () => {
  fc.assert(fc.property(schema, (given) => void expect(findSchemaFault(toPortableSchema(given))).toBeUndefined()));
});

test("a value of a stated type that was allowed is still allowed", () => {
  const typed = fc.record({ type: fc.uniqueArray(type, { minLength: 1 }), items: fc.record({ type }) });
  const union = fc.oneof(typed, fc.record({ oneOf: fc.array(typed, { minLength: 1, maxLength: 3 }) }));
  fc.assert(
    fc.property(union, value, (given, sample) => {
      fc.pre(compile(given).check(sample));
      expect(compile(rewriteProperty(given)).check(sample)).toBe(true);
    }),
  );
});
