import fc from "fast-check";
import { expect, test } from "vitest";
import { inspectFile } from "../../../src/kingdee/check/inspect.ts";
import { parseSource } from "../../../src/kingdee/check/parser/parse.ts";
import { RULES } from "../../../src/kingdee/check/rules/index.ts";

test.each(["java", "csharp", "python"])("damaged %s gives findings within the text, and no crash", async (language) => {
  const rules = RULES.filter(({ examples }) => examples[language]);
  const example = fc.constantFrom(...rules.flatMap(({ examples }) => Object.values(examples[language])));
  const damage = fc.tuple(example, example, fc.nat(300), fc.nat(300));
  await fc.assert(
    fc.asyncProperty(damage, async ([first, second, cut, resume]) => {
      const text = first.slice(0, cut) + second.slice(resume % second.length);
      const { findings } = inspectFile(
        await parseSource({ path: "a", language, text }, { isSnippet: true }),
        rules,
        {},
      );
      const lines = text.split("\n");
      for (const { line, column } of findings) expect(lines[line - 1][column - 1]).toBeDefined();
    }),
    { numRuns: 300 },
  );
});
