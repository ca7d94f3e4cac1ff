import { describe, expect, test } from "vitest";
import { sandbox } from "../../support/kcode.ts";
import { optionalProgram } from "../../support/programs.ts";
import { installSdk } from "./stand-in.ts";
import { getExamples, messagesFor } from "./support.ts";

const form = (body) => `import kd.bos.form.plugin.*; import kd.bos.list.IListView;
class A extends AbstractFormPlugin { int count; void own() {} ${body} }`;

async function expectMessages(box, options, cases) {
  const snippets = cases.map(([code]) => code);
  expect(await messagesFor(box, options, snippets)).toEqual(cases.map(([, message]) => message));
}

test("with no SDK, the rules that need one are reported as unchecked", async () => {
  const box = await sandbox({ "A.java": getExamples("unknown-sdk-member", "java")[0] });
  const { findings, uncheckedRules } = await box.tool("kd_check", { path: "A.java" });
  expect(findings).toEqual([]);
  expect(uncheckedRules.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(["unknown-sdk-member", "unpublished-api"]),
  );
});

describe.skipIf(!(await optionalProgram("javac")))("with jars", () => {
  test("members are looked up through imports, return types and ancestors", async () => {
    const box = await sandbox({ "Own.java": "package kd.demo.app; public class Own {}" });
    installSdk(box, "java");
    const [failing, clean] = getExamples("unknown-sdk-member", "java");
    await expectMessages(box, { rule: "unknown-sdk-member", extension: ".java" }, [
      [failing, "The SDK has no QueryServiceHelper.loadSingle."],
      [clean, ""],
      [form("void f() { this.getView().refresh(); }"), "The SDK has no IFormView.refresh."],
      [form("void f() { ((IListView) getView()).refresh(); IListView v = null; v.updateView(); v.toString(); }"), ""],
      [form("void f() { this.own(); this.count++; own(); }"), ""],
      [form("void f() { getVeiw(); }"), "The SDK has no AbstractFormPlugin.getVeiw. Did you mean getView?"],
      [form("@Override public void destroy() {}"), "The SDK has no AbstractFormPlugin.destroy. Did you mean destory?"],
      [
        form("void f(IListView v) { v.refresh(); } void g(kd.bos.form.IFormView v) { v.refresh(); }"),
        "The SDK has no IFormView.refresh.",
      ],
      ["class B extends OurBase { @Override void any() { this.other(); } }", ""],
    ]);

    const [unpublished, published] = getExamples("unpublished-api", "java");
    await expectMessages(box, { rule: "unpublished-api", extension: ".java" }, [
      [unpublished, "kd.scmc.pm.business.helper.OrderHelper is not part of the published SDK."],
      [published, ""],
      ["import kd.bos.orm.impl.Engine;", "kd.bos.orm.impl.Engine is not part of the published SDK."],
      ["import kd.demo.app.Own;", ""],
    ]);

    const [misspelt, right] = getExamples("unknown-sdk-type", "java");
    await expectMessages(box, { rule: "unknown-sdk-type", extension: ".java" }, [
      [misspelt, expect.stringContaining("Did you mean kd.bos.servicehelper.QueryServiceHelper?")],
      [right, ""],
      ["import kd.bos.form.Invented;", "kd.bos.form.Invented was not found."],
      ["import kd.demo.app.Own;", ""],
    ]);
  });

  test("a corrupt jar is reported, and the rest of the SDK is still used", async () => {
    const box = await sandbox({
      "A.java": `import kd.bos.form.Perhaps;${getExamples("unknown-sdk-member", "java")[0]}`,
    });
    installSdk(box, "java");
    box.write("../sdk/broken.jar", "not a zip");
    const { findings, uncheckedRules } = await box.tool("kd_check", { path: "A.java" });
    expect(findings.map(({ rule }) => rule)).toEqual(["unknown-sdk-member"]);
    expect(JSON.stringify(uncheckedRules)).toContain("broken.jar");
  });
});

