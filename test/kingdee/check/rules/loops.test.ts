import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const CASES = `
# query-in-loop java
error   while (more()) { QueryServiceHelper.queryOne("a", "id", f); }
error   do { DB.execute(route, sql); } while (more());
error   for (int i = 0; QueryServiceHelper.exists("a", f(i)); i++) { }
clean   for (int i = QueryServiceHelper.query("a", "id", f).size(); i > 0; i--) { }
error   for (A a : as) for (DynamicObject b : QueryServiceHelper.query("b", "id", f(a))) { }
error   ids.stream().map(id -> BusinessDataServiceHelper.loadSingle(id, "a")).collect(toList());
error   filters.forEach(QueryServiceHelper::exists);
clean   QueryServiceHelper.query("a", "id", f).stream().map(row -> row.get("id")).count();
clean   Optional.ofNullable(id).map(x -> BusinessDataServiceHelper.loadSingle(x, "a"));
error   ids.forEach(id -> { return BusinessDataServiceHelper.loadSingle(id, "a"); });
clean   for (Long id : ids) { if (id > 0) return BusinessDataServiceHelper.loadSingle(id, "a"); }
clean   for (Long id : ids) { if (id > 0) { found = BusinessDataServiceHelper.loadSingle(id, "a"); break; } }
error   for (Long id : ids) { if (QueryServiceHelper.exists("a", id)) { return; } }
error   for (Long id : ids) { o = BusinessDataServiceHelper.loadSingle(id, "a"); if (o == null) continue; break; }
error   for (Long id : ids) { switch (k) { case 1: BusinessDataServiceHelper.loadSingle(id, "a"); break; } }
clean   for (Long id : ids) { BusinessDataServiceHelper.newDynamicObject("a"); }
clean   for (Long id : ids) { /* DB.query(r, s); */ log("DB.query(r, s)"); }
clean   for (List<Long> part : Lists.partition(ids, 500)) { BusinessDataServiceHelper.load(part.toArray(), type); }
clean   for (int i = 0; i < n; i += 500) { QueryServiceHelper.query("a", "id", in(ids.subList(i, i + 500))); }
error   for (int i = 0; i < n; i += 500) { for (Long id : ids.subList(i, i + 500)) QueryServiceHelper.exists("a", id); }
error   for (DynamicObject row : batch) { QueryServiceHelper.exists("a", row); }
error   for (int i = 0; i < batchRows.size(); i++) { QueryServiceHelper.exists("a", i); }
clean   for (Long id : ids) { cache.computeIfAbsent(id, k -> BusinessDataServiceHelper.loadSingle(k, "a")); }
clean   for (Control c : all) { c.addClickListener(e -> QueryServiceHelper.exists("a", f)); }
warning for (Long id : ids) { BusinessDataServiceHelper.loadSingleFromCache(id, "a"); }
error   ORM orm = ORM.create(); for (Long id : ids) { orm.queryOne("a", f); }
error   for (Long id : ids) { kd.bos.servicehelper.QueryServiceHelper.exists("a", id); }
error   import static kd.bos.servicehelper.QueryServiceHelper.exists; for (Long id : ids) exists("a", id);
clean   import com.acme.DB; for (Long id : ids) DB.query(id);
clean   class DB { } for (Long id : ids) DB.query(id);
warning class A { void all() { for (Long id : ids) one(id); } void one(Long id) { QueryServiceHelper.exists("a", id); } }
clean   class A { void all() { for (Long id : ids) one(id); } void one(Long id) { if (miss) DB.query(r, s); } }
# query-in-loop csharp
error   var rows = ids.Select(id => DBUtils.ExecuteScalar<int>(ctx, sql, 0));
error   var rows = from id in ids select BusinessDataServiceHelper.LoadSingle(ctx, id, type);
clean   var rows = from row in DBUtils.ExecuteDynamicObject(ctx, sql) select row["FID"];
error   using Db = Kingdee.BOS.App.Data.DBUtils; foreach (var id in ids) Db.Execute(ctx, sql);
error   using static Kingdee.BOS.App.Data.DBUtils; foreach (var id in ids) Execute(ctx, sql);
error   Parallel.ForEach(ids, delegate(long id) { DBServiceHelper.Execute(ctx, sql); });
# query-in-loop python
error   from Kingdee.BOS.App.Data import DBUtils as db⏎while more():⏎  db.Execute(ctx, sql)
error   rows = map(lambda id: DBUtils.Execute(ctx, sql), ids)
clean   for start in range(0, n, 500):⏎  DBUtils.Execute(ctx, sql)
error   for i in range(0, n, 1):⏎  DBUtils.Execute(ctx, sql)
error   for i in ids:⏎  print "id", i⏎  if i <> 0L: DBUtils.Execute(ctx, sql)
# write-in-loop java
warning for (Object id : ids) OperationServiceHelper.executeOperate("audit", "a", new Object[] {id}, option);
warning bills.forEach(SaveServiceHelper::update);
clean   for (A a : all) { buffer.add(a); if (buffer.size() >= 500) { SaveServiceHelper.save(of(buffer)); } }
# write-in-loop csharp
warning var saver = ServiceHelper.GetService<ISaveService>(); foreach (var b in bills) saver.Save(ctx, b);
# cache-or-log-in-loop java
note    for (A a : all) logger.info("row {}", a);
clean   for (A a : all) try { push(a); } catch (Exception e) { logger.error("failed", e); }
note    IAppCache cache = AppCache.get("demo"); for (A a : all) cache.put(a.key, a);
note    for (A a : all) jedis.set(a.key, a.value);
# query-in-loop csharp
error   var view = ServiceFactory.GetViewService(ctx); foreach (var id in ids) view.LoadSingle(ctx, id, type);
# write-in-loop java
warning for (Long id : ids) getView().invokeOperation("save");
clean   for (Long id : ids) getView().invokeOperation("newentry");
# cache-or-log-in-loop java
note    for (Long id : ids) redisTemplate.opsForValue().set("a", id);
`;

test.each(parseCases(CASES))("$rule gives $expected for $code", runCase);
