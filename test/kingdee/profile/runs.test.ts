import { expect, onTestFinished, test } from "vitest";
import { listDemandedFacts } from "../../../src/kingdee/profile/demands.ts";
import * as L from "../../../src/kingdee/profile/labels.ts";
import { findCandidateProducts } from "../../../src/kingdee/profile/products.ts";
import { findReasonForNormalMode } from "../../../src/workflow/gates/normal-mode.ts";
import { use } from "../../support/model.ts";
import { plan, planOf, workshop } from "../../workflow/support.ts";
import { startServer } from "../enterprise/server.mjs";

test.each([
  ["星空企业版：两张销售订单的销售员录错了", undefined, "enterprise"],
  ["通过金蝶云星空 WebAPI 把商城订单保存成销售订单", undefined, "enterprise"],
  ["Add a check to the K/3 Cloud sales order", undefined, "enterprise"],
  ["金蝶云星空的采购订单加一个字段", undefined, "enterprise flagship"],
  ["苍穹平台上的星瀚采购订单插件", undefined, "xinghan"],
  ["旗舰版：调整提示文字", "cosmic", "flagship"],
  ["金蝶的单据加一个校验", undefined, "cangqiong xinghan flagship enterprise generic"],
  ["金蝶的单据加一个校验", "enterprise", "enterprise"],
  ["审核后推送到星空企业版", "cosmic", "cangqiong xinghan flagship enterprise"],
  ["苍穹外卖的订单插件", undefined, ""],
  ["给企业版客户的登录页加星空背景", undefined, ""],
  ["Tune the Kafka KSQL query of our flagship app", undefined, ""],
])("%s, in a checkout for %s, may be for: %s", (requirement, checkout, products) =>
  expect(findCandidateProducts(requirement, checkout).join(" ")).toBe(products),
);

test.each(["通过金蝶云星空 WebAPI 把商城订单保存成销售订单", "把电商订单同步到金蝶", "Sync shop orders into Kingdee"])(
  "%s is integration work",
  (requirement) => {
    expect(findReasonForNormalMode({ requirement }).en).toContain("integration");
    expect(listDemandedFacts(requirement)).toContain(L.DUPLICATES);
  },
);

const CHINESE = { language: "zh" };
const state = (factLabel, answer) => use("kd_answer_user", { action: "answer", factLabel, answer });
const DOCUMENTS = ["现状与改动", "规则与样例"].flatMap((content) => [use("kd_doc", { content }), use("kd_advance")]);
const write = (path, content) => use("write", { path, content });

test("a KSQL repair is delivered on its rehearsal, with two typed commands and nothing waived", async () => {
  const files = {
    "导出/列清单.csv":
      "表名,字段名,类型\nT_SAL_ORDER,FID,int\nT_SAL_ORDER,FBILLNO,nvarchar\nT_SAL_ORDER,FSALERID,int\n",
    "rows/T_SAL_ORDER.csv": "FID,FBILLNO,FSALERID\n1,XS01,10\n2,XS02,11\n3,XS03,12\n",
  };
  const shop = await workshop(files, { settings: CHINESE, answers: ["别处.csv", "导出/列清单.csv", "yes", "low"] });
  const restore = "UPDATE T_SAL_ORDER SET (FSALERID) = (SELECT b.FSALERID FROM T_BAK b WHERE b.FID = T_SAL_ORDER.FID)";
  const where = "WHERE FBILLNO IN ('XS01', 'XS02');\n";
  const started = await shop.type(
    "/kd 星空企业版：销售订单 SAL_SaleOrder 有两张的销售员 FSalerId 录错了，用 KSQL 把 T_SAL_ORDER.FSALERID 改成 80。只改 XS01 和 XS02，先备份，要能回滚",
    state("form", "SAL_SaleOrder"),
    use("kd_table", { table: "T_SAL_ORDER" }),
    state("scope", "只改 XS01 和 XS02，先备份"),
    DOCUMENTS,
    plan(["fix.sql", "undo.sql"], { verify: "kd_ksql_try path=fix.sql rows=rows rollback=undo.sql" }),
    write(
      "fix.sql",
      `SELECT FID, FSALERID INTO T_BAK FROM T_SAL_ORDER ${where}UPDATE T_SAL_ORDER SET FSALERID = 80 ${where}`,
    ),
    write("undo.sql", `${restore} WHERE FID > 0;\n`),
    "写好了。",
    write("undo.sql", `${restore} WHERE FID IN (SELECT FID FROM T_BAK);\n`),
    "回滚已改正。",
  );
  expect(started.data, started.shown).toMatchObject({ product: "enterprise", mode: "normal", blockers: [] });
  expect(JSON.stringify(shop.model.requests[0].tools)).toMatch(/^(?=.*"kd_answer_user")(?=.*"kd_table")/);
  expect(shop.model.requests[0].bytes).toBeLessThan(10 * 1024);
  expect(shop.model.shown()).not.toMatch(/column names of t_bak/i);
  expect(shop.asked[1].body.text.zh).toContain("别处.csv 中没有找到");
  expect(shop.model.shown()).toContain("fid=3 updated: fsalerid 12 → NULL");
  expect((await shop.type("/kd done")).data).toMatchObject({ phase: "done", proof: { verdict: "checked" } });
  const report = await shop.document("report.md");
  expect(report.split("\n")[2]).toMatch(/^\*\*已在样例行上演练。\*\*/);
  expect(report).toMatch(/fid=2 修改: fsalerid 11 → 80.*还原了每一行.*没能检查.*测试库/s);
  expect(report).not.toMatch(/用户放行|no-backup|请演练/);
});

