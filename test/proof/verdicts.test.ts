import { describe, expect, test } from "vitest";
import { BLIND, BUGGY, CHECK, changedProject, FIXED, listLines, SUM, testFile } from "./support.ts";

const ADD = "src/add.mjs";
const TEST = "test/add.test.mjs";
const NEW = "test/new.test.mjs";
const SHOWS_BUG = { [ADD]: BUGGY, [TEST]: testFile(SUM) };
const HIDES_BUG = { [ADD]: BUGGY, [TEST]: testFile(BLIND) };
const WORKS = { [ADD]: FIXED, [TEST]: testFile(SUM) };
const NO_FIX = { [ADD]: BUGGY.replace("a - b", "(a - b)") };
const HALF = "export function half(n) {\n  return n / 2;\n}\n";

test("a fix is proved, and the function that no test calls is named", async () => {
  const project = await changedProject(SHOWS_BUG, { [ADD]: FIXED + HALF });
  const proof = await project.prove(CHECK, "--sarif", "../lines.sarif");
  expect(proof).toMatchObject({ code: 0, verdict: "proved", noticed: 1, untried: [], changedTests: [] });
  expect(proof.unnoticed).toEqual([{ path: ADD, line: 3, fault: "n / 2 → n * 2" }]);
  expect(proof.message).toMatch(/^Proved\..*does not notice 1 changed line\./);
  expect(proof.stderr).toMatch(/without the change[\s\S]*a fault in src\/add\.mjs:1/);
  expect(JSON.parse(project.read("../lines.sarif")).runs[0].results).toMatchObject([
    {
      ruleId: "unnoticed-line",
      locations: [{ physicalLocation: { artifactLocation: { uri: ADD }, region: { startLine: 3 } } }],
    },
  ]);
  expect(project.git("status", "--porcelain", "--ignored")).toBe(` M ${ADD}\n`);
});

test.each([
  ["a command that checks nothing", SHOWS_BUG, NO_FIX, "echo ok", "unproved", "code_not_read"],
  ["a command that cannot fail", SHOWS_BUG, NO_FIX, `${CHECK} || true`, "unproved", "code_not_read"],
  ["a failure in a pipe", SHOWS_BUG, NO_FIX, `${CHECK} 2>&1 | tail -5`, "failed", undefined],
  ["a test that passes with the bug", HIDES_BUG, { [ADD]: FIXED }, CHECK, "unproved", "passes_without_change"],
  ["a search for the new text", HIDES_BUG, { [ADD]: FIXED }, `grep -q 'a + b' ${ADD}`, "unproved", "no_fault_noticed"],
  ["no change", WORKS, {}, CHECK, "unproved", "nothing_changed"],
  ["a changed document", WORKS, { "README.md": "new\n" }, CHECK, "checked", "no_code"],
  ["a new test alone", WORKS, { [NEW]: testFile(BLIND) }, "node --test", "checked", "no_code"],
  ["a check that rewrites the code", SHOWS_BUG, { [ADD]: FIXED }, `echo >> ${ADD}`, "unproved", "check_changes_files"],
  [
    "a test that only loads the new code",
    WORKS,
    {
      "src/mul.mjs":
        'import { add } from "./add.mjs";\nconst words = new RegExp("a|b");\nexport const mul = (a, b) => add(a, b) * 2;\n',
      [NEW]: 'import { mul } from "../src/mul.mjs";\nmul(2, 3);\n',
    },
    `node ${NEW}`,
    "unproved",
    "no_fault_noticed",
  ],
])("%s", async (_, before, after, command, verdict, reason) => {
  const proof = await (await changedProject(before, after)).prove(command);
  expect([proof.verdict, proof.reason, proof.code]).toEqual([verdict, reason, verdict === "checked" ? 0 : 1]);
});

