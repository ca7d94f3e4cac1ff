import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const CASES = `
# dataset-not-closed java
clean   DataSet d = DB.queryDataSet("k", r, s); try { d.next(); } finally { if (d != null) d.close(); }
clean   DataSet f() { DataSet d = DB.queryDataSet("k", r, s); d.hasNext(); return d; }
clean   DataSet d = DB.queryDataSet("k", r, s); try (DataSet sums = d.groupBy().sum("qty").finish()) { sums.next(); }
error   DataSet d = DB.queryDataSet("k", r, s); DataSet sums = d.groupBy().sum("qty").finish(); sums.next();
error   DataSet d = DB.queryDataSet("k", r, s); for (Row row : d) { }
error   DataSet d = null; d = DB.queryDataSet("k", r, s); if (d != null) d.next();
error   var d = QueryServiceHelper.queryDataSet("k", "a", "id", f, null); d.next();
error   for (Row row : QueryServiceHelper.queryDataSet("k", "a", "id", f, null)) { }
clean   DataSet d = DB.queryDataSet("k", r, s); try (d) { d.next(); }
clean   void f(DataSet given) { given.next(); }
clean   DataSet d = event.getDataSet(); d.next();
error   class A { void f() { DataSet d = DB.queryDataSet("k", r, s); d.next(); } void g(DataSet d) { d.close(); } }
# save-query-result java
error   DynamicObjectCollection rows = QueryServiceHelper.query("a", "id", f); SaveServiceHelper.update(rows.toArray(new DynamicObject[0]));
error   for (DynamicObject row : QueryServiceHelper.query("a", "id", f)) changed.set(row); DynamicObject one = QueryServiceHelper.query("a", "id", f).get(0); SaveServiceHelper.update(one);
error   List<DynamicObject> all = new ArrayList<>(); for (DynamicObject row : QueryServiceHelper.query("a", "id", f)) all.add(row); SaveServiceHelper.save(all.toArray(none));
clean   DynamicObject row = QueryServiceHelper.queryOne("a", "id", f); OperationServiceHelper.executeOperate("audit", "a", new Object[] {row.get("id")}, o);
# query-one-for-exists java
note    DynamicObject row = QueryServiceHelper.queryOne("a", "id", f); if (null == row) stop();
clean   DynamicObject row = QueryServiceHelper.queryOne("a", "id", f); if (row != null) use(row.get("id"));
# load-all-fields java
clean   DynamicObject b = BusinessDataServiceHelper.loadSingle(id, "a"); b.getString("x"); SaveServiceHelper.update(b);
note    BusinessDataServiceHelper.loadSingle(id, "a").getString("x");
# result-ignored java
warning OperationResult r = SaveServiceHelper.saveOperate("a", bills, option);
clean   return OperationServiceHelper.executeOperate("audit", "a", ids, option);
clean   report(OperationServiceHelper.executeOperate("audit", "a", ids, option));
# cached-metadata-mutation java
warning ((BasedataProp) getModel().getProperty("org")).setMustInput(true);
warning MetadataServiceHelper.getDataEntityType("a").getProperties().add(p);
clean   getModel().getDataEntityType().getProperty("x").setValueFast(row, 1);
clean   DynamicObject o = (DynamicObject) EntityMetadataCache.getDataEntityType("a").createInstance(); o.setParent(p);
# field-not-prepared java
warning void endOperationTransaction(Args e) { e.getDataEntities()[0].getDynamicObjectCollection("entry").forEach(row -> row.get("qty")); }
warning void onAddValidators(Args e) { e.addValidator(new AbstractValidator() { public void validate() { for (ExtendedDataEntity x : getDataEntities()) x.getDataEntity().get("qty"); } }); }
clean   void endOperationTransaction(Args e) { for (DynamicObject b : e.getDataEntities()) { b = BusinessDataServiceHelper.loadSingle(b.getPkValue(), "a"); b.get("qty"); } }
clean   void onPreparePropertys(Args e) { e.getFieldKeys().addAll(Arrays.asList("org1", "entry.qty")); } void endOperationTransaction(Args e) { e.getDataEntities()[0].get("qty"); }
clean   void onPreparePropertys(Args e) { e.getFieldKeys().add(Keys.QTY); } void endOperationTransaction(Args e) { e.getDataEntities()[0].get("qty"); }
clean   void onPreparePropertys(Args e) { e.getFieldKeys().addAll(billEntityType.getAllFields().keySet()); } void endOperationTransaction(Args e) { e.getDataEntities()[0].get("qty"); }
clean   void onPreparePropertys(Args e) { e.getFieldKeys().add("supplier"); } void endOperationTransaction(Args e) { e.getDataEntities()[0].getDynamicObject("supplier").get("taxno"); }
clean   class A extends OurBaseOp { void endOperationTransaction(Args e) { e.getDataEntities()[0].get("qty"); } }
# field-not-prepared csharp
warning class A : AbstractOperationServicePlugIn { void EndOperationTransaction(Args e) { foreach (var b in e.DataEntitys) foreach (var row in (DynamicObjectCollection) b["Lines"]) Use(row["Qty"]); } }
clean   class A : AbstractOperationServicePlugIn { void OnPreparePropertys(Args e) { e.FieldKeys.Add("FAMOUNT_H"); } void EndOperationTransaction(Args e) { Use(e.DataEntitys[0]["Amount"]); } }
# field-not-prepared python
warning def EndOperationTransaction(e):⏎  for b in e.DataEntitys:⏎    lines = b["Lines"]⏎    for row in lines: use(row["Qty"])
# http-in-transaction java
warning class A { void beginOperationTransaction(Args e) { push(); } void push() { new URL(u).openConnection(); } }
clean   void endOperationTransaction(Args e) { ThreadPools.executeOnce("k", () -> HttpClientUtils.post(u)); queue.send(m); }
clean   void endOperationTransaction(Args e) { httpParams.put("a", 1); httpResult.get("a"); }
clean   void endOperationTransaction(Args e) { new Thread(() -> HttpClientUtils.post(u)).start(); }
clean   void endOperationTransaction(Args e) { CompletableFuture.runAsync(() -> HttpClientUtils.post(u)); }
clean   class A { void endOperationTransaction(Args e) { new Thread(this::push).start(); } void push() { HttpClientUtils.post(u); } }
warning void endOperationTransaction(Args e) { CompletableFuture.runAsync(() -> HttpClientUtils.post(u)).join(); }
warning void endOperationTransaction(Args e) { pool.submit(() -> HttpClientUtils.post(u)).get(); }
# http-in-transaction csharp
clean   void EndOperationTransaction(Args e) { new Thread(() => WebRequest.Create(u).GetResponse()).Start(); }
clean   void EndOperationTransaction(Args e) { Task.Run(() => WebRequest.Create(u).GetResponse()); }
warning void EndOperationTransaction(Args e) { Task.Run(() => WebRequest.Create(u).GetResponse()).Wait(); }
warning void EndOperationTransaction(Args e) { using (var client = new HttpClient()) client.PostAsync(u, c).Wait(); }
# view-in-operation java
clean   class A extends AbstractOperationServicePlugIn { void f() { page.getView().close(); } }
error   class A extends AbstractValidator { public void validate() { getModel().getValue("a"); } }
# load-all-fields java
note    DynamicObject unit = BusinessDataServiceHelper.loadSingle(id, "bd_unit");
note    for (DynamicObject unit : BusinessDataServiceHelper.load("bd_unit", "*", null)) unit.getString("name");
clean   for (DynamicObject unit : BusinessDataServiceHelper.load(ids, type)) copy(unit);
# field-not-prepared java
clean   class B extends AbstractOperationServicePlugIn { void onPreparePropertys(E e) { e.getFieldKeys().add("k"); } } class A extends B { void endOperationTransaction(E e) { e.getDataEntities()[0].get("k"); } }
# http-in-transaction java
warning void endOperationTransaction(E e) { HttpClients.createDefault().execute(post).getHeaders().get(0); }
warning void endOperationTransaction(E e) { new URL(address).openStream(); }
`;

test.each(parseCases(CASES))("$rule gives $expected for $code", runCase);
