import { existsSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { rehearse } from "../../../src/kingdee/ksql/rehearsal/rehearse.ts";
import { loadSamples } from "../../../src/kingdee/ksql/rehearsal/samples.ts";
import { judgeRehearsal } from "../../../src/kingdee/ksql/rehearsal/show.ts";
import { zip } from "../metadata/documents.ts";
import { workbench } from "../metadata/workbench.ts";

const ROWS = {
  "rows/t_order.csv": `fid,fbillno,fsaler,fdate,fnote
1800000000000000001,X1,10,2024/1/31 8:00,a
1800000000000000002,X2,11,2024-02-01,
1800000000000000003,X3,10,2024-03-01 00:00:00.000,NULL
`,
  "rows/t_entry.csv":
    "fentryid,fid,fqty\n1,1800000000000000001,10.00\n2,1800000000000000001,100.10\n3,1800000000000000002,5\n",
};
const BACKUP = "SELECT fid, fsaler INTO t_bak FROM t_order WHERE fbillno IN ('X1', 'X2');\n";
const FIX = `${BACKUP}UPDATE t_order SET fsaler = 80 WHERE fbillno IN ('X1', 'X2');`;
const RESTORE = "UPDATE t_order SET (fsaler) = (SELECT b.fsaler FROM t_bak b WHERE b.fid = t_order.fid)";

/** In this process, for the many statements. */
async function run(repair, rollback = undefined, files = {}) {
  const { project, dir } = await workbench({ ...ROWS, ...files });
  const { tables, caseClashes } = await loadSamples(
    project,
    "cosmic",
    "rows",
    [repair, rollback ?? ""],
    new AbortController().signal,
  );
  const result = rehearse({
    tables,
    repair: { path: "fix.sql", text: repair },
    rollback: rollback && { path: "undo.sql", text: rollback },
  });
  const changes = result.repair.changes
    .filter(({ bystander }) => !bystander)
    .map(
      ({ row, change, cells }) =>
        `${row.at(-1)} ${change === "updated" ? cells.map(({ after }) => String(after)) : change}`,
    );
  return { ...result, ...judgeRehearsal(result), changes, dir, caseClashes };
}

test("the result shows each row, the second run, the rollback and what is left unchecked", async () => {
  const { call } = await workbench({
    ...ROWS,
    "fix.sql": FIX,
    "good.sql": `${RESTORE} WHERE fid IN (SELECT fid FROM t_bak)`,
    "bad.sql": `${RESTORE} WHERE fid > 0`,
  });
  const attempt = (rollback) => call("kd_ksql_try", { path: "fix.sql", rows: "rows", rollback });
  const good = await attempt("good.sql");
  expect(good).toMatchObject({
    failed: false,
    bystanders: 0,
    repeatable: true,
    restored: true,
    evidence: { passed: true },
  });
  expect(good.tables).toContainEqual({ table: "t_order", updated: 2, inserted: 0, deleted: 0 });
  expect(good.text).toContain("t_order fid=1800000000000000002 updated: fsaler 11 → 80");
  const bad = await attempt("bad.sql");
  expect(bad).toMatchObject({ failed: true, restored: false, evidence: { passed: false } });
  expect(bad.text).toMatch(/fid=1800000000000000003 updated: fsaler 10 → NULL[\s\S]*\(bystander\) updated/);
  expect(await attempt(undefined)).toMatchObject({
    restored: null,
    text: expect.stringContaining("Not checked: the rollback"),
  });
});

test.each([
  ["UPDATE dbo.[T_ORDER] SET T_ORDER.FNOTE = N'甲''' + fbillno WHERE fid = 1800000000000000002", ["2 甲'X2"]],
  ["UPDATE t_order SET fnote = fnote + fbillno WHERE fdate <= {ts '2024-02-01 00:00:00'} AND fnote <> ' '", ["1 aX1"]],
  [
    "UPDATE t_order SET fdate = DATEADD(month, 1, fdate) WHERE fdate < '2024-02-01' AND YEAR(fdate) = 2024",
    ["1 2024-02-29 08:00:00"],
  ],
  ["UPDATE t_order SET fnote = ISNULL(fnote, LEFT(fbillno, 1)) WHERE fbillno LIKE 'X%'", ["3 X"]],
  [
    "UPDATE t_entry SET fqty = fqty / 4 WHERE fentryid = 1 UPDATE t_entry SET fqty = fqty - 100 WHERE fentryid = 2",
    ["1 2.5", "2 0.1"],
  ],
  ["UPDATE t_entry SET fqty = ROUND(1.005, 2) + CAST('1' AS DECIMAL(10, 2)) WHERE fentryid = 3", ["3 2.01"]],
  [
    "UPDATE e SET e.fqty = o.fsaler FROM t_entry e WITH (NOLOCK) INNER JOIN t_order o ON o.fid = e.fid WHERE o.fbillno = 'X2'",
    ["3 11"],
  ],
  [
    "UPDATE t_entry SET fqty = o.fsaler FROM t_entry e JOIN t_order o (NOLOCK) ON o.fid = e.fid AND o.fbillno = 'X2'",
    ["3 11"],
  ],
  ["UPDATE t_entry e SET fqty = o.fsaler FROM t_order o WHERE o.fid = e.fid AND o.fbillno = 'X2'", ["3 11"]],
  [
    "MERGE INTO t_entry e USING (SELECT fid FROM t_order WHERE fbillno = 'X2') o ON (o.fid = e.fid) WHEN MATCHED THEN UPDATE SET e.fqty = 0",
    ["3 0"],
  ],
  [
    "UPDATE t_order SET (fsaler, fnote) = (SELECT TOP 1 fentryid, 'n' FROM t_entry e WHERE e.fid = t_order.fid ORDER BY fqty DESC) WHERE fbillno = 'X1'",
    ["1 2,n"],
  ],
  [
    "DELETE e FROM t_entry e JOIN t_order o ON o.fid = e.fid WHERE o.fbillno = 'X2'\nGO\nDELETE t_order WHERE fbillno = 'X2'",
    ["3 deleted", "2 deleted"],
  ],
  [
    "DELETE FROM t_entry WHERE fentryid = 3; INSERT t_entry (fentryid, fid, fqty) VALUES (3, 1800000000000000002, 5), (4, 1, 1)",
    ["4 inserted"],
  ],
  [
    "DECLARE @n INT = 7, @id BIGINT SELECT @id = fid FROM t_order WHERE fbillno = 'X3' UPDATE t_order SET fsaler = @n WHERE fid = @id",
    ["3 7"],
  ],
  ["BEGIN TRAN UPDATE t_order SET fsaler = 1 WHERE fsaler = 10 IF @@ROWCOUNT <> 1 ROLLBACK ELSE COMMIT", []],
  [
    "BEGIN TRY BEGIN TRAN; DELETE FROM t_entry WHERE fentryid = 1; COMMIT; END TRY BEGIN CATCH ROLLBACK; THROW; END CATCH",
    ["1 deleted"],
  ],
  [
    "IF NOT EXISTS (SELECT 1 FROM KSQL_USERCOLUMNS WHERE KSQL_COL_TABNAME = 'T_ORDER' AND KSQL_COL_NAME = 'FX') BEGIN ALTER TABLE t_order ADD fx VARCHAR(9) END UPDATE t_order SET fx = '007' WHERE fbillno = 'X1'",
    ["1 007"],
  ],
  [
    "IF OBJECT_ID('tempdb..#f') IS NOT NULL DROP TABLE #f CREATE TABLE #f (id INT PRIMARY KEY) INSERT INTO #f SELECT 2 DELETE FROM t_entry WHERE fentryid IN (SELECT f.* FROM #f f)",
    ["2 deleted"],
  ],
  ["DELETE FROM t_order WHERE fdate BETWEEN '20240201' AND '20240228'", ["2 deleted"]],
  ["DELETE FROM t_order WHERE CONVERT(VARCHAR(10), fdate, 120) = '2024-01-31'", ["1 deleted"]],
  ["DELETE FROM t_order WHERE ISNULL(fnote, ' ') = ' '", ["2 deleted", "3 deleted"]],
  ["DELETE FROM t_order WHERE fnote IN (' ', 'z')", ["2 deleted"]],
  ["DELETE FROM t_entry WHERE fqty = '10' OR fqty > 20", ["1 deleted", "2 deleted"]],
  ["UPDATE t_entry SET fqty = 10 / -(fqty - 1) + ISNULL(1 / NULLIF(0, 0), 0) WHERE fentryid = 3", ["3 -2.5"]],
  ["UPDATE o SET fsaler = 1 FROM t_order o JOIN t_entry e ON e.fid = o.fid WHERE o.fbillno = 'X1'", ["1 1"]],
  ["UPDATE t_order SET fsaler = 1 + fsaler * 3 / 6 / 5 WHERE fbillno = 'X1'", ["1 2"]],
  [
    "UPDATE t_order SET fsaler = FLOOR(fsaler * 1.0 / 4) + CAST(fsaler AS DECIMAL(9, 2)) / 4 WHERE fbillno = 'X1'",
    ["1 4.5"],
  ],
  ["DECLARE @rate AS DECIMAL(9, 2) = 13 UPDATE t_entry SET fqty = @rate / 100 WHERE fentryid = 3", ["3 0.13"]],
  [
    "UPDATE t_entry SET fqty = x.a / 2 FROM (SELECT fqty AS a FROM t_entry WHERE fentryid = 2) x WHERE fentryid = 3",
    ["3 50.05"],
  ],
  [
    "UPDATE t_entry SET fqty = (SELECT TOP 1 SUM(fqty) OVER () / 2 FROM t_entry WHERE fqty < 200) WHERE fentryid = 3",
    ["3 57.55"],
  ],
])("%s", async (sql, expected) => {
  const { repair, changes } = await run(sql);
  expect([...repair.failures, ...repair.skipped]).toEqual([]);
  expect(changes).toEqual(expected);
});

test("a script that goes too far, or cannot be run twice, is shown up", async () => {
  expect(await run("UPDATE t_order SET fsaler = 80 WHERE fbillno <> 'X3'")).toMatchObject({
    bystanders: 2,
    changedSamples: 2,
  });
  expect(await run("UPDATE t_order SET fsaler = 80 WHERE fsaler = 11")).toMatchObject({
    bystanders: 0,
    lookalikes: ["t_order"],
  });
  expect(await run(FIX)).toMatchObject({ lookalikes: [], created: [{ table: "t_bak", rows: 2 }] });
  const adding = (sign) => `UPDATE t_entry SET fqty = fqty ${sign} 1000000.7 WHERE fentryid = 3`;
  expect(await run(adding("+"), adding("-"))).toMatchObject({ repeatable: false });
  expect(
    await run(
      "UPDATE t_entry SET fqty = fqty + 0.2 WHERE fentryid = 2",
      "UPDATE t_entry SET fqty = fqty - 0.2 WHERE fentryid = 2",
    ),
  ).toMatchObject({ restored: true });
  expect((await run(`DROP TABLE IF EXISTS t_bak; ${FIX}`)).secondRun.rewritten).toEqual(["t_bak"]);
  // A temporary table is gone by the time of a rollback.
  expect(await run(FIX.replace("t_bak", "#bak"), RESTORE.replace("t_bak", "#bak"))).toMatchObject({ restored: false });
});

test.each([
  ["UPDATE t_order SET fsalr = 1 WHERE fid = 1", "failures", "no_column"],
  ["DELETE FROM t_other WHERE fid = 1", "failures", "no_table"],
  [
    "UPDATE t_order SET fsaler = (SELECT fentryid FROM t_entry e WHERE e.fid = t_order.fid) WHERE fbillno = 'X1'",
    "failures",
    "many_rows",
  ],
  ["IF (SELECT COUNT(*) FROM t_order) > 1 RAISERROR('stop', 16, 1)", "failures", "raised"],
  ["UPDATE t_order SET fnote = 'open", "failures", "malformed"],
  ["DELETE FROM t_order WHERE [fsalr] <> 10", "failures", "no_column"],
  ["UPDATE t_entry SET fqty = 1 / (fqty - 5) WHERE fentryid = 3", "failures", "zero_divisor"],
  ["UPDATE o SET fsaler = e.fqty FROM t_order o JOIN t_entry e ON e.fid = o.fid", "failures", "many_rows"],
  ["DELETE FROM t_order WHERE fdate < '01/02/2024'", "skipped", "not_translated"],
  ["UPDATE t_order SET fdate = TO_DATE('01022024', 'DDMMYYYY')", "skipped", "not_translated"],
  ["DELETE FROM t_order WHERE fdate > SYSDATE - 30", "skipped", "not_translated"],
  ["EXEC p_fix 1", "skipped", "not_translated"],
  ["WHILE 1 = 1 BEGIN DELETE FROM t_entry END", "skipped", "not_translated"],
  ["CREATE PROCEDURE p AS BEGIN SELECT 1; END DELETE FROM t_entry\nGO", "skipped", "not_translated"],
  ["UPDATE t_order SET fdate = fdate + 1 WHERE fbillno = 'X1'", "skipped", "not_translated"],
  ["UPDATE t_order SET fnote = dbo.f_name(fid) WHERE fbillno = 'X1'", "skipped", "not_translated"],
  ["UPDATE t_order SET fsaler = fsaler / 4 WHERE fbillno = 'X1'", "skipped", "integer_division"],
  ["UPDATE t_entry SET fqty = fqty * (13 / 100) WHERE fentryid = 3", "skipped", "integer_division"],
])("never passes: %s", async (sql, list, cause) => {
  const { repair, failed, changes } = await run(`-- first\n${sql}`);
  expect(repair[list]).toMatchObject([{ line: 2, cause }]);
  expect([failed, changes]).toEqual([true, []]);
});

test("a script cannot reach a file through SQLite", async () => {
  const { dir, call, write } = await workbench(ROWS);
  const file = join(dir, "out.db");
  const statements = [
    `SELECT writefile('${file}', 'x')`,
    `SELECT "writefile"('${file}', 'x')`,
    `VACUUM INTO '${file}'`,
    `ATTACH '${file}' AS o`,
    `SELECT * FROM fsdir('${dir}')`,
    `SELECT * FROM ('fsdir') WHERE path = '${dir}'`,
  ];
  write("fix.sql", statements.join(";\n"));
  const { notRehearsed, failures } = await call("kd_ksql_try", { path: "fix.sql", rows: "rows" });
  expect([...notRehearsed, ...failures]).toHaveLength(statements.length);
  expect(existsSync(file)).toBe(false);
});

test("samples are read as users save them, and completed from the catalogue", async () => {
  const { call, write } = await workbench({
    "columns.csv":
      "table_name,column_name,data_type,comment\nt_a,fid,bigint,\nt_a,fname,varchar,名称\nt_a,fcode,varchar,\nt_b,fid,bigint,\n",
    "rows/T_A.csv": iconv.encode(
      "导出的样例数据\r\nfid;名称\r\n1;华东销售一部\r\n2;华南销售二部\r\n(2 行受影响)\r\n",
      "gbk",
    ),
    "fix.sql":
      "UPDATE t_a SET fcode = 1, fname = N'华北' WHERE fname = N'华东销售一部' AND fid NOT IN (SELECT fid FROM t_b)",
  });
  await call("kd_table", { import: "columns.csv", product: "enterprise" });
  const attempt = () => call("kd_ksql_try", { path: "fix.sql", rows: "rows", product: "enterprise" });
  const { text } = await attempt();
  expect(text).toContain("fname 华东销售一部 → 华北, fcode NULL → 1");
  expect(text).toContain("Not checked: t_a.fcode, t_b had no sample values");
  write("rows/T_A.csv", "fid,fname\n1,其他\n");
  expect(await attempt()).toMatchObject({
    evidence: { passed: false },
    text: expect.stringContaining("shows nothing"),
  });
  write("rows/T_A.csv", "fid,fname\n1,a,b\n");
  await expect(attempt()).rejects.toThrow("Data row 1 of rows/T_A.csv has 3 values for 2 columns");
  write("rows/T_A.csv", "1,a\n");
  await expect(attempt()).rejects.toThrow("no row of column names");
});

test("what Excel and query tools do to a sample is undone, or refused where digits are lost", async () => {
  const onSample = (sql, text) => run(sql, undefined, { "rows/t_a.csv": text });
  const sample = 'fid,famount,fcode,fstatus\n1,"1,200.50",="007",C\n2,90,(Null),c\n3,\\N,[NULL],A\n';
  const deleted = async (where) => (await onSample(`DELETE FROM t_a WHERE ${where}`, sample)).changes.join();
  expect(await deleted("famount > 1000")).toBe("1 deleted");
  expect(await deleted("fcode = '007'")).toBe("1 deleted");
  expect(await deleted("fcode IS NULL")).toBe("2 deleted,3 deleted");
  expect((await onSample("DELETE FROM t_a WHERE fstatus NOT IN ('C')", sample)).caseClashes).toEqual([
    't_a.fstatus "c"',
  ]);
  expect((await onSample("DELETE FROM t_a WHERE fb IS NULL", "fid\tfb\tfc\n1\t\tx\n2\t5\t\n")).changes).toEqual([
    "1 deleted",
  ]);
  await expect(onSample("DELETE FROM t_a WHERE fid > 1", "fid,fb\n1.80012E+18,1\n")).rejects.toThrow("last digits");
  await expect(onSample("DELETE FROM t_a WHERE fb > {ts '2024-01-01'}", "fid,fb\n1,1/31/2024\n")).rejects.toThrow(
    "as a date",
  );
});

test("a workbook's dates are read as dates, and its rounded ids are refused", async () => {
  const sheet = (id) =>
    `<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>fid</t></is></c><c r="B1" t="inlineStr"><is><t>fdate</t></is></c></row>
    <row r="2"><c r="A2"><v>${id}</v></c><c r="B2" s="0"><v>45322.333333333336</v></c></row></sheetData></worksheet>`;
  const workbook = (id) =>
    zip({
      "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>',
      "xl/_rels/workbook.xml.rels": `<Relationships>${["worksheet", "styles"].map((type) => `<Relationship Id="${type === "styles" ? "b" : "a"}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${type}.xml"/>`).join("")}</Relationships>`,
      "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="22"/></cellXfs></styleSheet>',
      "xl/worksheet.xml": sheet(id),
    });
  const sql = "DELETE FROM t_a WHERE fid > 0 AND fdate = '2024-01-31 08:00'";
  expect((await run(sql, undefined, { "rows/t_a.xlsx": workbook(7) })).changes).toEqual(["7 deleted"]);
  await expect(run(sql, undefined, { "rows/t_a.xlsx": workbook("1.8001234567890099E+18") })).rejects.toThrow(
    "last digits",
  );
});

test("a repair that changes a bystander passes as a goal only where the call says that a range is meant", async () => {
  const { call } = await workbench({ ...ROWS, "fix.sql": "UPDATE t_order SET fsaler = 80 WHERE fbillno <> 'X3'" });
  const attempt = (more) => call("kd_ksql_try", { path: "fix.sql", rows: "rows", ...more });
  expect(await attempt({})).toMatchObject({ failed: false, bystanders: 2, evidence: { passed: false } });
  expect(await attempt({ range: true })).toMatchObject({ failed: false, bystanders: 2, evidence: { passed: true } });
});
