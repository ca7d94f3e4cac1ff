import { describe, expect, test } from "vitest";
import { lintScript, lintSql } from "../../../src/kingdee/ksql/lint.ts";

const rules = (sql, options = {}) => lintSql(sql, options).map(({ rule }) => rule);
const withoutBackup = (sql) => rules(sql).filter((rule) => rule !== "no-backup");
const cases = (text) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll("\\n", "\n"));

const EXPECTED = {
  "update-without-where": `
    UPDATE t SET a = 1
    UPDATE t SET a = 1 -- WHERE fid = 1
    UPDATE t SET a = 'WHERE fid = 1'
    UPDATE t SET (a, b) = (SELECT x, y FROM u WHERE u.fid = t.fid)
    UPDATE t SET a = 1\\nSELECT a FROM t WHERE fid = 1
    UPDATE t SET a = 1 WHERE fid = 1 OR (1 = 1)
    IF EXISTS (SELECT 1 FROM t WHERE fid = 1) UPDATE t SET a = 1
    IF EXISTS (SELECT 1 FROM t) BEGIN UPDATE t SET a = 1 WHERE fid = 1 END ELSE BEGIN UPDATE t SET a = 2 END
    /*dialect*/ SET NOCOUNT ON\\nUPDATE t SET a = 1
    /*dialect*/ WITH c AS (SELECT a FROM u WHERE b = 1) UPDATE t SET a = 1
    /*dialect*/ UPDATE x SET a = 1 FROM t x LEFT JOIN u ON u.fid = x.fid
    /*dialect*/ DO $$ BEGIN IF 1 = 1 THEN UPDATE t SET a = 1; END IF; END $$`,
  "delete-without-where": `
    DELETE t
    delete from [dbo].[t]
    DELETE FROM t WHERE 'a' = 'a'
    DELETE FROM t WHERE 2 > 1 AND NOT 1 = 0
    DELETE FROM t WHERE t.fid = T.FID
    DELETE FROM t WHERE TRUE
    DELETE FROM t WHERE [fid] = (fid)
    DELETE FROM t WHERE @all = 1
    DELETE FROM t WHERE 1 + 1 = 2
    DELETE FROM t WHERE EXISTS (SELECT 1 FROM u x WHERE x.fid = 3)
    DELETE FROM t WHERE EXISTS (SELECT * FROM t WHERE t.fstatus = 'A')
    DELETE FROM t ?
    /*dialect*/ CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM t; END $$ LANGUAGE plpgsql
    DELETE FROM t WHERE a LIKE '%'
    DELETE FROM t WHERE 1 IN (1, 2) AND 2 BETWEEN 1 AND 3
    DELETE FROM t WHERE a IS NULL OR a IS NOT NULL
    DELETE FROM t WHERE EXISTS (SELECT 1)
    EXEC ('DELETE FROM t')
    /*dialect*/ ALTER DATABASE d SET ANSI_NULLS ON\\nDELETE FROM t
    /*dialect*/ REVOKE CONNECT FROM r\\nDELETE FROM t
    /*dialect*/ DELETE FROM t OUTPUT deleted.a INTO @gone
    /*dialect*/ CREATE PROCEDURE p AS DELETE FROM t
    /*dialect*/ WITH gone AS (DELETE FROM t RETURNING fid) SELECT fid FROM gone`,
  "destructive-ddl": `
    DROP TABLE t
    ALTER TABLE t RENAME TO u
    RENAME TABLE t TO u
    EXEC sp_rename 'dbo.t', 'u'
    ALTER TABLE t ADD a INT\\nDROP TABLE u
    /*dialect*/ TRUNCATE TABLE t
    /*dialect*/ DROP TABLE IF EXISTS t
    /*dialect*/ DROP DATABASE d
    /*dialect*/ BEGIN EXECUTE IMMEDIATE 'DROP TABLE t'; END;`,
  "unsupported-syntax": `
    SELECT a FROM t LIMIT 5 OFFSET 2
    SELECT a FROM (SELECT a FROM t ORDER BY a OFFSET 2 ROWS) x
    /*DIALECT*/ SELECT a FROM t LIMIT 5
    SELECT /*dialect*/ a FROM t LIMIT 5
    SELECT 1; /*dialect*/ SELECT a FROM t LIMIT 1; SELECT a FROM t LIMIT 2
    WITH c AS (SELECT a FROM t) SELECT a FROM c
    SELECT a FROM t EXCEPT SELECT a FROM u
    SELECT a FROM t INTERSECT SELECT a FROM u
    INSERT INTO t (a) VALUES (1), (2)
    DROP TABLE IF EXISTS #t
    CREATE TABLE IF NOT EXISTS t (a INT)
    DROP INDEX i
    CREATE OR REPLACE FUNCTION f() RETURNS INT AS $$ SELECT 1 $$
    CREATE TRIGGER g ON t AFTER INSERT, UPDATE, DELETE AS SELECT 1
    CREATE TABLE t (a TEXT)
    CREATE TABLE t (a INT, b CHAR(255))
    ALTER TABLE t ADD b VARCHAR(4001)
    ALTER TABLE t ADD (b BOOLEAN)
    ALTER TABLE t ALTER COLUMN b VARCHAR2(10)
    SELECT a::int FROM t
    SELECT 'open FROM t
    SELECT (a FROM t; SELECT 1
    SELECT a) FROM t
    /*dialect*/ SELECT a /* open
    SELECT a，b FROM t
    SELECT a, FROM t
    SELECT a FROM t WHERE a = AND b = 1
    UPDATE t WHERE a = 1
    UPDTE t`,
  "unportable-syntax": `
    UPDATE t SET a = u.a FROM u WHERE u.fid = t.fid
    UPDATE t x SET a = 1 WHERE fid = 1
    DELETE x FROM t x JOIN u ON u.fid = x.fid WHERE u.a = 1
    MERGE INTO t USING u ON (t.fid = u.fid) WHEN MATCHED THEN UPDATE SET a = 1 WHEN NOT MATCHED THEN INSERT (a) VALUES (1)
    TRUNCATE TABLE #t
    SELECT SUM(a) OVER (PARTITION BY b ORDER BY c) FROM t
    SELECT t.a FROM t, u JOIN v ON v.fid = u.fid
    SELECT *, * FROM t
    SELECT TOP 5, 10 a FROM t
    SELECT a + 'x' FROM t
    COMMIT
    ROLLBACK
    DECLARE @a INT
    CREATE TABLE t (a NVARCHAR(2001))
    CREATE TABLE t_a_name_of_thirty_one_letters_ (a INT)
    CREATE INDEX i_a_name_of_thirty_one_letters_ ON t (a)`,
  "unknown-function": `
    SELECT NVL(a, 0) FROM t
    SELECT a FROM t WHERE b IN (SELECT CAST(b AS DECIMAL(9, 2)) FROM u)
    INSERT INTO t (a) VALUES (COALESCE(@a, 1))
    SELECT IF(a = 1, 2, 3) FROM t
    IF OBJECT_ID('t') IS NULL CREATE TABLE t (a INT)`,
};

