import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { chooseSslMode } from "../../../src/core/encryption.ts";
import { trustFiles } from "../../../src/core/settings/trust.ts";
import { sandbox } from "../../support/kcode.ts";
import { INITDB, startPostgres } from "../../support/postgres.ts";
import * as d from "../metadata/documents.ts";
import { placesOf, workbench } from "../metadata/workbench.ts";
import { certificate, OPENSSL } from "./certificate.ts";

describe.skipIf(!INITDB || !OPENSSL)("PostgreSQL", () => {
  let server;
  let tls;
  beforeAll(async () => {
    tls = certificate();
    server = await startPostgres({ tls });
    await server.query(`
      CREATE TABLE t_meta_entitydesign (fid varchar(36), fnumber varchar(80), fmasterid varchar(36), fdata text);
      CREATE TABLE t_meta_entitydesign_l (fid varchar(36), flocaleid varchar(10), fname varchar(200));
      CREATE TABLE t_meta_formdesign (fid varchar(36), fnumber varchar(80), fdata text);
      CREATE TABLE touched (at timestamp);
      CREATE FUNCTION touch() RETURNS boolean AS 'INSERT INTO public.touched VALUES (now()) RETURNING true' LANGUAGE sql;
      CREATE SCHEMA "Writes";
      CREATE VIEW "Writes".t_meta_entitydesign AS SELECT * FROM t_meta_entitydesign WHERE touch()`);
    for (const [id, number, master, xml, name] of [
      ["tpl0", "demo_billtpl", " ", d.TEMPLATE, "单据模板"],
      ["ord/1+=", "acme_order", "ord/1+=", d.ORDER_FDATA.replace("73f9bf0200001dac", "one"), "样品订单"],
      ["ext1", "beta_ord_ext", "ord/1+=", d.EXTENSION, "样品订单"],
      ["one", "acme_one", null, d.fdata({ Id: "one" }), "同名"],
      ["two", "acme_two", null, d.fdata({ Id: "two" }), "同名"],
    ]) {
      await server.query("INSERT INTO t_meta_entitydesign VALUES ($1, $2, $3, $4)", [id, number, master, xml]);
      await server.query("INSERT INTO t_meta_entitydesign_l VALUES ($1, 'zh_CN', $2), ($1, 'en_US', 'x')", [id, name]);
    }
    await server.query("INSERT INTO t_meta_formdesign VALUES ('ord/1+=', 'acme_order', $1)", [d.ORDER_LAYOUT]);
  });
  afterAll(() => server?.stop());

  const ask = async (form, database = server.url) =>
    (await workbench({}, { settings: { kingdee: { database } } })).call("kd_cosmic_metadata", { form });

  test.each(["ACME_ORDER", "ord/1+=", "样品订单"])(
    "%s comes with ancestors, extensions, plugins and lookups",
    async (name) => {
      const [form] = (await ask(name)).forms;
      expect(form).toMatchObject({ formId: "acme_order", complete: true });
      expect(placesOf(form)).toMatchObject({
        billno: "tk_acme_order.fbillno",
        beta_note: "tk_acme_orderline.fk_beta_note",
      });
      expect(form.plugins.map(({ className }) => className)).toContain("acme.OrderList");
      expect(form.fields.find(({ key }) => key === "acme_org").lookup.formId).toBe("acme_one");
    },
  );

  test.each([
    ["同名", ["acme_one", "acme_two"]],
    ["样品", ["acme_order", "beta_ord_ext"]],
    ["%' OR '1'='1", []],
  ])("%s is not settled", async (name, ids) => {
    const { failed, unresolved } = await ask(name);
    expect([failed, unresolved[0].candidates.map(({ formId }) => formId)]).toEqual([true, ids]);
  });

  test("a wrong password and a wrong database are named", async () => {
    await expect(ask("a", server.url.replace(server.password, "wrong"))).rejects.toThrow(
      "Check the user and the password",
    );
    await expect(ask("a", (await server.createDatabase()).url)).rejects.toThrow(
      "Check that this is the metadata database",
    );
  });

  test("ok-cosmic.json's database needs trust, and nothing can write through it", async () => {
    const { host, port, user } = server;
    const config = (schema) =>
      JSON.stringify({
        metadataAnalyzer: { database: { host, port, user, dbname: "postgres", passwordEnv: "META_PASSWORD", schema } },
      });
    const { call, env, project } = await workbench({
      "ok-cosmic.json": config("public"),
      "writes.json": config("Writes"),
    });
    env.META_PASSWORD = server.password;
    await expect(call("kd_cosmic_metadata", { form: "acme_order" })).rejects.toThrow("not trusted");
    await trustFiles(project, ["ok-cosmic.json", "writes.json"]);
    expect((await call("kd_cosmic_metadata", { form: "acme_order" })).forms).toHaveLength(1);
    // 25006 is read_only_sql_transaction.
    await expect(call("kd_cosmic_metadata", { form: "acme_one", config: "writes.json" })).rejects.toThrow("25006");
    expect(await server.query("SELECT * FROM touched")).toEqual([]);
  });

  test("an extension that was deleted there leaves the catalogue", async () => {
    const { call } = await workbench({}, { settings: { kingdee: { database: server.url } } });
    const extension = d.fdata({ Id: "x" }, d.element("EntryEntity", { Key: "gone", TableName: "tk_gone" }));
    await server.query("INSERT INTO t_meta_entitydesign VALUES ('x', 'x_ext', 'two', $1)", [extension]);
    await call("kd_cosmic_metadata", { form: "acme_two" });
    expect((await call("kd_table", { table: "tk_gone" })).tables).toHaveLength(1);
    await server.query("DELETE FROM t_meta_entitydesign WHERE fid = 'x'");
    expect((await call("kd_cosmic_metadata", { form: "acme_two" })).forms[0].entities).toEqual([]);
    expect((await call("kd_table", { table: "tk_gone" })).tables).toEqual([]);
  });

  test("a server without TLS is not spoken to in the clear unless the user says so", async () => {
    const plain = await startPostgres();
    onTestFinished(() => plain.stop());
    await expect(ask("a", `${plain.url}?sslmode=prefer`)).rejects.toThrow("?sslmode=disable");
    await expect(ask("a", `${plain.url}?sslmode=disable`)).rejects.toThrow("this is the metadata database");
  });

  test("the environment cannot turn verification off", async () => {
    const { tool, env } = await sandbox({}, { settings: { kingdee: { database: server.url } } });
    env.PGSSLMODE = "no-verify";
    expect((await tool("kd_cosmic_metadata", { form: "acme_order" })).error.message).toContain("NODE_EXTRA_CA_CERTS");
  });

  test("TLS is verified in every mode", async () => {
    const settings = { kingdee: { database: `${server.url}?sslmode=no-verify` } };
    const { tool, env, at } = await sandbox({ "ca.crt": tls.cert }, { settings });
    const { error } = await tool("kd_cosmic_metadata", { form: "acme_order" });
    expect(error.message).toContain("NODE_EXTRA_CA_CERTS");
    expect(error.message).not.toContain(server.password);
    env.NODE_EXTRA_CA_CERTS = at("ca.crt");
    expect((await tool("kd_cosmic_metadata", { form: "acme_order" })).code).toBe(0);
  });
});

test.each([
  ["db.example.com", undefined, "verify-full"],
  ["127.example.com", undefined, "verify-full"],
  ["db.example.com", "disable", "disable"],
  ["127.0.0.1", undefined, "disable"],
])("%s with sslmode %s gets %s", (host, asked, mode) => expect(chooseSslMode(host, asked)).toBe(mode));
