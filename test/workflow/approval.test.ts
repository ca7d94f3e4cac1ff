import { expect, test } from "vitest";
import { use } from "../support/model.ts";
import { HAS_SANDBOX } from "../workspace/sandbox/support.ts";
import { CHECK, plan, SHOP, SOURCE, workshop } from "./support.ts";

test("the approval shows each file's reason, deletions, moves and what the check will do", async () => {
  const shop = await workshop({ ...SHOP, "old.txt": "" }, { answers: ["no"] });
  const files = [
    { path: SOURCE, why: "the operator:\n+ → *" },
    { path: "old.txt", why: "unused", delete: true },
    { path: "src/rates.mjs", why: "a better name", movedFrom: "src/tax.mjs" },
    { path: "test/new one.mjs", why: "" },
  ];
  const summary = "Multiply.\n## Files\n- sneaked.js\n```";
  await shop.type("/kd fix it", use("kd_plan", { summary, files, verify: CHECK, kind: "refactor" }));
  expect(shop.asked[0].body.text.en.split("\n\n")[1].split("\n")).toEqual([
    "Files that may change:",
    `  ${SOURCE} — the operator: + → *`,
    "  old.txt (to be deleted) — unused",
    "  src/tax.mjs → src/rates.mjs (moved) — a better name",
    "  test/new one.mjs (new file)",
    expect.stringContaining("This is a refactoring"),
    "kcode will run:",
    `  ${CHECK}`,
    expect.stringContaining("several more times on altered copies"),
    ...(HAS_SANDBOX ? [] : [expect.stringContaining("no sandbox")]),
  ]);
  expect((await shop.type("/kd next", use("kd_give_up", { reason: "enough" }))).reason).toBe("gave_up");
  expect((await shop.status()).files).toEqual([SOURCE, "old.txt", "src/tax.mjs", "src/rates.mjs", "test/new one.mjs"]);
});

test.each([
  [["Yes, but keep the name"], "execute", "Yes, but keep the name"],
  [["ok but keep the name"], "execute", "keep the name"],
  [["可以，不过别改名字"], "execute", "别改名字"],
  [["but", "keep the name"], "execute", "keep the name"],
  [["but", undefined, "no"], "plan", undefined],
  [["Yesterday's plan was better"], "plan", "Yesterday's plan"],
  [["好像不对，再想想"], "plan", "再想想"],
])("the answers %j leave the run in %s", async (answers, phase, passedOn) => {
  const shop = await workshop(SHOP, { answers });
  expect((await shop.type("/kd fix it", plan([SOURCE], { verify: undefined }))).data.phase).toBe(phase);
  if (passedOn) expect(shop.model.shown(-1, "tool")).toContain(passedOn);
  if (phase !== "execute") return;
  await shop.restart();
  await shop.type("/kd");
  expect(shop.model.shown()).toContain(passedOn);
});

test("kd_plan says what is wrong with a plan, and asks nobody", async () => {
  const shop = await workshop(SHOP, { answers: [] });
  const run = await shop.type("/kd fix it", plan(["src/*.mjs", "../a.js"], { verify: "a\nb" }));
  expect([run.outcomes, shop.asked]).toEqual([["failed"], []]);
  expect(shop.model.shown(-1, "tool")).toMatch(/one command.*a folder or a pattern.*outside the project/s);
});

test("in normal mode kd_plan skips no document", async () => {
  const shop = await workshop(SHOP, { allow: ["plan"] });
  const [planned, write] = [plan([SOURCE], { verify: undefined }), use("kd_doc", { content: "words" })];
  const run = await shop.type("/kd normal fix it", planned, write, use("kd_advance"), planned, write, planned);
  expect([run.outcomes, run.data.phase]).toEqual([
    ["wrong_phase", "done", "done", "failed", "done", "done"],
    "execute",
  ]);
});

test.each(["## Kind\nrefactor", "## 变更的测试\n- src/price.mjs — why"])(
  "adding %j needs approval again",
  async (text) => {
    const shop = await workshop();
    await shop.approve([SOURCE]);
    await shop.type(`/kd doc plan ${text}`);
    expect(await shop.blockers()).toEqual(["plan_unapproved"]);
  },
);

test.runIf(process.platform === "linux")(
  "with no sandbox, the approval says what the experiments can reach",
  async () => {
    const shop = await workshop(SHOP, { answers: ["no"] });
    shop.env.PATH = shop.at("../no-programs");
    await shop.restart();
    await shop.type("/kd fix it", plan([SOURCE]));
    for (const text of [shop.asked[0].body.text.en, (await shop.type("/kd status")).shown])
      expect(text).toMatch(/no sandbox.*broken on purpose.*your rights.*real data/);
  },
);
