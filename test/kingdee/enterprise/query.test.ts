import { expect, onTestFinished, test } from "vitest";
import { buildCommandEnv } from "../../../src/core/project.ts";
import { sandbox } from "../../support/kcode.ts";
import { placesOf, workbench } from "../metadata/workbench.ts";
import { refuse, SALE_ORDER, startServer, succeed } from "./server.mjs";

const SECRET = "0f3c9a7be1d24c58";
const [LOGIN, QUERY] = ["AuthService.LoginBySign", "DynamicFormService.QueryBusinessInfo"];

async function connected(secret = SECRET) {
  const server = await startServer(SECRET);
  onTestFinished(server.close);
  const bench = await workbench({}, { settings: server.settings });
  bench.project.env.K3_SECRET = secret;
  return { ...bench, server, ask: (form, more = {}) => bench.call("kd_enterprise_metadata", { form, ...more }) };
}

test("a form comes from the server, as evidence and into the catalogue, and nothing is claimed that the reply lacks", async () => {
  const { ask, call, server } = await connected();
  const { forms, evidence, text } = await ask("销售订单", { sql: true, showDetail: true });
  expect(placesOf(forms[0])).toMatchObject({ FBillNo: "T_SAL_ORDER.FBILLNO", FEntryNote: "T_SAL_ORDERENTRY.FNOTE" });
  expect(forms[0].entities[2]).toMatchObject({ key: "FOrderEntryPlan", kind: "subEntry", parent: "FSaleOrderEntry" });
  expect(forms[0].fields.filter(({ property }) => property !== null)).toEqual([]);
  for (const part of ["A=创建", "→ BD_Customer", "no property names", "split tables"]) expect(text).toContain(part);
  expect(evidence).toMatchObject({ kind: "data-source", passed: true, subjects: ["SAL_SaleOrder", "销售订单"] });
  expect((await call("kd_table", { table: "T_SAL_ORDER", product: "enterprise" })).text).toContain("F_DEMO_MAXQTY");

  server.close();
  const offline = await ask("sal_saleorder", { fuzzy: "数量" });
  expect(offline.forms[0].fields.map(({ key }) => key)).toEqual(["F_DEMO_MaxQty", "FQty", "FPlanQty"]);
  expect(offline.text).toMatch(/could not be reached[\s\S]*Not checked against a running system/);
});

test("one login serves several calls, and a session that has ended is renewed once", async () => {
  const { ask, server } = await connected();
  await ask("SAL_SaleOrder");
  await ask("SAL_SaleOrder");
  server.endSessions();
  expect((await ask("SAL_SaleOrder")).notices).toEqual([]);
  expect(server.calls.splice(0)).toEqual([LOGIN, QUERY, QUERY, QUERY, LOGIN, QUERY]);
  server.endSessions();
  server.keepsSessions = false;
  await expect(ask("PUR_PurchaseOrder")).rejects.toThrow("会话信息已丢失");
  expect(server.calls).toEqual([QUERY, LOGIN, QUERY]);
});

test("each failure names its cause and the next step", async () => {
  const wrong = await connected("another-secret");
  await expect(wrong.ask("SAL_SaleOrder")).rejects.toThrow(
    /refused the login: 签名 \[kcode:masked\] 验证失败.*K3_SECRET/,
  );
  expect(wrong.server.calls).toEqual([LOGIN]);
  await expect((await connected("")).ask("SAL_SaleOrder")).rejects.toThrow("K3_SECRET is not set");
  const { ask, server } = await connected();
  await ask("SAL_SaleOrder", { dryRun: true });
  expect(await ask("订单")).toMatchObject({ failed: true, text: expect.stringContaining("SAL_SaleOrder") });
  expect(server.calls).toEqual([]);
  await expect(ask("SAL_Nothing")).rejects.toThrow(/业务对象不存在.*Check the form id/);
});

test("a project's server needs trust, and its secret is neither shown, stored nor given to commands", async () => {
  const server = await startServer(SECRET);
  onTestFinished(server.close);
  const box = await sandbox({ "kcode.jsonc": JSON.stringify(server.settings) });
  box.env.K3_SECRET = SECRET;
  const ask = () => box.kcode("tool", "kd_enterprise_metadata", "form=SAL_SaleOrder");
  expect(await ask()).toMatchObject({ code: 1, stdout: expect.stringContaining("kcode trust") });
  expect(server.calls).toEqual([]);
  await box.kcode("trust");
  const { code, stdout, stderr } = await ask();
  expect(code).toBe(0);
  expect(stdout + stderr + box.everything()).not.toContain(SECRET);
  expect(buildCommandEnv(await box.open())).not.toHaveProperty("K3_SECRET");
});

test("a saved reply parses as a file, and a saved refusal says what it is", async () => {
  const { parse } = await workbench({
    "meta/order.json": `\ufeff${JSON.stringify(succeed(SALE_ORDER), undefined, 2)}`,
    "quoted.json": JSON.stringify(JSON.stringify(succeed(SALE_ORDER))),
    "failed.json": JSON.stringify(refuse("没有权限")),
  });
  for (const path of ["meta", "quoted.json"]) {
    expect(placesOf((await parse(path)).forms[0])).toHaveProperty("FQty", "T_SAL_ORDERENTRY.FQTY");
  }
  await expect(parse("failed.json")).rejects.toThrow("没有权限");
});

test("the designer's envelope keeps its parent", async () => {
  const envelope = (id, parent, elements) => `<MetaData businessObjectId="${id}" TableName="T_META_OBJECTTYPE">
    <SQLData><Comment><FID>${id}</FID><FMODELTYPEID>100</FMODELTYPEID><FBASEOBJECTID>${parent}</FBASEOBJECTID></Comment></SQLData>
    <XmlData ColName="FKERNELXML"><Comment><FormMetadata><BusinessInfo><BusinessInfo><Elements>
    <Form><Id>${id}</Id></Form>${elements}</Elements></BusinessInfo></BusinessInfo></FormMetadata></Comment></XmlData></MetaData>`;
  const field = (key) => `<TextField><Id>${key}</Id><Key>${key}</Key></TextField>`;
  const { parse } = await workbench({
    "order.xml": envelope("DEMO_Order", "DEMO_Template", field("FNote")),
    "template.xml": envelope("DEMO_Template", " ", field("FBillNo")),
  });
  expect((await parse("order.xml")).forms[0]).toMatchObject({ complete: false, missingAncestors: ["DEMO_Template"] });
  await parse("template.xml");
  expect((await parse("order.xml")).forms[0].fields.map(({ key }) => key)).toEqual(["FBillNo", "FNote"]);
});
