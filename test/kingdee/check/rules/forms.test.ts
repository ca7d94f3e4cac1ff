import { test } from "vitest";
import { parseCases, runCase } from "../support.ts";

const CASES = `
# model-write-in-bind java
warning void beforeBindData(EventObject e) { IDataModel model = this.getModel(); model.setValue("a", 1); }
warning class A { void afterBindData(EventObject e) { fill(); } void fill() { getView().getModel().setValue("a", 1); } }
clean   void afterBindData(EventObject e) { getView().setVisible(false, "a"); progress.setValue(1); }
# update-view-in-bind java
warning void afterBindData(EventObject e) { getView().updateView("entry"); }
clean   void afterBindData(EventObject e) { getView().getParentView().updateView(); }
# work-in-initialize java
error   void initialize() { getView().setEnable(false, "a"); }
clean   void initialize() { super.initialize(); count = 0; names.add("a"); }
# model-read-in-register java
clean   void registerListener(EventObject e) { c.addClickListener(new ClickListener() { public void click(EventObject e) { getModel().getValue("a"); } }); }
# listener-not-registered java
clean   class A extends OurBasePlugin implements BeforeF7SelectListener { }
warning class A extends AbstractFormPlugin implements BeforeF7SelectListener, ClickListener { void registerListener(EventObject e) { addClickListeners("a"); } }
clean   class A extends AbstractListPlugin implements HyperLinkClickListener { }
# unguarded-change-handler java
clean   void propertyChanged(Args e) { switch (e.getProperty().getName()) { case "a": getModel().setValue("b", 1); } }
warning void propertyChanged(Args e) { String name = e.getProperty().getName(); getModel().setValue("b", 1); }
warning void propertyChanged(Args e) { if (ready) getModel().setValue("b", 1); }
clean   void propertyChanged(Args e) { getView().showMessage(text); }
# missing-super java
clean   class A extends AbstractFormPlugin implements L { @Override public void beforeF7Select(E e) { } }
clean   class A extends AbstractValidator { @Override public void validate() { } }
clean   class A implements ItemClickListener { @Override public void itemClick(E e) { } }
# resource-as-field java
error   class A extends AbstractFormPlugin { InputStream in = null; }
clean   class Cursor { private DataSet rows; }
# raw-thread java
warning ExecutorService pool = Executors.newFixedThreadPool(4);
clean   Thread.sleep(10); CompletableFuture.runAsync(job, pool);
# raw-thread csharp
warning new System.Threading.Thread(Work).Start();
clean   using Kingdee.BOS.Client.Core; new Thread(Read).Start();
# mutable-static java
error   class A { static int count; void f() { count++; } }
error   class A { final static List<Long> IDS = new ArrayList<>(); void f(Long id) { A.IDS.add(id); } }
clean   class A { static final Log LOG = LogFactory.getLog(A.class); static BigDecimal ONE = of(1); void f() { ONE.add(x); } }
clean   class A { static Map<String, String> m = new HashMap<>(); void f() { Map<String, String> m = of(); m.put(a, b); } }
clean   class A { static A one; static A get() { if (one == null) one = new A(); return one; } }
clean   class A { static List<String> all = of(); static { fill(); } static void fill() { all.add("a"); } }
# mutable-static csharp
error   class A { static readonly Dictionary<long, string> Names = new Dictionary<long, string>(); void F() { Names[id] = name; } }
error   class A { public static Context Current { get; set; } void F() { Current = ctx; } }
# model-read-in-register java
clean   class A { void registerListener(E e) { edit.addBeforeF7SelectListener(this::pick); } void pick(E e) { getModel().getValue("a"); } }
clean   void registerListener(E e) { ClickListener later = click -> getModel().getValue("a"); }
# missing-super java
clean   class A extends AbstractFormPlugin implements ClickListener { public void click(EventObject e) { } }
# raw-thread java
warning new Timer().schedule(task, 1000);
# raw-thread csharp
warning new Task(() => Send()).Start();
clean   var task = new Task("count the stock");
`;

test.each(parseCases(CASES))("$rule gives $expected for $code", runCase);
