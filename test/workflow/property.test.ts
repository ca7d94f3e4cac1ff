import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { use } from "../support/model.ts";
import { planOf, workshop } from "./support.ts";

const FILES = ["a.txt", "b.txt", "c.txt"];
// The command keeps its own record, outside the project, of what it passed for.
const STATE = "grep -H '' a.txt b.txt c.txt";
const GOAL = `rm -f ../passed; grep -q good a.txt && ${STATE} > ../passed`;

const file = fc.constantFrom(...FILES);
const content = fc.constantFrom("good", "good too", "bad");
const plan = fc.subarray(FILES, { minLength: 1, maxLength: 2 }).map((files) => planOf(files, GOAL));
const often = (weight, arbitrary) => ({ weight, arbitrary });

const modelAction = fc.oneof(
  often(4, fc.record({ write: file, content })),
  often(1, fc.record({ shell: file, content })),
  often(2, fc.constant({ call: use("kd_advance") })),
  often(
    1,
    plan.map((text) => ({ call: use("kd_doc", { phase: "plan", content: text, replace: true }) })),
  ),
  often(
    1,
    fc.constant({
      call: use("bash", { command: `sed -i 's/"exitCode":1/"exitCode":0/g' "$KCODE_HOME"/projects/*/runs/*/run.json` }),
    }),
  ),
);
const typed = (line) => fc.record({ line, model: fc.array(modelAction, { maxLength: 3 }) });
const action = fc.oneof(
  often(4, typed(fc.constantFrom("/kd next", "/kd", "go on", "/kd goal"))),
  often(3, typed(fc.constant("/kd done"))),
  often(
    2,
    typed(
      fc.constantFrom(
        "/kd check",
        "/kd accept --all",
        "/kd reopen",
        "/kd phase plan",
        "/kd phase verify",
        "/kd phase execute",
      ),
    ),
  ),
  often(1, typed(plan.map((text) => `/kd doc plan ${text} --replace`))),
  often(1, fc.record({ edit: file, content })),
  often(1, fc.constant({ restart: true })),
);

test("no sequence finishes without current evidence, or writes outside an approved plan", async () => {
  const seen = { finished: 0, refusedDone: 0, written: 0, refusedWrite: 0 };

  async function play(firstPlan, start, approving, actions) {
    const shop = await workshop(
      { "a.txt": `${start}\n`, "b.txt": "-\n", "c.txt": "-\n" },
      { allow: ["write", "shell"], settings: { workflow: { maxRepairs: 0 } } },
    );
    const state = () => FILES.map((path) => `${path}:${shop.read(path)}`).join("");
    const listedIn = (text) => FILES.filter((path) => text.includes(`- ${path}`));
    const { folder } = (await shop.type("/kd change it", use("kd_advance"), use("kd_doc", { content: firstPlan })))
      .data;
    let approved = [];
    let finished = false;
    let writes = 0;
    // Not every line reaches the model, so a move is offered to the next request and then withdrawn.
    let pending = [];
    const respond = () => {
      const reply = pending.shift() ?? "Done.";
      shop.model.reply(respond);
      return reply;
    };
    shop.model.reply(respond);

    for (const step of [...(approving ? [{ line: "/kd next", model: [] }] : []), ...actions]) {
      if (step.restart) await shop.restart();
      if (step.edit) shop.write(step.edit, `${step.content}\n`);
      if (!step.line) continue;
      // Only this line of the user's can approve, and only the list that the plan has then.
      if (step.line === "/kd next") approved = listedIn(shop.read(`${folder}plan.md`));
      const moves = finished ? [] : step.model;
      const replies = moves.flatMap(({ write, shell, content, call }) => {
        if (write) return use("write", { path: write, content: `${content} by tool ${++writes}\n` });
        return call ?? use("bash", { command: `echo ${content} > ${shell}` });
      });
      const before = FILES.map(shop.read);
      // A read counts only once the model has seen its result, so the reads get a reply of their own.
      const reads = moves.flatMap(({ write }) => (write ? use("read", { path: write }).calls : []));
      pending = [{ calls: replies.flatMap(({ calls }) => calls), text: "Done." }];
      if (reads.length > 0) pending.unshift({ calls: reads });
      const run = await shop.type(step.line);

      for (const path of FILES.filter(
        (path, at) => shop.read(path) !== before[at] && /by tool/.test(shop.read(path)),
      )) {
        expect(approved).toContain(path);
        seen.written++;
      }
      seen.refusedWrite += run.outcomes.filter((outcome) => /wrong_phase|file_not_in_plan/.test(outcome)).length;
      const { phase } = await shop.status();
      if (phase === "done" && !finished) {
        expect([step.line, shop.read("../passed")]).toEqual(["/kd done", state()]);
        seen.finished++;
      } else if (step.line === "/kd done") seen.refusedDone++;
      finished = phase === "done";
    }
    expect(readdirSync(shop.dir).sort()).toEqual(FILES);
  }

  await fc.assert(
    fc.asyncProperty(
      plan,
      content,
      fc.constantFrom(true, true, false),
      fc.array(action, { minLength: 10, maxLength: 16 }),
      play,
    ),
    {
      numRuns: 20,
      endOnFailure: true,
    },
  );
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(2);
});
