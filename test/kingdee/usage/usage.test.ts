import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { findInSql } from "../../../src/kingdee/usage/in-sql.ts";
import { sandbox } from "../../support/kcode.ts";

/** Each line that ends in a mark such as `//> write` must be found with that access, and no other line. */
async function expectMarkedUses(box, files, args) {
  const { uses } = await box.tool("kd_usage", args);
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, index) => /(?:\/\/|#|--)> (\w+)$/.exec(line)?.[1].replace(/^/, `${path}:${index + 1} `) ?? []),
  );
  expect(uses.map(({ path, line, access }) => `${path}:${line} ${access}`).sort()).toEqual(marked.sort());
  return uses;
}

test("Cosmic: Java, KingScript and SQL, through constants", async () => {
  const files = {
    "a/Keys.java": 'package a; public class Keys { public static final String QTY = "demo_qty"; } //> define',
    "a/More.java": "package a; interface More { String AMOUNT = Keys.QTY; } //> define",
    "b/Keys.java": 'package b; public class Keys { public static final String QTY = "other"; }',
    "b/Other.java": "package b; class Other { void f() { row.set(Keys.QTY, 1); } }",
    "a/Card.java": `package a; // 卡片
class Card extends AbstractBillPlugIn implements More {
  public void propertyChanged(Args e) {
    if ("demo_qty".equals(name)) total(); //> compare
  }
  void total() {
    getModel().setValue(AMOUNT, 1); //> write
    // getModel().setValue("demo_qty", 2);
    getModel().setValue("demo_qty2", 3);
    BusinessDataServiceHelper.loadSingle(id, "demo_qty");
    HRBaseServiceHelper helper = new HRBaseServiceHelper("demo_order");
    helper.query("id,demo_qty", none); //> read
    log.info("the field demo_qty is empty");
    new QFilter("entry." + Keys.QTY, ">", 0); //> filter
    QueryServiceHelper.query("demo_order", "id, entry.demo_qty as qty", none); //> read
    getView().setEnable(false, "demo_qty"); //> control
    DB.execute(route, "update tk_demo set fk_demo_qty = 1" //> write
      + " where fk_demo_qty = 0"); //> filter
    String key = "demo_qty"; //> define
    row.get(key); //> read
    key = "other";
    row.set(key, 1);
    for (String each : new String[] {"demo_qty", "b"})
      row.set(each, null); //> write
  }
  public void onPreparePropertys(Args e) { e.getFieldKeys().add("demo_qty"); } //> prepare
}`,
    "keys.ts": 'export const QTY = "demo_qty"; //> define',
    "card.ts": `import { QFilter } from "@cosmic/bos-core/kd/bos/orm/query";
import { QTY } from "./keys";
row.set(QTY, 1); //> write`,
    "fix.sql": "-- fk_demo_qty\nDELETE FROM tk_demo WHERE fk_demo_qty = 0 --> filter",
  };
  const box = await sandbox({ ...files, "a/Card.java": iconv.encode(files["a/Card.java"], "gbk") });
  const uses = await expectMarkedUses(box, files, { field: "demo_qty", product: "cangqiong" });
  expect(uses.find(({ via }) => via === "AMOUNT")).toMatchObject({
    plugin: "Card",
    event: "propertyChanged",
    method: "total",
  });
  expect((await box.tool("kd_usage", { field: "demo_qty", path: "card.ts" })).uses).toHaveLength(1);
  expect((await box.tool("kd_usage", { field: "数量" })).error.message).toContain("not a field key");
});

test("Enterprise: the metadata gives the column, in C#, IronPython and SQL", async () => {
  const files = {
    "A.cs": `class A : AbstractBillPlugIn { void F() {
  this.Model.GetValue("f_demo_limit"); //> read
  bill["F_DEMO_Limit"] = 1; //> write
  query.FilterClauseWihtKey = "F_DEMO_Limit > 0"; //> filter
} }`,
    "插件.py": `def AfterSave(e):\n  DBUtils.Execute(ctx, "update DEMO_T_ORDER set FLIMIT = 0") #> write`,
    "a.sql": "SELECT [FLIMIT] FROM DEMO_T_ORDER --> read",
  };
  const form = readFileSync(new URL("../check/fixtures/order-enterprise.xml", import.meta.url));
  const box = await sandbox({ ...files, "form.xml": form });
  await box.tool("kd_metadata_parse", { path: "form.xml" });
  const uses = await expectMarkedUses(box, files, { field: "F_DEMO_Limit", product: "enterprise" });
  expect(uses.find(({ path }) => path === "插件.py").event).toBe("AfterSave");
});

test("a field's column is found however many forms have been imported", async () => {
  const form = readFileSync(new URL("../check/fixtures/order.xml", import.meta.url), "utf8");
  const others = Array.from({ length: 2100 }, (_, index) => [
    `forms/${index}.xml`,
    form.replace("demoorder01", `f${index}`).replaceAll("demo_order", `f${index}`).replaceAll("demo_limit", "demo_x"),
  ]);
  const box = await sandbox({
    ...Object.fromEntries(others),
    "forms/order.xml": form.replace("fk_demo_limit", "fcredit"),
    "a.sql": "SELECT fcredit FROM tk_demo_order",
  });
  await box.tool("kd_metadata_parse", { path: "forms" });
  const { uses } = await box.tool("kd_usage", { field: "demo_limit", product: "cangqiong" });
  expect(uses).toMatchObject([{ path: "a.sql", access: "read" }]);
});

test.each([
  ["UPDATE t SET a = q, q = q + 1 WHERE q > 0", "read write read filter"],
  ["UPDATE t SET (a, q) = (SELECT a, q FROM b WHERE q = 1), c = f(1, q)", "write read filter read"],
  ["UPDATE t SET a = (SELECT 1 FROM b WHERE c = 1), t.q = 2", "write"],
  ["INSERT INTO t (a, q) SELECT a, q FROM b JOIN c ON c.q = 1 ORDER BY q; SELECT 'q'", "write read filter read"],
])("in SQL the clause says what is done: %s", (sql, expected) => {
  expect(findInSql(sql, ({ key }) => key === "Q").map(({ access }) => access)).toEqual(expected.split(" "));
});
