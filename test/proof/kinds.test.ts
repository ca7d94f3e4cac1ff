import { expect, test } from "vitest";
import { findCheckScripts } from "../../src/proof/check-scripts.ts";
import { classifyPath } from "../../src/proof/kinds.ts";
import { findMixedFile } from "../../src/proof/mixed-files.ts";

const EXAMPLES = {
  test: `src/test/java/a/Foo.java tests/data/a.json calc_test.go test_calc.py a/b.spec.tsx Plugin.Tests/Rules.cs OrderIT.java
    fixtures/sum.txt out.expected.json src/__snapshots__/a.snap conftest.py vitest.config.ts t/calc.t src/integrationTest/A.kt
    cart_spec.rb app.e2e-spec.ts`,
  code: `src/main/java/ProductSpec.java src/main/java/test/PingTest.java AUDIT.java contest/latest.py src/snapshots/store.ts
    repair.sql Order.pas page.html deploy.sh openapi/spec.py product_spec.go api-spec.ts src/app/app.config.ts`,
  other: `README.md pom.xml build.gradle package.json setup.py Plugin.Tests/Plugin.Tests.csproj .gitignore web.config LICENSE
    src/main/resources/app.properties rollup.config.js docs/test-plan.md`,
};

test.each(Object.entries(EXAMPLES))("these are %s", (kind, paths) => {
  expect(paths.split(/\s+/).filter((path) => classifyPath(path) !== kind)).toEqual([]);
});

test("a file with no extension is code if it is a script", () => {
  expect(classifyPath("bin/deploy", Buffer.from("#!/bin/sh\n"))).toBe("code");
});

test("the scripts that a check goes through are found, and the product that they start is not one", () => {
  const files = {
    "package.json": JSON.stringify({
      scripts: { test: "npm run inner", inner: "sh scripts/check.sh", other: "./verify" },
    }),
    "scripts/check.sh": "./deploy.sh --dry-run && make all && node src/cli.js",
  };
  const isScript = findCheckScripts("npm test", (path) => files[path]);
  const paths = ["scripts/check.sh", "Makefile", "deploy.sh", "src/cli.js", "verify"];
  expect(paths.filter(isScript)).toEqual(["scripts/check.sh", "Makefile"]);
});

const surefire = (inner) => `<plugin><artifactId>maven-surefire-plugin</artifactId>${inner}</plugin>`;

test.each([
  [
    "pyproject.toml",
    'v = 1\n[tool.pytest.ini_options]\nx = [\n  "a",\n]\n[z]\n',
    'v = 2\n[tool.pytest.ini_options]\naddopts = "-k no"\n[z]\n',
  ],
  ["build.gradle", "v = 1\ntest {\n  useJUnit()\n}\n", "v = 2\ntest {\n  filter {\n    exclude 'A'\n  }\n}\n"],
  ["pom.xml", `v = 1 ${surefire("")}`, `v = 2 ${surefire("<configuration><skip>true</skip></configuration>")}`],
  ["pom.xml", "v = 1", "v = 2<skipTests>true</skipTests>"],
])("the runner's settings in %s go back, and the rest stays", (path, before, after) => {
  expect(findMixedFile(path).combine(after, before)).toBe(before.replace("v = 1", "v = 2"));
});