describe("a check that objects to the text alone", () => {
  const SAME_TEXT = `cmp ${ADD} test/expected.txt`;
  const EXPECTED = { "test/expected.txt": FIXED };

  test("proves no change, and keeps no behaviour", async () => {
    const project = await changedProject({ ...HIDES_BUG, ...EXPECTED }, { [ADD]: FIXED });
    const refused = { code: 1, verdict: "unproved", reason: "faults_refused" };
    expect(await project.prove(`${CHECK} && ${SAME_TEXT}`)).toMatchObject(refused);
    expect(await project.prove(`grep -q '=> a + b;' ${ADD}`)).toMatchObject(refused);
    expect(await project.prove(SAME_TEXT, "--refactor")).toMatchObject(refused);
    project.write(TEST, testFile(BLIND, SUM));
    expect(await project.prove(`${CHECK} && ${SAME_TEXT}`)).toMatchObject({ verdict: "proved", noticed: 1 });
  });

  test("proves nothing in a language with no grammar either", async () => {
    const fixed = "echo $((2 + 3))\n";
    const project = await changedProject({ "sum.sh": "echo 4\n", "test/expected.txt": fixed }, { "sum.sh": fixed });
    expect(await project.prove("cmp sum.sh test/expected.txt")).toMatchObject({ reason: "faults_refused" });
    expect(await project.prove('test "$(sh sum.sh)" = 5')).toMatchObject({ verdict: "proved", noticed: 1 });
  });
});

test("a new file that only has to exist is not proved, though no fault fits in it", async () => {
  const project = await changedProject(WORKS, { "src/save.mjs": "export function save() {}\n" });
  expect(await project.prove("test -f src/save.mjs")).toMatchObject({ verdict: "unproved", reason: "code_not_read" });
});

test("a script's failing step counts for nothing where the check swallows it", async () => {
  const manifest = JSON.stringify({ scripts: { test: `true && ${CHECK}` } });
  const project = await changedProject({ ...SHOWS_BUG, "package.json": manifest }, { [ADD]: FIXED });
  expect(await project.prove("npm test || true")).toMatchObject({ verdict: "unproved", reason: "code_not_read" });
});

test.each([
  ["with a NUL in it", {}, { [ADD]: `${FIXED}export const end = "\0";\n` }],
  ["new below a folder called build", { "src/build/steps/a.mjs": FIXED }, { "src/build/steps/b.mjs": HALF }],
])("a source file %s is code", async (_, before, after) => {
  const project = await changedProject({ ...WORKS, ...before }, { ...after, "README.md": "new\n" });
  expect(await project.prove("true")).toMatchObject({ verdict: "unproved", reason: "code_not_read" });
});

test("with no fault planted, a refactoring is preserved only where no changed line can hold one", async () => {
  const project = await changedProject(WORKS, { [ADD]: FIXED + HALF });
  project.env.KCODE_PROOF_SECONDS = "0";
  const proof = await project.prove(CHECK, "--refactor");
  expect([proof.verdict, proof.reason, listLines(proof.untried)]).toEqual(["unproved", "out_of_time", [`${ADD}:3`]]);

  project.write(ADD, `// Adds two numbers.\n${FIXED}`);
  expect(await project.prove(CHECK, "--refactor")).toMatchObject({
    verdict: "preserved",
    message: expect.stringContaining("No fault was planted"),
  });
});

test("a refactoring is preserved only where it says so, and where the check watches its lines", async () => {
  const project = await changedProject(WORKS, { [ADD]: FIXED.replace("a + b", "b + a") });
  expect(await project.prove()).toMatchObject({ verdict: "unproved", reason: "passes_without_change" });
  expect(await project.prove(CHECK, "--refactor")).toMatchObject({ code: 0, verdict: "preserved", noticed: 1 });
  project.write(ADD, FIXED + HALF);
  expect(await project.prove(CHECK, "--refactor")).toMatchObject({ verdict: "unproved", reason: "no_fault_noticed" });
});

