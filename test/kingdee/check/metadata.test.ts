import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../../support/kcode.ts";
import { getExamples, messagesFor } from "./support.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

async function withMetadata(xml) {
  const box = await sandbox({ "form.xml": xml });
  expect((await box.tool("kd_metadata_parse", { path: "form.xml" })).code).toBe(0);
  return box;
}

const operation = (name, key) => `package demo.scm; class ${name} extends AbstractOperationServicePlugIn {
  void endOperationTransaction(Args e) { e.getDataEntities()[0].get("${key}"); } }`;
const MISSPELT = "demo_order has no field demo_limt. Did you mean demo_limit?";
const JAVA_KEYS = { rule: "unknown-field-key", extension: ".java" };

test("keys are checked against the form that the code names or the plugin is registered on", async () => {
  const box = await withMetadata(fixture("order.xml"));
  const messages = await messagesFor(box, JAVA_KEYS, [
    ...getExamples("unknown-field-key", "java"),
    'QueryServiceHelper.query("demo_order", "id, demo_limt as most", none);',
    'QueryServiceHelper.exists("demo_order", new QFilter[] {new QFilter("demo_limt", ">", 0)});',
    'QueryServiceHelper.queryOne("demo_order", "demo_limit most", none).get("most");',
    'BusinessDataServiceHelper.loadSingle(id, "other_form").get("demo_limt");',
    operation("OrderOpPlugin", "demo_limt"),
    operation("OtherOpPlugin", "demo_limt"),
  ]);
  expect(messages).toEqual([MISSPELT, "", MISSPELT, MISSPELT, "", "", MISSPELT, ""]);
  const columns = { rule: "field-key-as-column", extension: ".java" };
  expect(await messagesFor(box, columns, getExamples(columns.rule, "java"))).toEqual([
    expect.stringContaining("fk_demo_limit"),
    "",
  ]);
});

test("with an ancestor missing, a near miss is a warning and any other key is said to be unchecked", async () => {
  const box = await withMetadata(
    fixture("order.xml").replace("<Items>", "<InheritPath>unknown01</InheritPath><Items>"),
  );
  box.write(
    "A.java",
    `class A { void f(String key) { ${["demo_limt", "demo_limit", "billno"].map((key) => `getModel().getValue("${key}");`).join("\n")} getModel().getValue(key); } }`,
  );
  const { findings, uncheckedRules } = await box.tool("kd_check", { path: "A.java", form: "demo_order" });
  expect(findings).toMatchObject([{ line: 1, severity: "warning", message: expect.stringContaining("demo_limit?") }]);
  expect(JSON.stringify(uncheckedRules)).toMatch(/ancestor: billno.*the field key key/);
  expect(JSON.stringify(await box.tool("kd_check", { path: "A.java" }))).toMatch(/form of A.java is not known.*form=/);
});

test("keys are read from another file's constants, and in KingScript", async () => {
  const box = await withMetadata(fixture("order.xml"));
  const controls = ['getView().setEnable(false, "demo_limt");', 'getControl("demo_button");'];
  expect(await messagesFor(box, { ...JAVA_KEYS, form: "demo_order" }, controls)).toEqual([
    expect.stringContaining("demo_limit?"),
    "",
  ]);
  box.write("Keys.java", 'class Keys { static final String PREFIX = "demo_", LIMIT = PREFIX + "limt"; }');
  expect(await messagesFor(box, { ...JAVA_KEYS, form: "demo_order" }, ["getModel().getValue(Keys.LIMIT);"])).toEqual([
    MISSPELT,
  ]);
  const scripts = getExamples("unknown-field-key", "kingscript").map(
    (code) => `import { BusinessDataServiceHelper } from "@cosmic/bos-core/kd/bos/servicehelper";${code}`,
  );
  expect(await messagesFor(box, { ...JAVA_KEYS, extension: ".ts" }, scripts)).toEqual([MISSPELT, ""]);
});

test("form= names the form of plugins that are not registered", async () => {
  const box = await withMetadata(fixture("order-enterprise.xml"));
  for (const [language, extension] of Object.entries({ csharp: ".cs", python: ".py" })) {
    for (const [rule, word] of Object.entries({
      "unknown-field-key": "F_DEMO_Limit?",
      "field-key-as-column": "FLIMIT",
    })) {
      const messages = await messagesFor(box, { rule, extension, form: "DEMO_Order" }, getExamples(rule, language));
      expect(messages).toEqual([expect.stringContaining(word), ""]);
    }
  }
  expect((await box.tool("kd_check", { path: "cases", form: "DEMO_Other" })).error.message).toContain("DEMO_Other");
});

test("on Enterprise, a field's key and its property do not stand in for each other", async () => {
  const box = await withMetadata(fixture("order-enterprise.xml"));
  const messages = await messagesFor(box, { rule: "unknown-field-key", extension: ".cs", form: "DEMO_Order" }, [
    'var qty = this.Model.DataObject["FQty"];',
    'var qty = this.Model.GetValue("Qty");',
    'var sum = this.Model.DataObject["Qty"] + this.Model.GetValue("FQty");',
  ]);
  expect(messages).toEqual([
    "FQty is the key; a DynamicObject takes Qty.",
    "Qty is the property; this takes the key, FQty.",
    "",
  ]);
});
