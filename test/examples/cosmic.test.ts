import { expect, test } from "vitest";
import { JUNIT } from "../kingdee/build/project.ts";
import { use } from "../support/model.ts";
import { optionalFiles, optionalProgram } from "../support/programs.ts";
import { HAS_SANDBOX } from "../workspace/sandbox/support.ts";
import { change, RULE, walkThrough, write } from "./walk.ts";

const PACKAGE = "demo.purchase.scm.pm.plugin.operate";
const file = (set, name) =>
  `code/scm/demo-purchase-scm-pm/src/${set}/java/${PACKAGE.replaceAll(".", "/")}/${name}.java`;
const [PLUGIN, VALIDATOR, TEST] = [
  file("main", "PriceSaveOp"),
  file("main", "PriceValidator"),
  file("test", "PriceValidatorTest"),
];
const PLAN = `新增单价校验插件。\n\n## 批准文件\n- ${PLUGIN}\n- ${VALIDATOR}\n- ${TEST}\n\n## 验证命令\nkd_build`;
const TYPES = [
  "dataentity.entity.DynamicObjectCollection",
  "entity.ExtendedDataEntity",
  "entity.validate.AbstractValidator",
  "entity.plugin.AbstractOperationServicePlugIn",
  "entity.plugin.AddValidatorsEventArgs",
  "entity.plugin.PreparePropertysEventArgs",
];

test.skipIf(!(await optionalProgram("gradle")) || !optionalFiles(...JUNIT))(
  "/kd cangqiong 实现采购订单保存校验 goes through all six phases",
  { timeout: 900_000 },
  async () => {
    const { untilApproval, step, tool, read, model } = await walkThrough("cosmic-validator");
    expect(await tool("kd_build")).toMatchObject({ code: 0, tests: { run: 1, failed: 0 } });

    const facts = await untilApproval(
      "/kd cangqiong 实现采购订单保存校验",
      PLAN,
      TYPES.map((type) => ({ className: `kd.bos.${type}` })),
    );
    expect(facts).toEqual(expect.arrayContaining(["pm_purorderbill", "price"]));

    // The model copies the quantity check, guesses a field's key, and leaves the rule until its test has failed.
    const copied = (path) =>
      read(path).replaceAll("Quantity", "Price").replaceAll("QUANTITY", "PRICE").replaceAll("quantity", "price");
    const validator = copied(file("main", "QuantityValidator"))
      .replace('"qty"', '"fprice"')
      .replace("采购数量", "单价")
      .replace(/return price.*/, "return true;");
    const verified = await step(
      "/kd next",
      [
        write(TEST, copied(file("test", "QuantityValidatorTest"))),
        write(VALIDATOR, validator),
        write(PLUGIN, copied(file("main", "PurchaseOrderSaveOp")).replace("PurchaseOrderSaveOp", "PriceSaveOp")),
        use("kd_check", { path: VALIDATOR }),
        change(VALIDATOR, '"fprice"', '"price"'),
        use("kd_advance"),
        change(VALIDATOR, "return true;", "return price != null && price.signum() > 0;"),
        use("kd_check", { path: "code" }),
        "已实现。",
      ].flat(),
      {
        phase: "verify",
        blockers: [],
        failed: ["kd_check", "kd_build"],
        proof: { verdict: "proved", sandboxed: HAS_SANDBOX },
      },
    );
    expect(model.shown()).toMatch(/unknown-field-key.*PriceValidatorTest\.java:\d+/s);
    expect(verified.verifications).toMatchObject([
      { command: "kd_build", exitCode: 1, by: "kcode" },
      { command: "kd_build", exitCode: 0, by: "kcode" },
    ]);

    await step("/kd next", [use("kd_doc", { content: "部署 jar，并在保存操作上注册 PriceSaveOp。" }), "风险低。"], {
      phase: "ship",
      blockers: ["risk_missing"],
    });
    await step("/kd risk low 只新增一条校验", [], { blockers: [] });
    const { stored } = await step("/kd done", [], { phase: "done" });

    expect(stored("evidence/data-source.md")).toContain("t_pm_purorderbillentry.fprice");
    expect(stored("evidence/sdk-signature.md")).toContain("addErrorMessage(");
    expect(stored("evidence/verify-1.txt")).toContain("acceptsOnlyAPriceAboveZero");
    expect(stored("evidence/build.txt")).toContain("BUILD SUCCESSFUL");
    expect(stored("report.md")).toContain(RULE);
    expect(stored("report.md")).toMatch(/PriceSaveOp`: .*not registered on pm_purorderbill/i);
  },
);
