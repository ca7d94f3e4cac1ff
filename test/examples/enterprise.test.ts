import { expect, test } from "vitest";
import { use } from "../support/model.ts";
import { optionalProgram } from "../support/programs.ts";
import { HAS_SANDBOX } from "../workspace/sandbox/support.ts";
import { change, walkThrough, write } from "./walk.ts";

const NAME = "Demo.Purchase.ServicePlugIn";
const [PLUGIN, VALIDATOR, PRICE_RULE] = ["PriceSave", "PriceValidator", "PriceRule"].map(
  (name) => `${NAME}/${name}.cs`,
);
const [PROJECT, TEST, EXPORT] = [`${NAME}/${NAME}.csproj`, "tests/PriceRuleTest.cs", "meta/PUR_PurchaseOrder.xml"];
const CHECK = "xbuild /v:quiet tests/Tests.csproj && mono tests/bin/Tests.exe";
const PLAN = `新增单价校验插件。

## 批准文件
${[PLUGIN, VALIDATOR, PRICE_RULE, PROJECT, TEST].map((path) => `- ${path}`).join("\n")}

## 验证命令
${CHECK}`;
const TYPES = [
  "AbstractOperationServicePlugIn",
  "AddValidatorsEventArgs",
  "PreparePropertysEventArgs",
  "AbstractValidator",
  "ValidateContext",
  "ValidationErrorInfo",
  "ExtendedDataEntity",
  "Kingdee.BOS.Context",
  "DynamicObjectCollection",
];

test.skipIf(!(await optionalProgram("xbuild")))(
  "/kd enterprise 实现采购订单保存校验 goes through all six phases",
  { timeout: 600_000 },
  async () => {
    const { untilApproval, step, tool, read, model, has, write: save } = await walkThrough("enterprise-plugin");
    expect(await tool("kd_build")).toMatchObject({ code: 0, findings: [] });

    const facts = await untilApproval(
      "/kd enterprise 实现采购订单保存校验",
      PLAN,
      TYPES.map((query) => ({ query })),
    );
    expect(facts).toEqual(expect.arrayContaining(["PUR_PurchaseOrder", "FPrice"]));

    // The model copies the quantity check, guesses a field's key, and forgets the project file at first.
    const copied = (path) =>
      read(path)
        .replace(/Quantity|Qty/g, "Price")
        .replaceAll("quantity", "price");
    const validator = copied(`${NAME}/QuantityValidator.cs`).replace("采购数量", "单价");
    const plugin = copied(`${NAME}/PurchaseOrderSave.cs`).replace("PurchaseOrderSave", "PriceSave");
    const listed = [PLUGIN, VALIDATOR, PRICE_RULE].map((path) => `<Compile Include="${path.split("/")[1]}" />`);
    const verified = await step(
      "/kd next",
      [
        write(TEST, copied("tests/QuantityRuleTest.cs")),
        write(PRICE_RULE, copied(`${NAME}/QuantityRule.cs`).replace("price > 0", "true")),
        write(VALIDATOR, validator),
        write(PLUGIN, plugin.replace("FPrice", "FUnitPrice")),
        use("kd_check", { path: PLUGIN }),
        change(PLUGIN, "FUnitPrice", "FPrice"),
        use("kd_build"),
        change(
          PROJECT,
          '<Compile Include="QuantityRule.cs" />',
          `${listed.join("")}<Compile Include="QuantityRule.cs" />`,
        ),
        use("kd_advance"),
        change(PRICE_RULE, "return true;", "return price > 0;"),
        use("kd_check", { path: NAME }),
        use("kd_build"),
        "已实现。",
      ].flat(),
      {
        phase: "verify",
        blockers: [],
        failed: ["kd_check", "kd_build", "bash"],
        proof: { verdict: "proved", sandboxed: HAS_SANDBOX },
      },
    );
    expect(model.shown()).toMatch(/unknown-field-key.*No project compiles this new file.*expected False, got True/s);
    expect(verified.verifications).toMatchObject([
      { command: CHECK, exitCode: 1, by: "kcode" },
      { command: CHECK, exitCode: 0, by: "kcode" },
    ]);

    // The user registers the plugin in the designer, and exports the form again.
    const registered = `<PlugIn><ClassName>${NAME}.PriceSave, ${NAME}</ClassName></PlugIn></ServicePlugins>`;
    save(EXPORT, read(EXPORT).replace("</ServicePlugins>", registered));
    await step("kd_metadata_parse path=meta", [], { blockers: ["evidence_stale"] });
    await step("/kd goal kd_build", [], { blockers: [], proof: { verdict: "proved", sandboxed: HAS_SANDBOX } });
    await step("/kd next", [use("kd_doc", { content: "把程序集复制到服务器。" }), "风险低。"], {
      phase: "ship",
      blockers: ["risk_missing"],
    });
    await step("/kd risk low 只新增一条校验", [], { blockers: [] });
    const { stored } = await step("/kd done", [], { phase: "done" });

    expect(stored("evidence/data-source.md")).toContain("T_PUR_POORDERENTRY_F.FPRICE");
    expect(stored("evidence/sdk-signature.md")).toContain("AddError(");
    expect(stored("evidence/build.txt")).toContain("The build passed.");
    expect(stored("report.md")).toMatch(/PriceSave`: Registered on PUR_PurchaseOrder.*Save/i);
    expect(has("K3Cloud")).toBe(false);
  },
);