test("an IronPython plugin is delivered with its form from the server, and the report says what was not checked", async () => {
  const server = await startServer("0f3c9a7be1d24c58");
  onTestFinished(server.close);
  const shop = await workshop({}, { settings: { ...CHINESE, ...server.settings }, answers: ["later", "yes", "low"] });
  shop.env.K3_SECRET = "0f3c9a7be1d24c58";
  await shop.restart();
  const plugin = (key) => `import clr
clr.AddReference("Kingdee.BOS")

def BeforeSave(e):
    if this.Model.GetValue("${key}") is None or this.Model.DataObject["BillNo"] == "":
        e.Cancel = True
        this.View.ShowErrMessage(u"请填写单行数量上限")
`;
  const started = await shop.type(
    "/kd 金蝶云星空：给销售订单写一个 Python 插件，保存时校验，单行数量上限不能为空，否则提示并阻止保存",
    use("kd_enterprise_metadata", { form: "销售订单" }),
    state("trigger", "保存时"),
    state("rule", "单行数量上限不能为空"),
    state("on failure", "提示并阻止保存"),
    DOCUMENTS,
    plan(["order.py"], { verify: "kd_check path=order.py" }),
    write("order.py", plugin("F_DEMO_MaxQyt")),
    "写好了。",
    write("order.py", plugin("F_DEMO_MaxQty")),
    "已改正字段标识。",
  );
  expect(started.data, started.shown).toMatchObject({ product: "enterprise", blockers: [] });
  expect(started.data.verifications.map(({ exitCode }) => exitCode)).toEqual([1, 0]);
  expect(JSON.stringify(shop.model.reviews)).toContain("That no test ran is no ground to object");
  expect(shop.model.requests[0].bytes).toBeLessThan(10 * 1024);
  expect(JSON.stringify(shop.model.requests[0].tools)).toContain('"kd_enterprise_metadata"');
  expect(JSON.stringify(shop.asked[0].body)).toMatch(/^(?!.*元数据).*kingdee\.sdk/);
  expect((await shop.type("/kd done")).data.phase).toBe("done");
  const report = await shop.document("report.md");
  expect(report).toMatch(/没能检查.*属性名/s);
  expect(report).not.toContain("用户放行");
});

async function inPlan(shop, requirement, facts, planned) {
  const started = await shop.type(`/kd ${requirement}`);
  const lines = [...facts.map((fact) => `/kd answer ${fact}`), "/kd doc a", "/kd next", "/kd doc b", "/kd next"];
  for (const line of [...lines, `/kd doc ${planned}`]) await shop.type(line);
  return started;
}

test("with nobody to ask, what is missing is a notice, and a look-up that has failed is not the next step", async () => {
  const shop = await workshop({});
  const started = await inPlan(shop, "苍穹：采购订单加一个插件", ["form=pm_order", "fields=qty"], planOf(["A.java"]));
  expect(started.shown).toMatch(/needs the following.*The form's metadata.*The SDK/s);
  expect(started.data.questions).toEqual([]);
  expect(shop.model.requests[0].bytes).toBeLessThan(10 * 1024);
  const steps = async () => (await shop.status()).blockers.map(({ next }) => next.split(" ")[0]);
  expect(await steps()).toEqual(["kd_cosmic_metadata", "kd_sdk_signature", "/kd"]);
  await shop.type(
    "/kd",
    use("kd_cosmic_metadata", { form: "pm_order" }),
    use("kd_sdk_signature", { query: "QFilter" }),
  );
  await shop.restart();
  expect(await steps()).toEqual(["kd_metadata_parse", "the", "/kd"]);
});

test("a goal that cannot start is not the next step", async () => {
  const shop = await workshop({});
  await shop.approve([], "/kd quick cangqiong tidy up");
  await shop.type("/kd goal kd_build");
  expect((await shop.status()).next).toContain("kd_build could not be run");
});

test("a column export is evidence for SQL alone, and only for the tables that it has", async () => {
  const shop = await workshop({ "columns.csv": "table_name,column_name\nt_a,fid\nt_a,fqty\n" });
  const facts = ["form=DEMO_A", "tables=t_a.fqty", "scope=one row"];
  await inPlan(shop, "enterprise repair it with KSQL", facts, planOf(["fix.sql", "a.py"]));
  await shop.type("kd_table import=columns.csv");
  expect(await shop.blockers()).toContain("evidence_missing");
  await shop.type("/kd", plan(["fix.sql"], { verify: undefined }));
  await shop.type("/kd next", write("fix.sql", "DELETE FROM t_b;"), "Done.");
  expect(await shop.blockers()).toEqual(["check_failed", "evidence_missing"]);
  // There is no goal command, and the findings still went to the model before the user.
  expect(shop.model.shown()).toMatch(/The gate blocks your change.*delete-without-where/s);
  shop.write("fix.sql", "DELETE FROM t_a WHERE fid = 1;");
  expect(await shop.blockers()).toEqual([]);
});
