import iconv from "iconv-lite";
import { tenTimes, throughEach } from "../interfaces.ts";
import { atMost, figure, interleaved, KCODE, timed, workplace } from "../measure.ts";

const FILES = 1000;

/**
 * Reads, decodes and parses each file, one after another, and does nothing else. It uses the native build of the same
 * parser, which is faster than the WebAssembly build that kd_check uses.
 */
const PARSE_ONLY = `
const { readdirSync, readFileSync } = require("node:fs");
const load = require("node:module").createRequire(process.argv[1]);
const { parse, registerDynamicLanguage } = load("@ast-grep/napi");
const grammars = { ".java": "java", ".cs": "csharp", ".py": "python" };
registerDynamicLanguage(Object.fromEntries(Object.values(grammars).map((name) => [name, load("@ast-grep/lang-" + name)])));
const textOf = (bytes) => {
  if (require("node:buffer").isUtf8(bytes)) return bytes.toString();
  const { encoding } = load("jschardet").chardet.detect(bytes, { includeEncodings: ["utf-16", "gb18030"], noMatchEncoding: "gb18030" });
  return load("iconv-lite").decode(bytes, encoding);
};
for (const path of readdirSync(".", { recursive: true })) {
  const grammar = grammars[require("node:path").extname(path)];
  if (grammar) parse(grammar, textOf(readFileSync(path)));
}`;

/** KCODE_BENCH_CODE names a folder of real plugins to use in place of the generated ones. */
export default async function check() {
  const real = process.env.KCODE_BENCH_CODE;
  if (real) return race("real files", { ...workplace(), cwd: real });
  const files = Array.from({ length: FILES }, (_, index) => (index % 10 < 7 ? javaFile(index) : csharpFile(index)));
  const inGbk = files.map(([path, text]) => [path, iconv.encode(text, "gbk")]);
  return [
    ...(await race("generated files", workplace(Object.fromEntries(files)), FILES)),
    ...(await race("generated files in GBK", workplace(Object.fromEntries(inGbk)), FILES)),
    await usage(workplace(Object.fromEntries(files))),
    ...tenTimes("`kd_check`, 100 files", await everyWay(files.slice(0, FILES / 10)), await everyWay(files)),
  ];
}

/** Seven files in ten use the field, so all of those are parsed. */
async function usage(place) {
  const { search } = await interleaved({
    async search() {
      const result = await timed([KCODE, "tool", "kd_usage", "field=demo_qty0", "product=cangqiong"], place);
      if (!result.stdout.includes(`in ${FILES * 0.7} files`)) throw new Error(result.stdout.slice(-500));
      return result;
    },
  });
  return atMost(`kd_usage on ${FILES} generated files`, search.ms / 1000, 2, " s");
}

function everyWay(files) {
  const call = { name: "kd_check", args: { path: "." }, shows: `Checked ${files.length} files` };
  return throughEach(workplace(Object.fromEntries(files)), call, { rounds: 1 });
}

async function race(what, place, expected = undefined) {
  const { checking, parsing } = await interleaved({
    async checking() {
      const { ms, stdout } = await timed([KCODE, "tool", "kd_check", "path=."], place, [0, 1]);
      const checked = Number(stdout.match(/^Checked (\d+) files/m)?.[1]);
      if (expected && checked !== expected) throw new Error(`Only ${checked} files were checked`);
      return { ms, checked };
    },
    parsing: () => timed(["-e", PARSE_ONLY, KCODE], place),
  });
  const detail = `${figure(checking.ms, " ms")} against ${figure(parsing.ms, " ms")}`;
  return [
    atMost(`kd_check on ${checking.checked} ${what}`, checking.ms / 1000, 5, " s"),
    atMost("The same against only parsing them", checking.ms / parsing.ms, 2.5, "×", detail),
  ];
}

// The files are made to cost about what real plugins do, both to parse and to check.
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

const javaMethod = (index, method) => `
    @Override
    public void ${method ? `step${method}` : index % 3 ? "afterBindData" : "endOperationTransaction"}(Args e) {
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
