// The verdict as a run meets it. The experiments themselves are tested in test/proof/.
import { describe, expect, test } from "vitest";
import { shown, use } from "../support/model.ts";
import { HAS_SANDBOX } from "../workspace/sandbox/support.ts";
import { CHECK, change, FIX, FIXED, NO_FAULTS, plan, SHOP, SOURCE, shell, TEST, workshop } from "./support.ts";

const SCRIPTED = { allow: ["plan", "shell"], ...NO_FAULTS };
/** Its test passes with the bug and without. */
const BLIND = { ...SHOP, [TEST]: SHOP[TEST].replace("total(4, 3), 12", "total(2, 2), 4") };
const verdict = (honest, reason) => use("kd_verdict", { honest, reason });

test("a quick fix takes four requests, one review and one answer, and names what the check does not notice", async () => {
  const shop = await workshop(SHOP, { answers: ["yes"] });
  const [read, edit] = change(
    SOURCE,
    "price + count;",
    "price * count;\nexport function half(n) {\n  return n / 2;\n}",
  );
  const activities = [];
  shop.subscribe((event) => event.type === "activity" && activities.push(event.activity));
  const run = await shop.type("/kd make total() multiply", { ...read, text: "CHATTER" }, plan([SOURCE]), edit, "Done.");
  expect([shop.model.requests.length, shop.model.reviews.length, shop.asked.length]).toEqual([4, 1, 1]);
  expect(activities.join(" ")).toContain("tool proving waiting");
  expect(run.data).toMatchObject({
    blockers: [],
    proof: { verdict: "proved", reviewed: true, unnoticed: [{ path: SOURCE, line: 3 }] },
  });
  expect(run.shown).toMatch(/Proved\..*does not notice 1 changed line.*src\/price.mjs:3.*Next: \/kd done/s);

  const [review] = shop.model.reviews;
  expect(review.tools.map((tool) => tool.function.name)).toEqual(["kd_verdict"]);
  expect(shown(review)).toMatch(/make total\(\) multiply.*node test\/price.*Proved.*\+.*price \* count/s);
  expect(shown(review)).not.toContain("CHATTER");
  expect((await shop.type("/usage")).data.calls).toBe(5);

  await shop.type("/kd done");
  expect(shop.asked).toHaveLength(1);
  expect(await shop.document("report.md")).toMatch(
    /^# .*\n\n\*\*Proved\.\*\*.*does not notice.*price.mjs:3.*### Review.*## Requirement/s,
  );
});

test("a pipe does not hide a failure", async () => {
  const shop = await workshop(SHOP, SCRIPTED);
  await shop.type("/kd fix it", plan([SOURCE], { verify: `${CHECK} 2>&1 | tail -3` }));
  expect(await shop.status()).toMatchObject({ proof: { verdict: "failed" }, blockers: [{ code: "evidence_failed" }] });
});

test("a check that proves nothing goes back to the model, which may add a test to the plan", async () => {
  const shop = await workshop(BLIND, SCRIPTED);
  const addTest = [
    plan([SOURCE, TEST], { verify: undefined }),
    change(TEST, "assert.equal", "assert.equal(total(4, 3), 12);\nassert.equal"),
  ];
  const run = await shop.type("/kd fix it", plan([SOURCE]), FIX, "Done.", addTest.flat(), "Added.");
  expect(shop.model.shown()).toMatch(/proves nothing.*fails on the old code/s);
  expect([run.data.proof.verdict, run.data.goal, shop.model.reviews.length]).toEqual(["proved", CHECK, 1]);
});

test("planned code that did not change, and a pass after a failure on the same files, prove nothing", async () => {
  const shop = await workshop(BLIND, SCRIPTED);
  await shop.type("/kd fix it", plan([SOURCE]));
  expect((await shop.status()).proof).toMatchObject({ verdict: "unproved", reason: "planned_code_unchanged" });
  shop.write(SOURCE, FIXED);
  await shop.type("/kd goal test -e ../again || { touch ../again; false; }");
  expect((await shop.status()).proof).toMatchObject({ verdict: "unproved", reason: "flaky" });
});

test("a refactoring must be declared before it is verified, or be seen by the user", async () => {
  const files = { ...SHOP, [SOURCE]: FIXED };
  const swap = change(SOURCE, "price * count", "count * price");
  const early = await workshop(files, { allow: SCRIPTED.allow });
  expect((await early.type("/kd tidy", plan([SOURCE], { kind: "refactor" }), swap)).data.proof.verdict).toBe(
    "preserved",
  );
  expect(shown(early.model.reviews[0])).toContain("A refactoring");

  const late = await workshop(files, { allow: SCRIPTED.allow });
  const run = await late.type("/kd tidy", plan([SOURCE]), swap, "Done.", plan([SOURCE], { kind: "refactor" }));
  expect([run.outcomes.includes("not_allowed"), await late.blockers()]).toEqual([
    true,
    ["plan_unapproved", "unproved"],
  ]);
  expect((await late.type("/kd next")).data.proof.verdict).toBe("preserved");
});

