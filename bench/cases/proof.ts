import { execFileSync } from "node:child_process";
import { openProject } from "../../src/core/project.ts";
import { openOverlay } from "../../src/proof/copy/overlay.ts";
import { openPlainCopy } from "../../src/proof/copy/plain.ts";
import { atMost, figure, interleaved, KCODE, NODE, timed, workplace } from "../measure.ts";

const FILES = 50_000;

export default async function proof() {
  return [await timeVerdict(0), await timeVerdict(2000), await timeLargeChange(), ...(await timeCopies())];
}

/** A fix with a new test, so that the check runs four times: in the project, on the copy, and in experiments 2 and 3. */
async function timeVerdict(checkMs) {
  const test = (sum) =>
    `import { add } from "../add.mjs";\nsetTimeout(() => process.exit(add(2, 0) === 2 ? 0 : 1), ${checkMs});\n${sum}`;
  const place = workplace({ "add.mjs": "export const add = (a, b) => a - b;\n", "test/add.mjs": test("") });
  const git = (...args) => execFileSync("git", ["-c", "user.name=b", "-c", "user.email=b@example.com", ...args], place);
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    git(...args);
  place.write("add.mjs", "export const add = (a, b) => a + b;\n");
  place.write("test/add.mjs", test("process.on('exit', () => { if (add(2, 3) !== 5) process.exitCode = 1; });\n"));
  place.env.KCODE_PROOF_SECONDS = "0";
  const { check, verdict } = await interleaved(
    {
      check: () => timed(["test/add.mjs"], place),
      verdict: () => timed([KCODE, "prove", "--", NODE, "test/add.mjs"], place),
    },
    3,
  );
  const what = `A verdict without planted faults, beyond four times a check of ${figure(check.ms)} ms`;
  return atMost(what, verdict.ms - 4 * check.ms, 1000, " ms", `${figure(verdict.ms)} ms in all`);
}

/** `kcode prove` on 30 changed files and on 300. The check loads only one, so that its own time stays the same. */
async function timeLargeChange() {
  const source = (operator) =>
    Array.from({ length: 50 }, (_, n) => `export const f${n} = (a, b) => a ${operator} b;\n`).join("");
  const prepare = (files) => {
    const place = workplace({
      "test/a.mjs": 'import { f0 } from "../a0.mjs";\nprocess.exit(f0(2, 3) === 5 ? 0 : 1);\n',
    });
    for (let n = 0; n < files; n++) place.write(`a${n}.mjs`, source("-"));
    const commit = "git init -q && git add -A && git -c user.name=b -c user.email=b@example.com commit -qm start";
    execFileSync("sh", ["-c", commit], place);
    for (let n = 0; n < files; n++) place.write(`a${n}.mjs`, source("+"));
    place.env.KCODE_PROOF_SECONDS = "0";
    return () => timed([KCODE, "prove", "--", NODE, "test/a.mjs"], place);
  };
  const { usual, large } = await interleaved({ usual: prepare(30), large: prepare(300) }, 1);
  const detail = `${figure(large.ms)} ms, from ${figure(usual.ms)}`;
  return atMost("A verdict on 15,000 changed lines, against 1,500", large.ms / usual.ms, 10, "×", detail);
}

async function timeCopies() {
  const paths = Array.from({ length: FILES }, (_, n) => `module${n % 40}/src/package${n % 2000}/Class${n}.java`);
  const place = workplace(Object.fromEntries(paths.map((path) => [path, `class A {} // ${path}\n`.repeat(40)])));
  const project = await openProject(place.cwd, place.env);
  const alterations = new Map([[paths[0], { bytes: Buffer.from("class B {}"), kind: "file" }]]);
  const rows = [];
  for (const [name, open] of [
    ["An overlay", openOverlay],
    ["A plain copy", openPlainCopy],
  ]) {
    const began = performance.now();
    const copy = await open(project, new Set(paths), new AbortController().signal);
    if (!copy) continue;
    const use = () =>
      copy.use(
        alterations,
        async ({ shell: { wrapper } }) => wrapper && execFileSync(wrapper.file, [...wrapper.args, "true"]),
      );
    await use();
    const made = performance.now();
    await use();
    rows.push(
      atMost(`${name} of 50,000 files`, made - began, 5000, " ms"),
      atMost(`${name} of 50,000 files, made again`, performance.now() - made, 1000, " ms"),
    );
    await copy.close();
  }
  return rows;
}
