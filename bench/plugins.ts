// Plugins for the benchmarks of kd_check and kd_usage. They cost about what real ones do, to parse and to check.

/** Pairs of a path and a text: seven in ten are Java, and the rest C#. */
export const generatePlugins = (count) =>
  Array.from({ length: count }, (_, index) => (index % 10 < 7 ? javaFile(index) : csharpFile(index)));

export const generateScripts = (count) => Array.from({ length: count }, (_, index) => kingScriptFile(index));

const repeat = (times, line) => Array.from({ length: times }, (_, index) => line(index)).join("\n");

const javaFile = (index) => [
  `app${index % 20}/Order${index}Plugin.java`,
  `package demo.erp.scm.app${index % 20}.plugin;

${repeat(14, (n) => `import kd.bos.form.events.Event${n};`)}
import kd.bos.servicehelper.BusinessDataServiceHelper;

/** 采购订单插件 */
public class Order${index}Plugin extends ${index % 3 ? "AbstractBillPlugIn" : "AbstractOperationServicePlugIn"} {
    private static final Log log = LogFactory.getLog(Order${index}Plugin.class);
${repeat(3, (method) => javaMethod(index, method))}
${JAVA_TOTALS}
}
`,
];

function nameJavaMethod(index, method) {
  if (method) return `step${method}`;
  return index % 3 ? "afterBindData" : "endOperationTransaction";
}

const javaMethod = (index, method) => `
    @Override
    public void ${nameJavaMethod(index, method)}(Args e) {
        QFilter filter = new QFilter("billno", QCP.equals, e.getNumber()).and("status", QCP.equals, "C");
        DynamicObject bill = BusinessDataServiceHelper.loadSingle("demo_order", "id,entry.qty", filter.toArray());
        if (bill == null) {
            return;
        }
        for (DynamicObject row : bill.getDynamicObjectCollection("entry")) {
${repeat(2, (n) => `            // 第 ${n} 个字段\n            BigDecimal qty${n} = row.getBigDecimal("demo_qty${n}");\n            row.set("demo_amount${n}", qty${n}.multiply(price).setScale(2, RoundingMode.HALF_UP));`)}
            if (row.getBoolean("demo_gift")) {
                ${method === 1 ? 'row.set("unit", BusinessDataServiceHelper.loadSingle(row.get("unit_id"), "bd_unit"));' : "gifts.add(row);"}
                ${method === 2 ? 'errors.add(new KDBizException("第" + row.getInt("seq") + "行是赠品"));' : ""}
            }
        }
        SaveServiceHelper.update(bill);
        log.info("已更新 {}", bill.getPkValue());
    }`;

const JAVA_TOTALS = `
    /**
${repeat(12, (n) => `     * 第 ${n} 步：按组织和物料汇总已审核订单的数量，再把结果写回到源单的分录。`)}
     */
    private void writeBack(DynamicObject bill, String number) {
        StringBuilder sql = new StringBuilder("select fid, fqty from tk_demo_order where fstatus = 'C'");
        if (number != null) {
            sql.append(" and fbillno = '").append(number).append("'");
        }
        try (DataSet rows = DB.queryDataSet("totals", DBRoute.of("scm"), sql.toString())) {
            for (Row row : rows) {
                DynamicObject source = BusinessDataServiceHelper.loadSingle(row.getLong("fid"), "demo_request");
                source.set("demo_qty", row.getBigDecimal("fqty"));
                OperationResult result = SaveServiceHelper.saveOperate("demo_request", new DynamicObject[] {source}, option);
                if (!result.isSuccess()) {
                    throw new KDBizException(result.getMessage());
                }
            }
        }
    }`;

const csharpFile = (index) => [
  `project${index % 20}/Order${index}.cs`,
  `${repeat(8, (n) => `using Kingdee.BOS.Core.Part${n};`)}

namespace Demo.Orders
{
    public class Order${index} : AbstractBillPlugIn
    {
${repeat(5, csharpMethod)}
    }
}
`,
];

const csharpMethod = (method) => `
        /// <summary>同步订单</summary>
        private void Step${method}(string number, List<Order> orders)
        {
            string sql = ${method < 3 ? `string.Format("select FID from T_SAL_ORDER where FBILLNO = '{0}'", number)` : "Queries.Orders"};
            foreach (DynamicObject row in DBUtils.ExecuteDynamicObject(this.Context, sql))
            {
                var order = new Order();
${repeat(4, (n) => `                order.Field${n} = Convert.ToString(row["F_DEMO_Field${n}"]) ?? string.Empty;`)}
                orders.Add(order);
            }
            this.View.UpdateView("FEntity");
        }`;

const kingScriptFile = (index) => [
  `scripts/order${index}.ts`,
  `import { AbstractBillPlugIn } from "@cosmic/bos-core/kd/bos/bill";
import { BusinessDataServiceHelper } from "@cosmic/bos-core/kd/bos/servicehelper";

class Order${index}Plugin extends AbstractBillPlugIn {
${repeat(8, kingScriptMethod)}
}
export const plugin = new Order${index}Plugin();
`,
];

const kingScriptMethod = (method) => `
  step${method}(): void {
    for (const row of this.getModel().getEntryEntity("entry")) {
      const unit = BusinessDataServiceHelper.loadSingle(row.get("unit_id"), "bd_unit");
      row.set("demo_amount${method}", row.getBigDecimal("demo_qty${method}").multiply(unit.get("rate")));
    }
  }`;
