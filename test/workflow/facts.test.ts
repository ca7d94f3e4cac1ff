import { describe, expect, test } from "vitest";
import { FIELDS, FORM, TRIGGER } from "../../src/kingdee/profile/labels.ts";
import { COSMIC, EXTENSION } from "../kingdee/metadata/documents.ts";
import { use } from "../support/model.ts";
import { SHOP, SOURCE, workshop } from "./support.ts";

const question = (factLabel, more = {}) => ({
  header: "h",
  question: `What is ${factLabel}?`,
  contextSummary: "c",
  factLabel,
  ...more,
});
const ask = (...questions) => use("kd_ask_user", { questions });
const record = (args) => use("kd_answer_user", { action: "answer", ...args });

async function asked(...questions) {
  const shop = await workshop();
  await shop.type("/kd cangqiong 实现采购订单保存校验", ask(...questions));
  return shop;
}

describe("with one question open", () => {
  test.each([
    ["pm_purorderbill", "pm_purorderbill"],
    ["请购单 pm_purapplybill", "请购单 pm_purapplybill"],
    ["/kd pm_purorderbill", "pm_purorderbill"],
    ["/kd answer q1 pm_purorderbill", "pm_purorderbill"],
    ["/kd answer FormId=pm_purorderbill", "pm_purorderbill"],
    ["kd_answer_user action=answer id=Q-001 answer=SAL_SaleOrder", "SAL_SaleOrder"],
  ])("%s is the answer", async (line, value) => {
    const shop = await asked(question("FormId"));
    await shop.type(line);
    expect(await shop.status()).toMatchObject({ facts: { [FORM]: value }, questions: [{ id: "Q-001", open: false }] });
  });

  test("vague words, questions and new tasks are not", async () => {
    const shop = await asked(question(FORM));
    const vague = [
      "待确认",
      "未知",
      "按实际环境",
      "TODO",
      "tbd",
      "是",
      "否",
      "可以",
      "好的。",
      "ok",
      "不知道",
      "I don't know",
    ];
    const other = ["这个问题是什么意思", "which form?", "帮我看一下日志", "fix the build first", "/help"];
    for (const line of [...vague, ...vague.map((word) => `/kd answer Q-001 ${word}`), ...other]) {
      await shop.type(line);
      expect(await shop.status(), line).toMatchObject({ questions: [{ open: true }] });
    }
  });

  test("/kd new starts a run all the same", async () => {
    const shop = await asked(question(FORM));
    expect((await shop.type("/kd new something else")).data.questions).toEqual([]);
  });
});

test.each([
  ["是", "pm_x", false],
  ["Yes.", "pm_x", false],
  ["不是", undefined, false],
  ["好的", undefined, true],
  ["/kd answer Q-001 可以", undefined, true],
])("a confirmation answered with %s", async (line, value, open) => {
  const shop = await asked(question(FORM, { proposedFactValue: "pm_x" }));
  await shop.type(line);
  const { facts, questions } = await shop.status();
  expect([facts[FORM], questions[0].open]).toEqual([value, open]);
});

test.each(["Q-001: pm_x\nQ-002: FBillNo, FQty", "Q-001：pm_x；Q-002：FBillNo, FQty"])(
  "several answers in %j",
  async (line) => {
    const shop = await asked(question(FORM), question(FIELDS));
    await shop.type("pm_x");
    expect((await shop.status()).facts).toEqual({});
    expect((await shop.type(line)).data.facts).toEqual({ [FORM]: "pm_x", [FIELDS]: "FBillNo, FQty" });
    expect(shop.model.shown()).toContain(`Fact: ${FIELDS} = FBillNo, FQty`);
  },
);

test("options are chosen by name or number, and only those where nothing else may be typed", async () => {
  const options = ["save", "submit", "audit"].map((label) => ({ label }));
  const shop = await asked(question(TRIGGER, { options, multiple: true, custom: false }));
  expect((await shop.type("save, delete")).reason).toBe("invalid_input");
  expect((await shop.type("1，Audit")).data.facts).toEqual({ [TRIGGER]: "save, audit" });
});

test("the picker takes a batch, and what was dismissed comes back with /kd", async () => {
  const shop = await workshop(SHOP, { answers: ["later", ["save", "import"], undefined, "pm_x"] });
  const options = [{ label: "save" }, { label: "其他" }];
  await shop.type("/kd cangqiong 校验", ask(question(TRIGGER, { options, multiple: true }), question(FORM)));
  expect(shop.asked[1]).toMatchObject({ options: [{ value: "save" }], multiple: true, custom: true });
  expect((await shop.type("/kd")).data.facts).toEqual({ [TRIGGER]: "save, import", [FORM]: "pm_x" });
});

test("nothing is asked twice, even after compaction, and answers are kept verbatim", async () => {
  const shop = await asked(question(FORM), question(undefined));
  expect((await shop.type("/kd", ask(question(FIELDS)))).outcomes).toEqual(["failed"]);
  await shop.type("Q-001: pm_x  (the extended one)\nQ-002: blue");
  await shop.type("/compact", "They talked.");
  const run = await shop.type(
    "/kd",
    ask(question("单据标识")),
    ask(question(undefined)),
    ask(question(FORM), question(FIELDS)),
  );
  expect(run.outcomes).toEqual(["failed", "failed", "done"]);
  expect(run.data.questions.map(({ id }) => id)).toEqual(["Q-001", "Q-002", "Q-003"]);
  expect(shop.model.shown(-4)).toMatch(/pm_x {2}\(the extended one\).*Answer: blue/s);
});

