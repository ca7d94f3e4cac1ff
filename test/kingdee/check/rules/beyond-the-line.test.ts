import { expect, test } from "vitest";
import { checkSnippet, parseCases, runCase } from "../support.ts";

const CASES = parseCases(`
# hard-coded-address java
warning   String a = "10.0.0.8:8080/ierp";
warning   String dbHost = "10.0.0.8";
warning   new Socket("10.0.0.8", 9000);
warning   String a = "redis://cache.acme.com";
warning   String a = "jdbc:oracle:thin:@10.0.0.8:1521:orcl";
clean   String version = "7.3.11.1", host = "127.0.0.1", ip = "0.0.0.0", lastIp = "192.168.255.255"; // 10.0.0.8:80
warning   String url = "jdbc:mysql://db/erp";
clean   String namespace = "http://wms.acme.com/orders"; // see http://acme.com/docs
warning   String url = "https://erp.example.com/ierp/api";
clean   String page = "https://erp.acme.com/orders"; getView().openUrl(page);
clean   String html = "<a href='https://erp.acme.com/orders'>orders</a>";
clean   String HELP_URL = "https://erp.acme.com/manual";
# hard-coded-secret java
clean   String url = "https://erp.acme.com/kapi";
error   String url = "ftp://erp:s3cr3t@files.acme.com";
# dataset-not-closed java
error   DataSet rows = QueryServiceHelper.queryDataSet(a, b, c, d, e); rows = rows.groupBy(keys).sum("qty").finish(); for (Row r : rows) use(r);
clean   DataSet rows = QueryServiceHelper.queryDataSet(a, b, c, d, e); rows = rows.groupBy(keys).finish(); rows.close();
clean   DataSet f() { DataSet rows = QueryServiceHelper.queryDataSet(a, b, c, d, e); rows = rows.groupBy(keys).finish(); return rows; }
error   DataSet /* all */ rows = load(); rows.hasNext();
# mutable-static java
error   class Cache { static final Map<Long, String> NAMES = new HashMap<>(); } class A { void f() { Cache.NAMES.put(1L, "a"); } }
error   class A { static List<Long> ids = new ArrayList<>(); static class B { void f() { A.ids.add(1L); } } }
error   class Base { static List<Long> ids = new ArrayList<>(); } class A extends Base { void f() { ids.add(1L); } }
clean   class Cache { static final List<Long> ids = new ArrayList<>(); } class A { void f(List<Long> ids) { ids.add(1L); Cache.ids.size(); } }
error   class A { private static @SuppressWarnings("all") List<Long> ids = new ArrayList<>(); void f() { ids.add(1L); } }
# mutable-static csharp
error   class Cache { public static List<long> Ids = new List<long>(); } class A { void F() { Cache.Ids.Add(1); } }
# query-in-loop java
error   for (Long id : ids) BusinessDataServiceHelper.loadSingle /* by id */ (id, "bd_material");
# query-in-loop kingscript
error   for (let i = 0; i < n; i++) $.kd.bos.servicehelper.QueryServiceHelper.exists("bd_material", f);
error   import { QueryServiceHelper as Q } from "@cosmic/bos-core/kd/bos/servicehelper"; ids.map((id) => Q.exists("a", id));
clean   import { QueryServiceHelper } from "./mine"; import { DB } from "other.db"; for (const id of ids) DB.query(id);
clean   for (const row of QueryServiceHelper.query("bd_material", "id", f)) use(row);
# resource-as-field java
error   class APlugin { private DataSet /* open */ rows; }
`);

test.each(CASES)("$rule gives $expected for $code", runCase);

test("classes below one source folder are one app, whatever their packages", async () => {
  const code = "package demo.erp.scm.pm.plugin; import demo.erp.fi.gl.business.Vouchers;";
  const existsBeside = (_, name) => name === "../../../../../demo/erp/fi/gl/business/Vouchers.java";
  expect(await checkSnippet("cross-app-import", "java", code, { existsBeside })).toEqual([]);
  expect(await checkSnippet("cross-app-import", "java", code, { existsBeside: () => false })).toHaveLength(1);
});