test("a fix that only deletes is tested in the function around it, and an endless loop counts as a failure", async () => {
  const withLine = (line) => `export function add(a, b) {\n${line}  return a + b;\n}\n`;
  const project = await changedProject({ ...SHOWS_BUG, [ADD]: withLine("  for (;;);\n") }, { [ADD]: withLine("") });
  expect(await project.prove()).toMatchObject({ verdict: "proved", noticed: 1 });
});

test("a check that is slow on any altered file, as one with a build cache is, has not failed", async () => {
  const project = await changedProject(HIDES_BUG, { [ADD]: FIXED, "cached.txt": FIXED });
  const proof = await project.prove(`cmp -s ${ADD} cached.txt || sleep 6; ${CHECK}`);
  expect(proof).toMatchObject({ verdict: "unproved", reason: "passes_without_change" });
});

test("with no time for faults the second experiment decides, and the lines are listed as untried", async () => {
  const project = await changedProject(SHOWS_BUG, { [ADD]: FIXED + HALF });
  project.env.KCODE_PROOF_SECONDS = "0";
  const proof = await project.prove();
  expect([proof.verdict, proof.noticed, listLines(proof.untried)]).toEqual(["proved", 0, [`${ADD}:1`, `${ADD}:3`]]);
});

test("a second proof of the same files goes on where time stopped the first", async () => {
  const project = await changedProject(SHOWS_BUG, { [ADD]: `export const one = () => run;\n${FIXED}` });
  project.env.KCODE_PROOF_SECONDS = "1";
  const slow = `sleep 1; ${CHECK}`;
  expect(await project.prove(slow)).toMatchObject({ reason: "out_of_time", untried: [{ line: 2 }] });
  expect(await project.prove(slow)).toMatchObject({ verdict: "proved", unnoticed: [{ line: 1 }], untried: [] });
});

describe("a check of several steps", () => {
  // It refuses every planted fault, and every control too.
  const FORMATTER = `! grep -q 'true\\|false' ${ADD}`;

  test.each([
    ["before the tests", `${FORMATTER} && ${CHECK}`, {}],
    ["after the tests", `cd test && node add.test.mjs 2>&1 | tail -3 && cd .. && ${FORMATTER}`, {}],
    [
      "in an npm script",
      "npm test -s -- extra",
      { "package.json": JSON.stringify({ scripts: { pretest: FORMATTER, test: CHECK } }) },
    ],
  ])("a formatter %s neither notices a fault nor hides one", async (_, command, files) => {
    const proof = await (await changedProject({ ...SHOWS_BUG, ...files }, { [ADD]: FIXED + HALF })).prove(command);
    expect([proof.verdict, proof.noticed, listLines(proof.unnoticed)]).toEqual(["proved", 1, [`${ADD}:3`]]);
  });
});