test("a question needs a known label, and may name its sources", async () => {
  const shop = await workshop();
  const sourced = question(FORM, { sourceRefs: [`${SOURCE}:1`] });
  const run = await shop.type(
    "/kd fix it",
    ask(question("colour")),
    use("read", { path: SOURCE }),
    ask(question("rule"), sourced),
  );
  expect(run.outcomes).toEqual(["failed", "done", "done"]);
  await shop.type("Q-001: above zero Q-002: pm_x");
  expect((await shop.type(`kd_ask_user questions=${JSON.stringify([question(FIELDS)])}`)).status).toBe("ok");
});

describe("the model records only what the user typed", () => {
  test.each([
    ["is it pm_x or pm_y?", "pm_x", false],
    ["tell me more", "pm_x", false],
    ["please use pm_xyz for this", "pm_x", false],
    ["tell me more", "采购订单", false],
    ["/kd", "kd", false],
    ["/kd", "/kd", false],
    ["please do not use this, it is not pm_x", "pm_x", false],
    ["please try a little harder", "a", false],
    ["please use pm_x for this", "pm_x", true],
    ["表单用pm_x。还缺什么？", "pm_x", true],
  ])("%s → %s", async (line, answer, counts) => {
    const shop = await asked(question(FORM));
    await shop.type(line, record({ id: "Q-001", answer }), record({ factLabel: FORM, answer }));
    expect((await shop.status()).facts[FORM]).toBe(counts ? answer : undefined);
  });

  test.each([
    ["请继续，这是测试环境", undefined],
    ["是，请继续往下做", "pm_x"],
  ])("a yes in %s", async (line, value) => {
    const shop = await asked(question(FORM, { proposedFactValue: "pm_x" }));
    await shop.type(line, record({ id: "Q-001", answer: "是" }));
    expect((await shop.status()).facts[FORM]).toBe(value);
  });

  test("what it took from the requirement is shown with the plan", async () => {
    const shop = await workshop();
    await shop.type("/kd quick cangqiong 给 pm_x 加校验", record({ factLabel: "form", answer: "pm_x" }));
    expect((await shop.type(`/kd doc plan ## Files\n- ${SOURCE}`)).shown).toContain("target form id: pm_x");
  });

  test("the requirement is the user's words too, and a revision needs new ones", async () => {
    const shop = await workshop();
    const revise = record({ action: "revise", factLabel: FORM, answer: "pm_y", reason: "corrected" });
    const run = await shop.type(
      "/kd cangqiong 给 pm_x 加校验，参考 pm_y",
      record({ factLabel: "form", answer: "pm_x" }),
      revise,
    );
    expect([run.outcomes, run.data.facts]).toEqual([["done", "not_allowed"], { [FORM]: "pm_x" }]);
    const again = await shop.type("sorry, it is pm_y", record({ factLabel: FORM, answer: "pm_y" }), revise);
    expect([again.outcomes, (await shop.status()).facts]).toEqual([["failed", "done"], { [FORM]: "pm_y" }]);
  });
});

test.each([
  ["is the rate 1.5 ？", 1],
  ["Is the rate 15?", 2],
  ["Is the rate -1.5?", 2],
])("after a question about 1.5, %j leaves %i asked", async (words, count) => {
  const shop = await asked(question(undefined, { question: "Is the rate 1.5?" }));
  await shop.type("/kd answer Q-001 only abroad", ask(question(undefined, { question: words })));
  expect((await shop.status()).questions).toHaveLength(count);
});

test.each([
  ["样品订单保存时校验数量必须大于零", "acme_qty"],
  ["on the sample order, BETA_NOTE is a required field", "beta_note"],
  ["样品订单保存时做一个校验", undefined],
])("metadata settles only the fields that the user has named: %s", async (requirement, fields) => {
  const shop = await workshop({ ...COSMIC, "meta/ext.xml": EXTENSION });
  await shop.type(`/kd cangqiong ${requirement}`);
  await shop.type("kd_metadata_parse path=meta");
  const { facts } = await shop.status();
  expect([facts[FORM], facts[FIELDS]]).toEqual(["acme_order", fields]);
});

test("fields that are named after the metadata was parsed are settled too, until the user gives that fact", async () => {
  const shop = await workshop({ ...COSMIC, "meta/ext.xml": EXTENSION });
  await shop.type("/kd cangqiong 样品订单保存时做一个校验");
  await shop.type("kd_metadata_parse path=meta");
  async function answer(words) {
    await shop.type(`/kd answer ${words}`);
    return (await shop.status()).facts[FIELDS];
  }
  expect(await answer("rule=数量必须大于零")).toBe("acme_qty");
  expect(await answer("trigger=beta_note 改变时")).toBe("acme_qty, beta_note");
  expect(await answer("fields=acme_rate")).toBe("acme_rate");
  expect(await answer("rule=acme_phone 必填")).toBe("acme_rate");
});
