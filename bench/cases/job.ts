// The whole job: from a requirement to a proof, and on to the delivery. The model is scripted, and all else is real.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { editOf, scriptedModel, use } from "../../test/support/model.ts";
import { atMost, figure, timed, workplace } from "../measure.ts";

const SOURCE = "src/instalments.mjs";
const TEST = "test/instalments.test.mjs";
const CHECK = `node ${TEST}`;
const ROUNDED_SHARES = "return Array(count).fill(share);";
const EVEN_SPLIT = "assert.deepEqual(split(900, 3), [300, 300, 300]);";

const PROJECT = {
  [SOURCE]: `export function split(cents, count) {
  const share = Math.round(cents / count);
  ${ROUNDED_SHARES}
}
`,
  [TEST]: `import assert from "node:assert";\nimport { split } from "../${SOURCE}";\n\n${EVEN_SPLIT}\n`,
};

const together = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });

/** What a good model does: it reads, plans, mends the code, adds a test and stops. */
const REPLIES = [
  together(use("read", { path: SOURCE }), use("read", { path: TEST })),
  use("kd_plan", {
    summary: "The last payment repeats the rounded share. Give it what is left of the total.",
    files: [
      { path: SOURCE, why: "the last payment" },
      { path: TEST, why: "a total that does not divide" },
    ],
    verify: CHECK,
  }),
  together(
    editOf(SOURCE, ROUNDED_SHARES, "return [...Array(count - 1).fill(share), cents - share * (count - 1)];"),
    editOf(TEST, EVEN_SPLIT, `${EVEN_SPLIT}\nassert.deepEqual(split(1000, 3), [333, 333, 334]);`),
  ),
  "The last payment now takes what is left.",
];

/** One process, as in the terminal. The user says yes to every question, and the questions are counted. */
const PROGRAM = `(async () => {
  let prompts = 0;
  const ask = async () => (prompts++, ["yes"]);
  const runtime = new (require(process.argv[1]).Runtime)(".", {}, { ask });
  const { text } = await runtime.run("/kd quick instalments must add up to the total");
  const proofMs = performance.now();
  const delivery = await runtime.run("/kd done");
  await runtime.close();
  console.log(JSON.stringify({ prompts, proofMs, text, status: delivery.status }));
})()`;

/** A real model and a real user take at least this long over the plan. kcode copies the project meanwhile. */
const PLANNING_MS = 8000;

export default async function job() {
  const small = await runJob(0);
  const usual = await runJob(10_000);
  const large = await runJob(100_000);
  const planned = await runJob(100_000, PLANNING_MS);
  const describe = ({ proofMs, mb }) => `${figure(proofMs / 1000)} s to the proof; ${figure(mb)} MB`;
  return [
    atMost("A fix from requirement to delivery: requests, with the review", small.requests, 5, ""),
    atMost("The same: bytes sent to the model", small.bytes / 1024, 40, " KB"),
    atMost("The same: questions to the user", small.prompts, 1, ""),
    atMost("The same: time", small.ms / 1000, 2, " s", describe(small)),
    atMost("The same among 10,000 files", usual.ms / 1000, 4, " s", describe(usual)),
    atMost("The same among 100,000 files", large.ms / 1000, 10, " s", describe(large)),
    atMost("The same, less 8 s in which the model plans", planned.ms / 1000, 5, " s", describe(planned)),
    atMost("Bytes sent among 100,000 files, against the small project", large.bytes / small.bytes, 1.05, "×"),
  ];
}

/** The times leave out `planningMs`, for which the model holds back its plan. */
async function runJob(otherFiles, planningMs = 0) {
  const place = workplace(PROJECT);
  for (let n = 0; n < otherFiles; n++) {
    place.write(
      `module${n % 40}/src/package${n % 2000}/Class${n}.java`,
      `class Class${n} {}\n${"// A line of a usual length, in a file of a usual size.\n".repeat(30)}`,
    );
  }
  execFileSync("git", ["init", "-q"], place);
  // kcode reads only git's index here, and writing an object for each file would take longer than the job.
  execFileSync("sh", ["-c", "git ls-files -z --others | git update-index --add --info-only -z --stdin"], place);

  const model = await scriptedModel();
  const [reading, plan, ...work] = REPLIES;
  model.reply(reading, () => sleep(planningMs, plan), ...work);
  const env = { ...place.env, KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url };
  const { ms, mb, stdout } = await timed(["-e", PROGRAM, resolve("dist/lib/index.js")], { ...place, env }).finally(
    model.close,
  );
  const { prompts, proofMs, text, status } = JSON.parse(stdout);
  if (!text.includes("Proved.") || status !== "ok") throw new Error(`The job was not proved and delivered:\n${stdout}`);

  const requests = [...model.requests, ...model.reviews];
  const bytes = requests.reduce((sum, request) => sum + request.bytes, 0);
  return { ms: ms - planningMs, mb, proofMs: proofMs - planningMs, prompts, bytes, requests: requests.length };
}
