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

const parsePython = (text) => parseSource({ path: "a.py", language: "python", text });

test.each([
  "parts = text.Split(marks, StringSplitOptions.None)",
  "if flag == Choice.True: pass",
  "if (a and\n    b): pass",
  'row = {"(":\n1, "b": """)\n""", # (\n"c": 1 + \\\n2}',
])("IronPython's %j is no syntax error, and what follows keeps its place", async (statement) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const lines = `def Run():\n\t${statement}\n\tShow(f"{a}")`.split("\n");
    const parsed = await parsePython(lines.join(lineEnd));
    const rules = RULES.filter(({ name }) => name === "python3-syntax");
    expect(parsed.errorLine).toBeUndefined();
    expect(parsed.file.root.text).toContain(statement.replaceAll("\n", lineEnd));
    expect(inspectFile(parsed, rules, {}).findings).toMatchObject([{ line: lines.length, column: 7 }]);
  }
});

test("a real syntax error in IronPython is found on its own line", async () => {
  expect((await parsePython("a = Mode.None\nb = (1 +\n2)\nc = = 3\n")).errorLine).toBe(4);
});
