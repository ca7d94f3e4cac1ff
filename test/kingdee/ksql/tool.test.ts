import { describe, expect, test } from "vitest";
import { encodeText } from "../../../src/core/text.ts";
import { KSQL_RULES } from "../../../src/kingdee/ksql/rules/rule.ts";
import { sandbox } from "../../support/kcode.ts";
import * as d from "../metadata/documents.ts";
import { workbench } from "../metadata/workbench.ts";

const SCRIPT =
  "-- 修复订单的备注和联系电话\r\nselect * into t_bak from t\r\ngo\r\nupdate t set a = N'已经关闭'\r\ngo\r\n";

test.each([
  ["utf-16le", true],
  ["gb18030", false],
  ["utf-8", true],
])("a script saved as %s", async (encoding, bom) => {
  const { tool } = await sandbox({ "脚本/fix.sql": encodeText(SCRIPT, { encoding, bom }) });
  expect(await tool("kd_ksql_lint", { path: "脚本\\fix.sql" })).toMatchObject({
    code: 1,
    findings: [{ rule: "update-without-where", path: "脚本/fix.sql", line: 4, column: 1 }],
  });
});

test("a folder, its evidence and a dry run", async () => {
  const { call, write } = await workbench({
    "sql/a.sql": "SELECT 1",
    "sql/b.KSQL": "COMMIT",
    "sql/c.txt": "DROP TABLE t",
  });
  const { evidence } = await call("kd_ksql_lint", { path: "sql" });
  expect(evidence).toMatchObject({ file: "ksql-lint.txt", passed: true, subjects: ["sql/a.sql", "sql/b.KSQL"] });
  expect((await call("kd_ksql_lint", { path: "sql", dryRun: true })).evidence).toBeUndefined();
  write("sql/d.sql", Buffer.from([0, 1, 2, 0, 0, 0, 255, 3]));
  expect(await call("kd_ksql_lint", { path: "sql" })).toMatchObject({
    failed: true,
    unchecked: [{ path: "sql/d.sql" }],
  });
});

test("the gate blocks a changed script with errors, or one that cannot be read", async () => {
  const { subjects, runWith } = await workbench({ "binary.sql": "" });
  const changes = {
    "bad.SQL": ["", SCRIPT],
    "warns.sql": ["", "COMMIT"],
    "gone.sql": [SCRIPT],
    "binary.sql": [""],
    "a.md": ["", SCRIPT],
  };
  expect(await subjects.ksql.check(runWith(changes))).toMatchObject([
    { code: "check_failed", message: { en: expect.stringContaining("bad.SQL:4:1") } },
    { code: "check_failed", message: { en: expect.stringContaining("binary.sql is not text") } },
  ]);
});

describe("names", () => {
  const KEY = "field-key-as-column";
  const files = {
    ...d.COSMIC,
    "meta/loan.json": JSON.stringify(d.LOAN_ROWS),
    "db.csv": "table,column\nt_xy_stock,fid",
  };
  async function lint(sql, parsed = "meta") {
    const { parse, call } = await workbench({ ...files, "a.sql": sql });
    await parse(parsed);
    await call("kd_table", { import: "db.csv", product: "cangqiong" });
    return (await call("kd_ksql_lint", { path: "a.sql" })).findings.filter(
      ({ rule }) => KSQL_RULES[rule].group === "names",
    );
  }

  test.each([
    ["SELECT billno FROM tk_acme_order", KEY, "fbillno"],
    [
      "SELECT o.fid FROM TK_ACME_ORDER o JOIN other x ON x.billno = o.acme_phone",
      KEY,
      "fk_acme_tel of tk_acme_order_b",
    ],
    ["UPDATE tk_acme_orderline SET acme_qty = 1 WHERE fentryid = 1", KEY, "fk_acme_qty"],
    ["INSERT INTO tk_acme_order (fid, acme_from) VALUES (1, NOW())", KEY, "fk_acme_from"],
    ["SELECT 1 FROM tk_acme_order o WHERE EXISTS (SELECT 1 FROM other WHERE a = o.billno)", KEY, "fbillno"],
    ["SELECT billno = 1, billno FROM tk_acme_order", KEY, "fbillno"],
    ["SELECT FLoanQty FROM ACME_T_LOANENTRY_R", KEY, "FQTY"],
    ["SELECT BillNo, FCustId FROM acme_t_loan", KEY, "FBILLNO"],
    ["SELECT fbilno FROM tk_acme_order", "unknown-column", "fbillno"],
    ["SELECT fk_acme_tel FROM tk_acme_order", "unknown-column", "tk_acme_order_b.fk_acme_tel"],
    ["SELECT forgidd, fk_ours FROM t_pm_purorderbill", "unknown-column", "forgid"],
    ["SELECT fid FROM acme_order", "unknown-table", "tk_acme_order"],
    ["SELECT fid FROM t_xy_stok", "unknown-table", "t_xy_stock"],
  ])("%s", async (sql, rule, fix) => {
    expect(await lint(sql)).toMatchObject([{ rule, fix: expect.stringContaining(fix) }]);
  });

  test("says nothing where the name may be right", async () => {
    const script = `SELECT fbillno billno, fid AS acme_org, DATEADD(day, 1, {d '2024-01-01'}) FROM tk_acme_order ORDER BY billno
      SELECT billno FROM tk_acme_order JOIN other ON 1 = 1
      SELECT x.billno FROM (SELECT fbillno billno FROM tk_acme_order) x
      SELECT flocaleid, fk_acme_title FROM tk_acme_order_l
      SELECT FANYTHING FROM T_SAL_ORDER, t_pm_purorderbill_f, t_xy_unrelated
      ALTER TABLE tk_acme_order ADD fk_new INT
      UPDATE tk_acme_order SET fk_new = 1 WHERE fid = 1
      SELECT * INTO t_xy_stocks FROM t_xy_stock
      SELECT fid FROM t_xy_stocks`;
    expect(await lint(script)).toEqual([]);
  });

  test("with an ancestor missing, only a known key is reported", async () => {
    expect(await lint("SELECT fbillno, acme_org FROM tk_acme_order", "meta/order.dym")).toMatchObject([{ rule: KEY }]);
  });
});