describe.each(Object.entries(EXPECTED))("%s", (rule, scripts) => {
  test.each(cases(scripts))("%s", (sql) => expect(withoutBackup(sql)).toEqual([rule]));
});

test.each(
  cases(`
    UPDATE t SET a = 'x; DELETE FROM t', b = {ts '2024-01-31 08:00:00'}, c = N'名' || :d WHERE fid = ?
    UPDATE t SET a = CASE WHEN b = 1 THEN -1 ELSE 2 END WHERE 1 = 1 AND fid BETWEEN 1 AND 2
    UPDATE t SET (a) = (SELECT x FROM u WHERE u.fid = t.fid) WHERE EXISTS (SELECT 1 FROM u WHERE u.fid = t.fid)
    DELETE FROM t WHERE 1 = 0
    DELETE FROM t WHERE ? = ?
    DELETE FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.fid = t.fid)
    DELETE FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.fid = fparentid)
    DELETE FROM t WHERE NOT EXISTS (SELECT 1 FROM u x WHERE x.a IN (SELECT v.a FROM v WHERE v.b = t.b))
    SELECT */* all */ FROM t
    DELETE FROM #scratch
    SELECT TOP 10 PERCENT t.*, COUNT(*) n, LEFT(a, 1) FROM t LEFT JOIN u ON (u.a = t.a) GROUP BY a HAVING MAX(b) > 1 ORDER BY a DESC
    SELECT CONVERT(VARCHAR(10), a), DATEADD(DAY, 1, NOW()), t.limit, "offset" FROM t WHERE a NOT IN (1, 2) AND NOT (b = 1)
    SELECT a INTO u FROM t UNION ALL SELECT a FROM v
    SELECT a FROM t WITH (NOLOCK) FOR UPDATE
    INSERT INTO t (a, b) VALUES (1, TO_CHAR(2))\\nINSERT INTO t (a) SELECT a FROM u
    CREATE TABLE t (fid BIGINT NOT NULL, text NVARCHAR(2000) DEFAULT ' ', CONSTRAINT pk PRIMARY KEY (fid))
    ALTER TABLE t ADD CONSTRAINT fk FOREIGN KEY (a) REFERENCES u (a) ON DELETE CASCADE ON UPDATE SET NULL
    ALTER TABLE t RENAME COLUMN a TO b
    EXEC sp_rename 't.a', 'b', 'COLUMN'
    EXEC p_AlterColumn 't', 'a', 'VARCHAR(50)', 'NULL', '1100', NULL
    EXEC ('DELETE FROM t ' || @filter)
    DROP INDEX t.i
    /*dialect*/ SELECT NVL(a, 0) FROM t LIMIT 1; COMMIT; GRANT UPDATE, DELETE ON t TO r
    /*dialect*/ INSERT INTO t (a) VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2
    /*dialect*/ UPDATE STATISTICS t`),
)("accepts %s", (sql) => expect(withoutBackup(sql)).toEqual([]));

