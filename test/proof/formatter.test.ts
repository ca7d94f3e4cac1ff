// A check whose formatter and tests are one step, so that kcode cannot run the tests alone.
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { optionalProgram } from "../support/programs.ts";
import { BLIND, BUGGY, CHECK, changedProject as createChangedProject, FIXED, SUM, testFile } from "./support.ts";

const ADD = "src/add.mjs";
const TEST = "test/add.test.mjs";
const FORMATTER = `${resolve("node_modules/.bin/biome")} format src`;
/** The sandbox would hide the formatter where the checkout lies in /tmp. */
const SHOW_FORMATTER = { settings: { sandbox: { writable: [resolve("node_modules")] } } };
const changedProject = (before, after) => createChangedProject(before, after, SHOW_FORMATTER);
const script = (...steps) => ({ "check.sh": `set -e\n${steps.join("\n")}\n` });

test("a fix is proved, and the function that no test calls is named", async () => {
  const project = await changedProject(
    { [ADD]: BUGGY, [TEST]: testFile(SUM), ...script(FORMATTER, CHECK) },
    { [ADD]: `${FIXED}export const half = (n) => n / 2;\n` },
  );
  expect(await project.prove("sh check.sh")).toMatchObject({
    verdict: "proved",
    noticed: 1,
    unnoticed: [{ line: 2, fault: "n / 2 → n * 2" }],
  });
});

test.each([
  ["a search for the new line", `grep -q '^export const add = (a, b) => a + b' ${ADD}`],
  ["a search for the old text", `if grep -q 'a - b' ${ADD}; then exit 1; fi`],
  ["a comparison of the text", `cmp ${ADD} test/expected.txt`],
])("%s beside it proves nothing", async (_, step) => {
  const project = await changedProject(
    { [ADD]: BUGGY, [TEST]: testFile(BLIND), "test/expected.txt": FIXED, ...script(FORMATTER, CHECK, step) },
    { [ADD]: FIXED },
  );
  expect(await project.prove("sh check.sh")).toMatchObject({ verdict: "unproved" });
});

test("the formatter alone does not prove a change of layout", async () => {
  const project = await changedProject(
    { [ADD]: FIXED.replace("a + b", "a+b"), ...script(FORMATTER) },
    { [ADD]: FIXED },
  );
  expect(await project.prove("sh check.sh")).toMatchObject({ verdict: "unproved", reason: "no_fault_noticed" });
});

test.skipIf(!(await optionalProgram("rustfmt")))(
  "in a compiled language, only a test that asserts proves",
  async () => {
    const source = (operator) => `pub fn add(a: i32, b: i32) -> i32 {\n    a ${operator} b\n}\n`;
    const program = (body) => `include!("../lib.rs");\nfn main() { ${body}; }\n`;
    const steps = script("rustfmt --check lib.rs", "rustc --out-dir target test/main.rs", "target/main");
    const project = await changedProject(
      { "lib.rs": "", ...steps },
      { "lib.rs": source("+"), "test/main.rs": program("assert_eq!(add(2, 3), 5)") },
    );
    if (process.env.HOME) project.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? resolve(process.env.HOME, ".rustup");
    expect(await project.prove("sh check.sh")).toMatchObject({ verdict: "proved", noticed: 1 });
    project.write("test/main.rs", program("add(2, 3)"));
    expect(await project.prove("sh check.sh")).toMatchObject({ verdict: "unproved", reason: "no_fault_noticed" });
  },
  300_000,
);
