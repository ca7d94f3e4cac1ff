import { expect, test } from "vitest";
import { RULES } from "../../../../src/kingdee/check/rules/index.ts";
import { checkSnippet } from "../support.ts";

// The rules that need an SDK or metadata have their examples tried in sdk.test.ts and metadata.test.ts.
const EXAMPLES = RULES.filter(({ needs }) => !needs).flatMap(({ name, severity, examples }) =>
  Object.entries(examples).map(([language, pair]) => ({ name, severity, language, ...pair })),
);

test.each(EXAMPLES)(
  "$name tells its $language examples apart",
  async ({ name, severity, language, failing, clean }) => {
    const found = await checkSnippet(name, language, failing);
    expect(found.map((finding) => finding.severity)).toEqual([severity]);
    expect(await checkSnippet(name, language, clean)).toEqual([]);
  },
);

test.each(EXAMPLES)("$name ignores its failing $language example in a comment", async ({ name, language, failing }) => {
  expect(await checkSnippet(name, language, failing.replace(/^/gm, language === "python" ? "# " : "// "))).toEqual([]);
});

test("a private cloud allows reading the environment, and only warns of a view", async () => {
  const context = { deployment: "private" };
  expect(await checkSnippet("environment-access", "java", 'System.getenv("A");', context)).toEqual([]);
  const view = await checkSnippet("create-db-object", "java", 'DB.execute(r, "create view v as select 1");', context);
  expect(view).toMatchObject([{ severity: "warning" }]);
});

test("a finding never repeats the secret", async () => {
  const found = await checkSnippet("hard-coded-secret", "java", 'String password = "Kd@2024x";');
  expect(found).toHaveLength(1);
  expect(JSON.stringify(found)).not.toContain("Kd@2024x");
});