test.each([
  ["SELECT * INTO t_bak FROM t WHERE a = 1", false],
  ["CREATE TABLE t_bak AS SELECT * FROM T", false],
  ["INSERT INTO t_bak SELECT * FROM t", false],
  ["SELECT * INTO t_bak FROM t x WHERE x.a IN (2, '1') AND b = 3", false],
  ["SELECT * INTO t_bak FROM t WHERE a = 2; INSERT INTO t_bak SELECT * FROM t WHERE a = 1", false],
  ["SELECT * INTO t_bak FROM t WHERE a = 2 OR b = 3", false],
  ["SELECT * INTO t_bak FROM t WHERE a = 2", true],
  ["SELECT * INTO t_bak FROM t WHERE 1 = 0", true],
  ["SELECT * FROM t", true],
  ["SELECT * INTO #t FROM t", true],
  ["INSERT INTO t SELECT * FROM t", true],
  ["SELECT * INTO u_bak FROM u WHERE a IN (SELECT a FROM t)", true],
])("after %s, a change lacks a backup: %s", (before, lacks) => {
  expect(rules(`${before}; DELETE FROM t WHERE a = 1; SELECT * INTO late FROM t`).includes("no-backup")).toBe(lacks);
});

test.each([
  ["fid, a", "fid = 1970996093059616768", []],
  ["fid, b", "fid = 1970996093059616768", ["The earlier copy of t leaves out a."]],
  ["*", "fid = 1970996093059616769", ["The earlier copy of t leaves out fid = 1970996093059616768."]],
])("a copy of %s where %s", (columns, where, messages) => {
  const sql = `SELECT ${columns} INTO t_bak FROM t WHERE ${where}; UPDATE t SET a = b WHERE fid = 1970996093059616768`;
  expect(lintSql(sql).map(({ message }) => message.en)).toEqual(messages);
});

test.each([
  ["UPDATE t SET (a) = (SELECT b.a FROM t_bak b WHERE b.fid = t.fid) WHERE fid IN (SELECT fid FROM t_bak)", false],
  ["UPDATE t SET a = b.a FROM t JOIN t_bak b ON b.fid = t.fid", false],
  ["UPDATE t SET a = b.a FROM (SELECT fid, a FROM t_bak) b WHERE b.fid = t.fid", false],
  ["MERGE INTO t USING t_bak ON (t_bak.fid = t.fid) WHEN MATCHED THEN UPDATE SET a = t_bak.a", false],
  ["DELETE FROM t WHERE fid IN (SELECT fid FROM t_bak); INSERT INTO t SELECT * FROM t_bak", false],
  ["DELETE FROM t WHERE fid IN (SELECT fid FROM t_bak); INSERT INTO u SELECT * FROM t_bak", true],
  ["DELETE FROM t WHERE fid IN (SELECT fid FROM u_bak)", true],
  ["UPDATE t SET a = 0 WHERE fid IN (SELECT fid FROM u_bak)", true],
  ["UPDATE t SET a = 0 FROM t JOIN u_bak b ON b.fid = t.fid", true],
  ["UPDATE t SET a = b.a, c = 0 FROM t JOIN t_bak b ON b.fid = t.fid", true],
  ["SELECT * INTO u_bak FROM u; UPDATE t SET a = b.a FROM t JOIN u_bak b ON b.fid = t.fid", true],
])("only a change that puts a backup's values back is a rollback: %s", (sql, lacks) => {
  expect(rules(sql).includes("no-backup")).toBe(lacks);
});

test("a WHERE that a nested comment would hide is an error in native SQL too", () => {
  expect(withoutBackup("/*dialect*/ DELETE FROM t /* old /* why */ WHERE fid = 1 */")).toEqual(["unsupported-syntax"]);
});

test("a stray semicolon before WHERE leaves the change unbounded", () => {
  expect(withoutBackup("DELETE FROM t;\nWHERE fid = 1")).toEqual(["delete-without-where", "unsupported-syntax"]);
});

test.each([
  ["DELETE FROM t ?", []],
  ["SELECT a FROM t WHERE a IN (", []],
  ["UPDATE t SET a = ?", ["update-without-where"]],
])("in plugin code, %s", (sql, expected) => expect(rules(sql, { embedded: true })).toEqual(expected));

test("a finding has its line, column and fix", () => {
  const found = lintScript("a.sql", "-- 修复\r\nSELECT 'a\r\nb'\r\n  FROM t\r\n\tLIMIT 1");
  expect(found).toMatchObject([{ line: 5, column: 2, severity: "error", fix: { en: "Use SELECT TOP n." } }]);
});

test("endless nesting is refused, not half checked", () => {
  expect(lintSql(`SELECT ${"(".repeat(100_000)}`)).toMatchObject([
    { message: { en: expect.stringContaining("past 200") } },
  ]);
});
