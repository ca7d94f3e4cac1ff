import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const operation = (event, helpers) =>
  `class P extends AbstractOperationServicePlugIn { public void endOperationTransaction(E e) { ${event} } ${helpers} }`;
const EACH_BILL = "for (DynamicObject b : e.getDataEntities()) g(b);";
const READS = 'void g(DynamicObject bill) { bill.getString("demo_a"); }';
const shown = (building) =>
  `StringBuilder sb = new StringBuilder(); ${building} getView().showTipNotification(sb.toString());`;

const CASES = `
# query-in-loop java
error   for (final @NonNull Long id[] /* c */ : all) kd.bos.servicehelper.⏎QueryServiceHelper.<String>query("a");
error   for (Long id : ids) BusinessDataReader.loadSingle(id, type);
clean   for (Long id : ids) { QueryServiceHelper.query("a"); break; // found⏎}
warning class A { void f() { for (Long id : ids) A.g(id); } static void g(Long id) { QueryServiceHelper.query("a"); } }
warning class A { void f() { ids.forEach(A::g); } static void g(Long id) { QueryServiceHelper.query("a"); } }
warning class A { void f() { for (Long id : ids) g(id, 1, 2); } void g(Long id, int... r) { QueryServiceHelper.query("a"); } }
clean   class A { void f() { for (Long id : ids) B.g(id); } static void g(Long id) { QueryServiceHelper.query("a"); } }
error   list.stream().takeWhile(x -> QueryServiceHelper.exists("a", x));
# query-in-loop csharp
error   await foreach (var (a, b) in pairs) global::Kingdee.BOS.App.Data.DBUtils.Execute(ctx, sql);
error   foreach (var a in b) ServiceHelper.GetService<IDBService>().Execute(ctx, sql);
error   var q = from (int a, int b) d in all select DBUtils.Execute(ctx, sql);
error   var q = from /* each of the rows */ d in all select DBUtils.Execute(ctx, sql);
clean   foreach (var r in DBUtils.ExecuteDynamicObject(ctx, sql))⏎#region rows⏎{ }⏎#endregion⏎
clean   foreach (var r in DBUtils.ExecuteDynamicObject(ctx, sql))⏎#pragma warning disable 1⏎{ }
error   #if A⏎#elif B⏎using D = Kingdee.BOS.App.Data.DBUtils;⏎#endif⏎foreach (var a in b) D.Execute(ctx, sql);
# write-in-loop csharp
warning foreach (var a in b) ServiceHelper.GetService<ISetStatusService>().SetBillStatus(ctx, a);
# sql-concatenation java
error   DB.execute(route, String.join(" ", "delete from t", "where a = '" + a + "'"));
# sql-concatenation csharp
error   string sql =⏎#region a⏎ "x = '" + a + "'";⏎#endregion⏎ServiceHelper.GetService<IDBService>().Execute(ctx, sql);
# sql-concatenation python
error   DBUtils.Execute(ctx, " ".join(["delete from t", "where a = '" + a + "'"]))
# result-ignored java
warning bills.forEach(b -> OperationServiceHelper.executeOperate("a", b));
clean   return bills.stream().map(b -> OperationServiceHelper.executeOperate("a", b));
# plain-runtime-exception java
warning found.orElseThrow(RuntimeException::new);
clean   found.orElseThrow(OwnRuntimeException::new);
# internal-api java
error   import static kd.bos.dc.utils.AccountUtils.getCorrectAccount; class A {}
# cached-metadata-mutation java
warning class A { void g(DynamicObject t) { } void f() { var t = getModel().getDataEntityType(); t.addProperty(p); } }
warning class A { MainEntityType t = EntityMetadataCache.getDataEntityType("a"); void f() { t.addProperty(p); } }
# select-star java
error   String sql = "select * from users u left join b on 1 = 1";
# save-query-result java
error   DynamicObject[] all = new DynamicObject[1]; all[0] = QueryServiceHelper.queryOne("a"); SaveServiceHelper.save(all);
error   class A { void f() { g(QueryServiceHelper.queryOne("a")); } void g(DynamicObject o) { SaveServiceHelper.update(o); } }
# field-not-prepared java
warning ${operation(EACH_BILL, READS)}
warning ${operation("Arrays.stream(e.getDataEntities()).forEach(this::g);", READS)}
warning ${operation("f(1, e.getDataEntities());", `void f(int n, DynamicObject[] all) { f(n, all); g(all[0]); } ${READS}`)}
clean   ${operation('for (DynamicObject b : e.getDataEntities()) g(b.getDynamicObject("org"));', READS)}
clean   ${operation('g(BusinessDataServiceHelper.loadSingle(id, "a"));', READS)}
clean   ${operation(EACH_BILL, 'void g(DynamicObject bill) { bill = reload(bill); bill.getString("demo_a"); }')}
# field-not-prepared csharp
warning class P { void EndOperationTransaction(E e) { foreach (var b in e.DataEntitys) G(o, b); } void G(D x, D y) { Use(y["A"]); } }
clean   class P { void EndOperationTransaction(E e) { foreach (var b in e.DataEntitys) G(y: o, x: b); } void G(D x, D y) { Use(y["A"]); } }
# field-not-prepared python
warning def EndOperationTransaction(e):⏎  for b in e.DataEntitys: g(b)⏎def g(bill):⏎  use(bill["A"])
# update-view-in-bind java
error   class P extends B { public void afterBindData(E e) { f(getView()); } void f(IFormView v) { v.updateView(); } }
clean   class P extends B { public void afterBindData(E e) { f(getView().getParentView()); } void f(IFormView v) { v.updateView(); } }
# model-read-in-register java
warning class P extends B { public void registerListener(E e) { P.f(getModel()); } static void f(IDataModel m) { m.getValue("a"); } }
# listener-not-registered java
warning class P extends AbstractFormPlugin implements ItemClickListener { }
clean   class P extends AbstractFormPlugin implements ItemClickListener { void registerListener(E e) { addItemClickListeners("a"); } }
clean   class P extends AbstractBillPlugIn implements ItemClickListener { }
# raw-thread java
warning import static java.util.concurrent.Executors.newFixedThreadPool; class A { Object p = newFixedThreadPool(2); }
warning import static java.lang.Math.*; import static java.util.concurrent.Executors.*; class A { Object p = newCachedThreadPool(); }
clean   import static java.util.concurrent.Executors.*; class A { Object p = newOwnPool(); Object newOwnPool() { return null; } }
clean   import static kd.bos.threads.ThreadPools.newFixedThreadPool; class A { Object p = newFixedThreadPool("a", 2); }
warning class A extends⏎ Thread {}
warning jobs.stream().map(Thread::new).forEach(Thread::start);
warning Thread.ofVirtual().start(job);
warning ForkJoinPool.commonPool().submit(job);
# raw-thread csharp
warning using static System.Threading.Tasks.Task; class A { void F() { Run(() => G()); } }
warning new TaskFactory().StartNew(G);
# mutable-static java
error   class A { static final Map<String, List<X>> M = of(); void f() { M.get("a").add(b); } }
clean   class A { static final Map<String, BigDecimal> M = of(); void f() { use(M.get("a").add(b)); } }
# static-translation java
warning interface A { String T = ResManager.loadKDString("a"); }
# message-concatenation java
note    ${shown('sb.append("第").append(i).append("行不能为空");')}
note    ${shown('sb.append(no); ⏎sb.append("不存在。");')}
note    ${shown('for (Row row : rows) { sb.append("单据" + no + "不存在"); }')}
clean   ${shown('sb.append("数量不能为空。").append(rest); if (a) { sb.append("单价不能为空").append(System.lineSeparator()); }')}
clean   ${shown('sb.append(String.format("第%s行不能为空", i)).append("请修改");')}
clean   StringBuilder sb = new StringBuilder("单据").append(no); log.info(sb.toString());
note    throw new KDBizException(new StringBuffer("单据").append(no).toString());
note    throw new KDBizException(new ErrorCode("a", "单据".concat(no)));
note    String tip = "单据"; tip += no; getView().showMessage(tip);
# hard-coded-id java
warning bill.set("creator_id", Long.valueOf("43007523"));
warning if ("100000".equals(orgId)) f();
warning long ORG_ID = 100_000L;
clean   if (1000 == paid || 5000 == valid) f(); String formId = "2024_01";
# hard-coded-secret java
error   char[] password = "Kd@2024x".toCharArray();
error   post.setHeader("Authorization", "Bearer eyJhbGciOiJIUzI1NiJ9abc");
clean   post.setHeader("Authorization", "Bearer " + token); log.info("Basic authenticationfailed");
error   DriverManager.getConnection(url, "sa", "Kd@2024x");
# hard-coded-secret csharp
error   public string Password { get; set; } = "Kd@2024x";
error   var login = new NetworkCredential("wms", "Kd@2024x");
error   var p = new Dictionary<string, string> { { "password", "Kd@2024x" } };
error   var p = new Dictionary<string, string> { ["password"] = "Kd@2024x" };
clean   var columns = new[] { "password", "remark" }; var rows = new[,] { { "password", "remark", "name" } };
error   client.Connect(password: "Kd@2024x");
# console-logging java
warning import static java.lang.System.out; class A { void f() { out.println("a"); } }
# environment-access java
warning import static java.lang.System.getenv; class A { String a = getenv("A"); }
# boxed-identity java
warning void f(java.lang.Long a, Long b) { if (a == b) g(); }
`;

test.each(parseCases(CASES))("$rule: $code", runCase);