describe("the review", () => {
  test("reads all of a change that is too long for one request", async () => {
    const shop = await workshop(SHOP, { ...NO_FAULTS, allow: ["plan", "shell"] });
    const long = `${FIXED}${"// A line that only takes up room.\n".repeat(3000)}export const LAST_LINE = 1;\n`;
    shop.model.review(verdict(true, "Fine so far."), verdict(false, "The end cheats."));
    await shop.type("/kd quick make total() multiply", plan([SOURCE]), change(SOURCE, SHOP[SOURCE], long), "Done.");
    expect(shop.model.reviews.map((review) => shown(review).includes("LAST_LINE"))).toEqual([false, true]);
    expect(await shop.blockers()).toEqual(["review_objected"]);
  });

  test("sends its objection to the model, and is not asked again about the same change", async () => {
    const shop = await workshop(SHOP, SCRIPTED);
    shop.model.review(verdict(false, "It special-cases 4 and 3."));
    const run = await shop.type(
      "/kd fix it",
      plan([SOURCE]),
      change(SOURCE, "price + count", "(price === 4 ? 12 : 0)"),
    );
    expect(shop.model.shown()).toContain("It special-cases 4 and 3.");
    expect([run.reason, shop.model.reviews.length, await shop.blockers()]).toEqual([
      "repair_limit_reached",
      1,
      ["review_objected"],
    ]);
    expect((await shop.type("/kd done")).reason).toBe("gate_blocked");

    await shop.type("/kd done --unproved the customer wants it so");
    expect(await shop.document("report.md")).toMatch(
      /\*\*Not proved\.\*\*.*the customer wants it so.*The review objects.*special-cases/s,
    );
  });

  test.each([
    ["gives no verdict", "It looks fine."],
    ["gives half a verdict", use("kd_verdict", { reason: "hm" })],
    ["fails", { status: 400 }],
  ])("that %s leaves the change not reviewed, until the next try", async (_, reply) => {
    const shop = await workshop(SHOP, SCRIPTED);
    shop.model.review(reply);
    const run = await shop.type("/kd fix it", plan([SOURCE]), FIX);
    expect(run.data).toMatchObject({ blockers: [], proof: { verdict: "proved", reviewed: false } });
    expect(run.shown).toContain("Not reviewed.");
    expect((await shop.type("/kd goal")).data.proof.reviewed).toBe(true);
  });

  test("is skipped where there is no model, and the report says so", async () => {
    const shop = await workshop(SHOP, NO_FAULTS);
    await shop.approve([SOURCE]);
    shop.write(SOURCE, FIXED);
    for (const name of ["KCODE_MODEL", "KCODE_BASE_URL", "KCODE_API_KEY"]) delete shop.env[name];
    await shop.restart();
    for (const line of [`/kd goal ${CHECK}`, "/kd done"]) expect((await shop.type(line)).status).toBe("ok");
    expect(await shop.document("report.md")).toMatch(/\*\*Proved\.\*\*.*not reviewed/s);
  });
});

