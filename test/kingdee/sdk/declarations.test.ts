import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { sandbox } from "../../support/kcode.ts";
import { getExamples } from "../check/support.ts";

/** Written for this test, in the layout of Kingdee's generator. */
const DECLARATIONS = `declare global { namespace $ {
  namespace kd.bos.servicehelper{
    interface QueryServiceHelper_S {
      /**
       * 判断单据是否存在; 不读取 {字段}
       * <p></p>
       * @param entityName 实体标识
       */
      exists(entityName:string,filters:$.kd.bos.orm.query.QFilter[]):boolean;
    }
    interface QueryServiceHelper_C extends QueryServiceHelper_S { new():QueryServiceHelper; }
    interface QueryServiceHelper$ { }
    type QueryServiceHelper_T = QueryServiceHelper$ & QueryServiceHelper_S;
    interface QueryServiceHelper extends QueryServiceHelper_T { }
  }
  namespace kd.bos.form{
    interface IFormView_S { }
    interface IFormView$ { showMessage(text:string):void; }
    type IFormView_T = IFormView$ & IFormView_S;
    enum ShowType { Modal, Floating }
  }
  namespace kd.bos.form.plugin{
    interface Plugin$ { getView():IFormView; afterBindData(e:any):void; }
    type Plugin_T = Plugin$ & Plugin_S;
  }
  namespace kd.bos.function_{
    interface BillPlugin$ { }
    type BillPlugin_T = $.kd.bos.form.plugin.Plugin & BillPlugin$ & BillPlugin_S;
  }
} }`;
const INDEX = "script_modules/@cosmic/bos-core/index.d.ts";
const inGbk = iconv.encode(DECLARATIONS.replaceAll("\n", "\r\n"), "gbk");
const zipped = Buffer.from(zipSync({ [INDEX]: inGbk }));
const lookUp = (box, args) => box.tool("kd_sdk_signature", { product: "cangqiong", ...args });

test.each([
  ["a folder of the checkout", `scripts/${INDEX}`, DECLARATIONS],
  ["a zip in GBK", "script_modules.zip", zipped],
])("signatures and Javadoc come from %s", async (_, path, content) => {
  const box = await sandbox({ [path]: content });
  const { types } = await lookUp(box, { query: "QueryServiceHelper", method: "exists" });
  expect(types[0].members).toMatchObject([
    {
      signature: "static exists(entityName: string, filters: kd.bos.orm.query.QFilter[]): boolean",
      doc: "判断单据是否存在; 不读取 {字段}\n@param entityName 实体标识",
    },
  ]);
  const inherited = await lookUp(box, { className: "kd.bos.function.BillPlugin", method: "getView" });
  expect(inherited.types[0].members).toMatchObject([
    { declaredIn: "kd.bos.form.plugin.Plugin", type: "kd.bos.form.IFormView" },
  ]);
});

test("kingdee.sdk can name the zip, and a damaged one is named", async () => {
  const box = await sandbox({ "../sdk/modules.zip": zipped });
  box.write("../home/kcode.jsonc", JSON.stringify({ kingdee: { sdk: [box.at("../sdk/modules.zip")] } }));
  expect((await lookUp(box, { query: "ShowType", method: "Floating" })).code).toBe(0);
  box.write("../sdk/modules.zip", zipped.subarray(0, 200));
  expect((await lookUp(box, { query: "ShowType" })).error.message).toContain("modules.zip could not be read");
});

test("kd_check holds Java and KingScript to the declarations, as far as they go", async () => {
  const script = (body) =>
    `import { Plugin } from "@cosmic/bos-core/kd/bos/form/plugin";\nclass A extends Plugin { ${body} }`;
  const java = (body) => `import kd.bos.form.plugin.Plugin;\nclass A extends Plugin { ${body} }`;
  const cases = [
    ...Object.entries({ "unknown-sdk-type": "error", "unknown-sdk-member": "warning" }).flatMap(([rule, severity]) => {
      const [failing, clean] = getExamples(rule, "kingscript");
      return [
        [".ts", failing, `${severity} ${rule}`],
        [".ts", clean, ""],
      ];
    }),
    [".ts", script("afterBindDate(e) {}"), "warning unknown-sdk-member"],
    [".ts", script('f() { const view = this.getView(); view.showMesage("a"); }'), "warning unknown-sdk-member"],
    [".ts", script('n = 1; f() { this.getView().showMessage(this.n); this.f(); parseInt("1"); }'), ""],
    [".java", java('void f() { getView().showToast("a"); }'), "warning unknown-sdk-member"],
    [".java", java("@Override protected void prepare() { this.addError(); addError(); }"), ""],
    [".java", java("@Override public void afterLoad() {}"), "warning unknown-sdk-member"],
    [".java", java("void f() { getVeiw(); }"), "warning unknown-sdk-member"],
    [".java", `import kd.bos.algo.Undeclared; ${java("")}`, ""],
  ];
  const box = await sandbox({ "script_modules.zip": zipped, "cases/page.ts": "export const a = 1;" });
  for (const [index, [extension, code]] of cases.entries()) box.write(`cases/${index}${extension}`, code);
  const { findings, uncheckedRules, skipped } = await box.tool("kd_check", { path: "cases" });
  const found = cases.map(([extension, code], index) => {
    const own = findings.filter(({ path, rule }) => path === `cases/${index}${extension}` && rule.includes("sdk"));
    return [extension, code, own.map(({ severity, rule }) => `${severity} ${rule}`).join()];
  });
  expect(found).toEqual(cases);
  expect(JSON.stringify(uncheckedRules)).toMatch(/kd\.bos\.algo\.Undeclared\. Name the jars/);
  expect(JSON.stringify(uncheckedRules)).toMatch(/Plugin\.addError, Plugin\.prepare\. Name the jars/);
  expect(skipped).toEqual(["cases/page.ts"]);
});