test.skipIf(!(await optionalProgram("mcs")))("in C#, extension methods are members too", async () => {
  const box = await sandbox({
    "Json.cs": "static class Json { public static string ToJson(this object value) => null; }",
  });
  installSdk(box, "csharp");
  const [failing, clean] = getExamples("unknown-sdk-member", "csharp");
  const using = "using Kingdee.BOS.Orm.DataEntity;";
  await expectMessages(box, { rule: "unknown-sdk-member", extension: ".cs" }, [
    [failing, "The SDK has no DynamicObject.GetDynamicObject."],
    [clean, ""],
    [
      `${using} var bill = new DynamicObject(); Use(bill?.Parnet);`,
      "The SDK has no DynamicObject.Parnet. Did you mean Parent?",
    ],
    [`${using} void F(DynamicObject b, DynamicObjectCollection all) { b.ToJson(); all.Where(x => x != b); }`, ""],
  ]);
});

const PYTHON = "from Kingdee.BOS.App.Data import *\nfrom System import *\n";
const csharp = (body) =>
  `using System; using System.Collections.Generic; using Kingdee.BOS.App.Data; class A { void F<TRow>() { ${body} } }`;

test.skipIf(!(await optionalProgram("mcs")))("IronPython and C# are held to the assemblies", async () => {
  const box = await sandbox({ "Own.cs": "namespace Demo { class Own {} }" });
  installSdk(box, "csharp");
  const cases = [
    ...["unknown-sdk-member", "unknown-sdk-type", "wrong-argument-count"].flatMap((rule) =>
      Object.entries({ python: ".py", csharp: ".cs" }).flatMap(([language, extension]) => {
        const [failing, clean] = getExamples(rule, language);
        return [
          [extension, failing, `error ${rule}`],
          [extension, clean, ""],
        ];
      }),
    ),
    [".py", `${PYTHON}def DataChanged(e):\n  return e.NewValeu`, "error unknown-sdk-member"],
    [".py", `${PYTHON}def DataChanged(e):\n  return e.NewValue, e.Field.Key, e.Field.OfASubclass`, ""],
    [".py", `${PYTHON}def DataChanged(e):\n  return e.Field.Kye, e.Field.Origianl`, "warning unknown-sdk-member"],
    [".py", `${PYTHON}def BeforeSave(e):\n  this.Model.GetRowCount()`, "warning unknown-sdk-member"],
    [".py", `${PYTHON}def FormatCellValue(e):\n  this.Model.GetRowCount()`, ""],
    [".py", `${PYTHON}def DataChanged(e):\n  this.Model.GetRowCount()`, ""],
    [".py", `${PYTHON}def helper(e):\n  return e.Anything`, ""],
    [".py", `${PYTHON}model = this.View.Model\nmodel.SetVal("FQty", 1)`, "error unknown-sdk-member"],
    [".py", `${PYTHON}this.View.OnlyOnBills()\nDBUtils.Execute(c, s, a, b)\nConvert.ToString(ValueError())`, ""],
    [".py", `${PYTHON}DBUtil.Execute(c, s)`, "error unknown-sdk-type"],
    [".py", "from Kingdee.BOS.App.Dta import *", "warning unknown-sdk-type"],
    [".cs", csharp("List<BillHelper> all = null;"), "error unknown-sdk-type"],
    [".cs", csharp("SqlHelper.Run();"), "error unknown-sdk-type"],
    [".cs", csharp("var row = (DynamicObject) x;"), "error unknown-sdk-type"],
    [
      ".cs",
      csharp("Own own; TRow row; Dictionary<string, DateTime> all; Console.WriteLine(); System.GC.Collect();"),
      "",
    ],
    [".cs", `using Vendor.Wms; ${csharp("WmsClient client;")}`, ""],
    [".cs", csharp("new SqlParam();"), "error wrong-argument-count"],
    [".cs", csharp('new SqlParam("a"); new SqlParam("a", 1);'), ""],
  ];
  for (const [index, [extension, code]] of cases.entries()) box.write(`cases/${index}${extension}`, code);
  const { findings, uncheckedRules } = await box.tool("kd_check", { path: "cases" });
  const found = cases.map(([extension, code], index) => {
    const own = findings.filter(({ path }) => path === `cases/${index}${extension}`);
    return [extension, code, own.map(({ severity, rule }) => `${severity} ${rule}`).join()];
  });
  expect(found).toEqual(cases);
  expect(JSON.stringify(uncheckedRules)).toMatch(/WmsClient.*kingdee\.sdk/);
  expect(JSON.stringify(uncheckedRules)).toContain("Field.OfASubclass");
  expect(JSON.stringify(uncheckedRules)).toContain("filter plugin has IListModel.GetRowCount.");
});
