import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { localize } from "../../../src/core/language.ts";
import { FIELDS, FORM, TABLES } from "../../../src/kingdee/profile/labels.ts";
import { sandbox } from "../../support/kcode.ts";
import * as d from "./documents.ts";
import { workbench } from "./workbench.ts";

const listFieldKeys = ({ factChoices }) => factChoices[FIELDS].map(({ value }) => value);

describe("evidence", () => {
  test("one form with its template and extension settles the facts, and lists every source", async () => {
    const { parse, call, at } = await workbench({ ...d.COSMIC, "ext.xml": d.EXTENSION });
    expect((await parse("meta")).evidence.facts[FORM]).toBe("acme_order");
    const sources = ["meta/template.dym", "meta/order.dym", "ext.xml"].map(at);
    for (const { evidence } of [await parse("ext.xml"), await call("kd_cosmic_metadata", { form: "样品订单" })]) {
      expect(evidence).toMatchObject({ kind: "data-source", passed: true, inputs: sources });
      expect(evidence.subjects).toContain("acme_order");
      expect(evidence.facts[FORM]).toBe("acme_order");
      expect(listFieldKeys(evidence).join()).toMatch(/acme_lines.*beta_note/);
      expect(evidence.facts[TABLES]).toContain("tk_acme_orderline");
    }
  });

  test.each([
    ["several forms", { ...d.COSMIC, "meta/loan.xml": d.LOAN }, {}, {}],
    ["a template alone", { "meta/a.xml": d.TEMPLATE }, {}, {}],
    ["an extension of an unknown form", { "meta/a.xml": d.EXTENSION }, {}, {}],
    ["an Enterprise extension with no parent", { "meta/a.xml": d.LOAN_EXTENSION }, {}, {}],
    ["a FormId that the model supplied", { "meta/a.xml": d.LOAN_EXTENSION }, { form: "SAL_SaleOrder" }, {}],
    ["another form than the run's", d.COSMIC, {}, { [FORM]: "acme_order_two" }],
  ])("no fact comes from %s", async (_, files, args, facts) => {
    const { parse } = await workbench(files, { facts });
    const { evidence } = await parse("meta", args, "model");
    expect(evidence.file).toBe("data-source.md");
    expect(evidence.facts).toBeUndefined();
  });

  test("a form id that the model supplies does not replace the form that has it", async () => {
    const { parse, call } = await workbench({ "loan.xml": d.LOAN, "other.xml": d.LOAN_EXTENSION });
    await parse("loan.xml");
    const columns = async () => (await call("kd_table", { table: "ACME_Loan" })).tables;
    const before = await columns();
    expect((await parse("other.xml", { fid: "ACME_Loan" }, "model")).text).toContain("keeps that");
    expect([before.length > 0, await columns()]).toEqual([true, before]);
  });

  test("a dry run gives none and stores nothing", async () => {
    const { parse, has, project } = await workbench(d.COSMIC);
    const { evidence, forms } = await parse("meta", { dryRun: true });
    expect([evidence, forms.length, has(project.stateDir)]).toEqual([undefined, 2, false]);
  });

  test("the catalogue gives none once a source has changed", async () => {
    const { parse, call, write } = await workbench(d.COSMIC);
    await parse("meta");
    write("meta/order.dym", `${d.ORDER}\n`);
    const { evidence, text } = await call("kd_cosmic_metadata", { form: "acme_order" });
    expect(evidence).toBeUndefined();
    expect(text).toContain("changed or went after it was parsed");
  });

  test("a form gives none while the file of its ancestor is gone", async () => {
    const { parse, at } = await workbench(d.COSMIC);
    await parse("meta");
    rmSync(at("meta/template.dym"));
    const { evidence, text } = await parse("meta/order.dym");
    expect(evidence).toBeUndefined();
    expect(text).toContain("template.dym changed or went");
  });

  test("an extension whose file was deleted goes once its folder is parsed again", async () => {
    const { parse, at } = await workbench({ ...d.COSMIC, "meta/ext.xml": d.EXTENSION });
    await parse("meta");
    rmSync(at("meta/ext.xml"));
    const keys = listFieldKeys((await parse("meta")).evidence);
    expect(keys).toContain("acme_qty");
    expect(keys).not.toContain("beta_note");
  });

  test("an extension alone says how to get its original", async () => {
    const { text } = await (await workbench({ "ext.xml": d.EXTENSION })).parse("ext.xml");
    expect(text).toContain("FROM t_meta_entitydesign WHERE fid = 'ord/1+='");
  });

  test("one file may be saved over and parsed for query after query", async () => {
    const { parse, call, write } = await workbench();
    for (const xml of [d.TEMPLATE, d.ORDER]) {
      write("result.xml", xml);
      await parse("result.xml");
    }
    const { forms, evidence } = await call("kd_cosmic_metadata", { form: "acme_order" });
    expect([forms[0].complete, evidence.passed]).toEqual([true, true]);
  });
});