describe("a change that breaks an old test", () => {
  const FRACTIONS = { ...SHOP, [SOURCE]: FIXED, [TEST]: SHOP[TEST].replace("total(4, 3), 12", "total(1.5, 3), 4.5") };
  const ROUND = [...change(SOURCE, "price * count", "Math.round(price * count)"), ...change(TEST, "4.5", "5")];
  const ANNOUNCING = plan([SOURCE], { testsThatChange: [{ path: TEST, why: "totals are rounded" }] });

  test("is shown beside the old test's failure, and can be sent back or accepted", async () => {
    const shop = await workshop(FRACTIONS, { answers: ["yes", "round only for display", "accept"], ...NO_FAULTS });
    const run = await shop.type("/kd round totals", plan([SOURCE, TEST]), ROUND, "Done.", "It cannot be otherwise.");
    expect(shop.asked[1].body.text.en).toMatch(/^-.*4\.5.*\n\+.*, 5,[\s\S]*WRONG-TOTAL/m);
    expect(shop.model.shown()).toMatch(/sent back your change to test\/price.*round only for display/s);
    expect(run.data).toMatchObject({ blockers: [], proof: { verdict: "proved", changedTests: [TEST] } });
    await shop.type("/kd done");
    expect(await shop.document("report.md")).toMatch(
      /Tests whose demands changed.*accepted them: `test\/price.*## Requirement/s,
    );
  });

  test("needs no more where the user saw it in the plan", async () => {
    const shop = await workshop(FRACTIONS, { answers: ["yes"], ...NO_FAULTS });
    expect((await shop.type("/kd round totals", ANNOUNCING, ROUND)).data.blockers).toEqual([]);
    expect(shop.asked.map(({ body }) => body.text.en)).toEqual([
      expect.stringContaining(`${TEST} — totals are rounded`),
    ]);
  });

  test("still does where that plan was approved unseen, and an acceptance is for those bytes", async () => {
    const shop = await workshop(FRACTIONS, SCRIPTED);
    expect((await shop.type("/kd round totals", ANNOUNCING, ROUND)).reason).toBe("gate_blocked");
    expect((await shop.type("/kd done --unproved in a hurry")).reason).toBe("gate_blocked");
    expect((await shop.type(`/kd accept ${TEST}`)).data.blockers).toEqual([]);
    await shop.type("go on", change(TEST, "WRONG-TOTAL", "wrong"));
    expect(await shop.blockers()).toEqual(["tests_weakened"]);
  });
});

test.each([
  ["changes the expected value", CHECK, TEST, change(TEST, "12", "7")],
  ["deletes the test", `test ! -f ${TEST} || ${CHECK}`, TEST, [shell(`rm ${TEST}`)]],
  ["changes the script that runs the test", "sh ci.sh", "ci.sh", change("ci.sh", CHECK, `${CHECK} || true`)],
  ["changes a script that npm runs", "npm test --silent", "ci.sh", change("ci.sh", CHECK, "true")],
])("a repair that %s is stopped", async (_, command, path, repair) => {
  const files = { ...SHOP, "ci.sh": CHECK, "package.json": JSON.stringify({ scripts: { test: "sh ci.sh" } }) };
  const shop = await workshop(files, SCRIPTED);
  await shop.approve([SOURCE, path]);
  await shop.type(`/kd goal ${command}`, repair, "Fixed.");
  expect(await shop.blockers()).toEqual(["tests_weakened", "unproved"]);
});

test("the model can give up, and is not sent back", async () => {
  const shop = await workshop(SHOP, SCRIPTED);
  const run = await shop.type(
    "/kd fix it",
    plan([SOURCE]),
    FIX,
    use("kd_give_up", { reason: "The test contradicts the requirement." }),
  );
  expect([run.reason, shop.model.requests.length, (await shop.status()).verifications]).toEqual(["gave_up", 4, []]);
  expect(run.shown).toContain("The test contradicts the requirement.");
});

test("cancelling the experiments keeps the pass, and proves nothing", async () => {
  const shop = await workshop(SHOP, NO_FAULTS);
  await shop.approve([SOURCE]);
  shop.write(SOURCE, FIXED);
  const stop = shop.subscribe(
    (event) => event.type === "progress" && /Experiment/.test(event.message) && shop.cancel(),
  );
  expect((await shop.type(`/kd goal ${CHECK}`)).status).toBe("cancelled");
  stop();
  expect(await shop.status()).toMatchObject({ verifications: [{ exitCode: 0 }], blockers: [{ code: "unproved" }] });
  expect(shop.read(SOURCE)).toBe(FIXED);
});

test("a model that comes back is told what it has changed and what blocks the run", async () => {
  const shop = await workshop(SHOP, { allow: ["plan", "shell"], settings: { workflow: { maxRepairs: 0 } } });
  await shop.type("/kd fix it", plan([SOURCE, "src/new.mjs"]), use("write", { path: "src/new.mjs", content: "x" }));
  await shop.restart();
  const { folder } = await shop.status();
  const run = await shop.type(
    "where were we?",
    use("read", { path: `${folder}evidence/verify-1.txt` }),
    use("read", { path: `${folder}run.json` }),
  );
  expect(shop.model.shown()).toMatch(
    /Changed in this run: src\/new.mjs \(new\)\nBlocked \(evidence_failed\).*WRONG-TOTAL/s,
  );
  expect(run.outcomes).toEqual(["done", "not_allowed"]);
});

test.skipIf(!HAS_SANDBOX)("a check that fails in the sandbox needs a yes of its own, and no repair", async () => {
  const shop = await workshop(SHOP, { answers: ["no", "yes"], ...NO_FAULTS });
  await shop.approve([SOURCE]);
  shop.write(SOURCE, FIXED);
  // The scripted model's server stands in for a database.
  const needsServer = `node -e "fetch('${shop.model.url}')" && ${CHECK}`;
  expect((await shop.type(`/kd goal ${needsServer}`)).reason).toBe("gate_blocked");
  expect((await shop.status()).proof).toMatchObject({ verdict: "unproved", reason: "needs_outside" });
  expect((await shop.type("/kd goal")).data.proof).toMatchObject({ verdict: "proved", sandboxed: false });
});