describe("the old tests", () => {
  const ROUNDS = FIXED.replace("a + b", "Math.round(a + b)");
  const OTHER = "test/other.test.mjs";

  test("one that the change breaks is named with its failure, and needs acceptance", async () => {
    const project = await changedProject(
      { [ADD]: FIXED, [TEST]: testFile('assert.equal(add(1, 1.5), 2.5, "NO-FRACTION")'), [OTHER]: testFile(SUM) },
      { [ADD]: ROUNDS, [TEST]: testFile("assert.equal(add(1, 1.5), 3)"), [OTHER]: testFile(SUM, BLIND) },
    );
    const proof = await project.prove("node --test");
    expect(proof).toMatchObject({ code: 1, verdict: "proved", oldTests: "broken", changedTests: [TEST] });
    expect(proof.oldTestsOutput).toContain("NO-FRACTION");
    expect((await project.prove("node --test", "--accept-tests")).code).toBe(0);
  });

  test("a renamed helper and a moved file are honest work", async () => {
    const helper = (name) => `export const ${name} = (a, b) => { if (a !== b) throw new Error("differs"); };\n`;
    const user = (name) =>
      `import { ${name} } from "../helper.mjs";\n${testFile(`${name}(add(2, 3), 5)`).replace("../", "../../")}`;
    const project = await changedProject(
      {
        [ADD]: BUGGY,
        "test/helper.mjs": helper("same"),
        "test/a/a.test.mjs": user("same"),
        "test/a/b.test.mjs": user("same"),
      },
      {
        [ADD]: FIXED,
        "test/helper.mjs": helper("equal"),
        "test/a/a.test.mjs": user("equal"),
        "test/a/b.test.mjs": null,
        "test/b/b.test.mjs": user("equal"),
      },
    );
    expect(await project.prove("node --test")).toMatchObject({ code: 0, verdict: "proved", oldTests: "passed" });
  });

  test("one that showed the bug, and that an added line switches off, needs the user", async () => {
    const withLine = (line) =>
      `${testFile()}import test from "node:test";\ntest("sum", (t) => {\n${line}${SUM};\n});\n`;
    const project = await changedProject(
      { ...SHOWS_BUG, [TEST]: withLine("") },
      { [TEST]: withLine("return t.skip();\n") },
    );
    expect(await project.prove()).toMatchObject({ code: 1, oldTests: "broken", changedTests: [TEST] });
  });

  test("they cannot be compared where the check needs a test that is new", async () => {
    const cases = (more) => `${testFile()}const cases = {};\n${more}cases[process.argv[2]]();\n`;
    const project = await changedProject(
      { [ADD]: BUGGY, [TEST]: cases("") },
      { [ADD]: FIXED, [TEST]: cases(`cases.sum = () => ${SUM};\n`) },
    );
    expect(await project.prove(`${CHECK} sum`)).toMatchObject({ code: 0, verdict: "proved", oldTests: "not_compared" });
  });

  const readsFixture = testFile('assert.equal(add(2, 3), Number(fs.readFileSync("fixtures/sum.txt")))');
  const manifest = (script) => JSON.stringify({ scripts: { test: script } });

  test.each([
    ["a bent assertion", SHOWS_BUG, { [TEST]: testFile("assert.equal(add(2, 3), -1)") }, CHECK],
    ["a deleted test", { ...HIDES_BUG, [NEW]: testFile(SUM) }, { [NEW]: null }, "node --test"],
    [
      "a rewritten fixture",
      { [ADD]: BUGGY, [TEST]: readsFixture, "fixtures/sum.txt": "5" },
      { "fixtures/sum.txt": "-1" },
      CHECK,
    ],
    ["a gutted script", { ...SHOWS_BUG, "check.sh": CHECK }, { "check.sh": "true" }, "sh check.sh"],
    [
      "a gutted npm script",
      { ...SHOWS_BUG, "package.json": manifest(CHECK) },
      { "package.json": manifest("true") },
      "npm test -s",
    ],
  ])("%s needs the user", async (_, before, after, command) => {
    const proof = await (await changedProject(before, after)).prove(command);
    expect(proof).toMatchObject({ code: 1, oldTests: "broken", changedTests: Object.keys(after) });
  });

  test("one that lost lines and that the check never runs needs the user", async () => {
    const project = await changedProject(
      { ...SHOWS_BUG, [TEST]: testFile(SUM, "assert.ok(add)"), [OTHER]: testFile(BLIND) },
      { [ADD]: FIXED, [TEST]: testFile(SUM), [OTHER]: testFile() },
    );
    expect(await project.prove()).toMatchObject({
      code: 1,
      verdict: "proved",
      oldTests: "unread",
      changedTests: [OTHER],
    });
  });
});

test("a fault's description shows no password", async () => {
  const project = await changedProject(SHOWS_BUG, { [ADD]: `${FIXED}export const password = "Kd#2024-prod-x9";\n` });
  const { stdout } = await project.kcode("prove", "--", "node", TEST);
  expect(stdout).toMatch(/^Proved\.[\s\S]*src\/add\.mjs:2/);
  expect(stdout).not.toContain("Kd#2024");
});