describe("the delivery report", () => {
  const java = (name, rest = "extends AbstractBillPlugIn") => [
    undefined,
    `package acme;\n// class Other extends Plugin\npublic class ${name} ${rest} {}`,
  ];
  const report = async ({ subjects, runWith }, changes) =>
    localize((await subjects.metadata.report(runWith(changes))) ?? "", "en");

  test.each([
    ["OrderSaveOp", "`acme.OrderSaveOp`: registered on acme_order (样品订单): operation save."],
    ["OldEdit", "form plugin, disabled"],
    ["Fresh", "`acme.Fresh`: not registered on acme_order"],
  ])("says where %s stands", async (name, expected) => {
    const bench = await workbench(d.COSMIC, { facts: { [FORM]: "样品订单（acme_order）" } });
    await bench.parse("meta");
    expect(await report(bench, { "A.java": java(name) })).toContain(expected);
  });

  test.each([
    "namespace Acme { namespace Loans { public class LoanEdit : AbstractBillPlugIn, IDisposable {} } }",
    "namespace Acme.Loans;\n[HotUpdate] public class LoanEdit : Kingdee.BOS.Core.Bill.PlugIn.AbstractBillPlugIn {}",
  ])("finds a C# class: %s", async (source) => {
    const bench = await workbench({ "loan.xml": d.LOAN });
    await bench.parse("loan.xml");
    expect(await report(bench, { "A.cs": [undefined, source] })).toContain(
      "`Acme.Loans.LoanEdit`: registered on ACME_Loan",
    );
  });

  test("does not pass off metadata that the run itself changed as the system's", async () => {
    const bench = await workbench(d.COSMIC);
    await bench.parse("meta");
    const changes = { "A.java": java("OrderSaveOp") };
    expect(await report(bench, changes)).not.toContain("part of this change");
    expect(await report(bench, { ...changes, "meta/order.dym": ["", d.ORDER] })).toContain(
      "order.dym is part of this change",
    );
  });

  test("matches a Python plugin by its text", async () => {
    const script = "def AfterBindData(e):\n    this.View.ShowMessage('a < 1')\n";
    const bench = await workbench({ "loan.xml": d.LOAN.replace("a < 1", script) }, { facts: { [FORM]: "ACME_Loan" } });
    await bench.parse("loan.xml");
    const text = await report(bench, {
      "pasted.py": [undefined, script.replaceAll("\n", " \r\n")],
      "edited.py": [script, script.replace("1", "2")],
      "tool.py": [undefined, "print(1)"],
    });
    expect(text).toMatch(/`pasted.py`: registered on ACME_Loan.*Save, Python.*\n- `edited.py`: not registered[^\n]*$/);
  });

  test("does not claim what no metadata says, and leaves out what is no new plugin", async () => {
    const bench = await workbench();
    expect(await report(bench, { "A.java": java("Fresh") })).toContain("registration unknown");
    const old = java("Old")[1];
    const others = {
      "A.java": [old, `${old}\n`],
      "B.java": java("Check", "extends kd.bos.entity.plugin.AbstractValidator"),
    };
    expect(await report(bench, others)).toBe("");
  });
});

test("several processes fill one private catalogue at once", async () => {
  const ids = ["a", "b", "c", "d"];
  const form = (id) => d.fdata({ Id: id }, d.element("BillEntity", { Key: `acme_${id}` }));
  const { tool, has } = await sandbox(Object.fromEntries(ids.map((id) => [`${id}.xml`, form(id)])));
  await Promise.all(ids.map((id) => tool("kd_metadata_parse", { path: `${id}.xml` })));
  const { forms } = await tool("kd_cosmic_metadata", { form: ids.map((id) => `acme_${id}`).join("，") });
  expect(forms.map(({ id }) => id)).toEqual(ids);
  expect(has(".kcode")).toBe(false);
});
