import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const CASES = String.raw`
# static-translation java
warning enum State { OPEN(ResManager.loadKDString("a", "b", "c")) }
clean   static Supplier<String> OPEN = () -> ResManager.loadKDString("a", "b", "c");
# message-concatenation java
note    throw new KDBizException("单据" + no + "不存在");
clean   log.info("单据" + no + "不存在"); String msg = "单据" + no; log.info(msg);
# hard-coded-id java
warning BusinessDataServiceHelper.loadSingle(100000L, "bos_org");
warning new QFilter("org.id", "=", 100000L);
warning String rule = "1980516234571026432";
clean   private static final long serialVersionUID = 4823749823749823741L; long orgId = 0L; int localeId = 2052;
clean   String formId = "pm_purorderbill"; long timeout = 60000; double pi = 3.14159265358979323846;
clean   if (valid == 1000 || paid == 5000) stop();
# hard-coded-id python
warning this.Model.SetValue("FOrgId", 100001)
# hard-coded-secret java
error   params.put("password", "Kd@2024x");
error   client.setAppSecret("9fK2mQ7xLp41");
error   String password = "secret";
error   private static final String DB_PASSWORD_PROD = "abc123";
error   String user = "administrator";
error   String body = "{\"password\":\"Kd2024\"}";
clean   static final String KEY_PASSWORD = "pwd1"; static final String PASSWORD = "demo_password"; params.put("password", given);
clean   String password = config.get("wms.password"); String token = ""; String tokenUrl = "/oauth2/token"; String tokenType = "Bearer";
# hard-coded-secret csharp
error   client.Login(dbId, user, "888888", 2052);
error   var db = "Server=erp;User Id=sa;Password=888888";
clean   var db = $"Server=erp;Password={password}";
# hard-coded-secret python
error   login = {"password": "888888"}
# console-logging java
clean   e.printStackTrace(new PrintWriter(buffer));
warning System.err.println(text);
warning import org.slf4j.Logger;
clean   import kd.bos.logging.Log;
# lost-cause java
clean   try { f(); } catch (A | B e) { throw e; }
warning try { f(); } catch (Exception e) { KDException k = new KDException(e.getMessage()); throw k; }
clean   try { f(); } catch (Exception e) { KDException k = new KDException("x"); k.initCause(e); throw k; }
# divide-without-rounding java
clean   a.divide(new BigDecimal("100")); a.divide(BigDecimal.TEN); a.divide(b, MathContext.DECIMAL64);
warning a.divide(BigDecimal.valueOf(3));
clean   BigInteger a = of(); a.divide(b);
# boxed-identity java
warning void f(Long a, Long b) { if (a != b) stop(); }
clean   void f(Long a, long b) { if (a == b || a == null || a == 0L) stop(); }
clean   boolean same = (long) a.getPkValue() == b.getLong("id");
# context-mutation java
error   RequestContext context = RequestContext.get(); context.setTenantId(id);
clean   payment.setAccountId(id);
# internal-api java
error   kd.bos.dc.utils.AccountUtils.getAllAccountsOfCurrentEnv();
error   import redis.clients.jedis.Jedis;
clean   package demo.a; import demo.util.*; class A { void f() { AccountUtils.find(); } }
# environment-access java
clean   package demo.cosmic.debug; class A { void f() { System.getenv("A"); } }
warning Class.forName(name);
# cross-app-import java
warning package demo.scm.pm.formplugin; import demo.scm.im.business.Stock;
clean   package demo.scm.pm.formplugin; import demo.scm.pm.business.Orders; import demo.fi.gl.common.Keys;
clean   package demo.erp.scm.plugin.form; import demo.erp.scm.plugin.operate.Push; import kd.bos.form.IFormView;
# naming-convention java
clean   import kd.bos.entity.datamodel.events.*;
note    package Demo.Order;
note    class Order extends AbstractBillPlugIn { }
# python3-syntax python
clean   print("a")⏎print "a", b⏎try: f(*a, **k)⏎except E, e: raise E, "f"⏎x = ur"f" + 'f"{a}"'
error   def f(a: int): pass
error   print(a, end="")
error   if (n := f()): pass
error   try: f()⏎except E as e: raise F() from e
# misspelt-event python
warning def OnPrepareProperties(e): pass
warning def data_changed(e): pass
clean   def afterSave(e): pass⏎def AfterSave(e): afterSave(e)
clean   def AfterF7Select(e): pass⏎def CheckStock(e): pass
# unguarded-none python
warning name = this.View.Model.GetValue("FCustId")["Name"]
clean   c = this.Model.GetValue("FCustId")⏎if not c: raise E⏎name = c["Name"]
clean   c = this.Model.GetValue("FCustId")⏎name = c["Name"] if c else ""
warning def f(e):⏎  abc = 1⏎  if abc: pass⏎  c = this.Model.GetValue("FCustId")⏎  name = c["Name"]
clean   ok = reply["Result"]["ResponseStatus"]
# python-list-as-dotnet python
warning ids = []⏎ids.append(1)⏎BusinessDataServiceHelper.Submit(ctx, info, ids, "Submit")
clean   ids = List[object]([1])⏎BusinessDataServiceHelper.Submit(ctx, info, ids.ToArray(), "Submit")
# hard-coded-id csharp
warning BusinessDataServiceHelper.LoadSingle(ctx, 100123, type);
# console-logging java
warning Logger log = org.slf4j.LoggerFactory.getLogger(A.class);
# python3-syntax python
warning print("a", "b")
# unguarded-none python
warning number = this.Model.DataObject["Supplier"]["Number"]
# hard-coded-secret java
# environment-access java
clean   class DebugApplication { public static void main(String[] args) { System.getProperty("port"); } }
# resource-as-field java
error   class OrderPlugin { private DataSet rows; }
`;

test.each(parseCases(CASES))("$rule gives $expected for $code", runCase);
