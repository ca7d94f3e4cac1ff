import { rmSync } from "node:fs";
import { join } from "node:path";
import { SALE_ORDER, startServer } from "../../test/kingdee/enterprise/server.mjs";
import { dym, element, fdata, layout, TEMPLATE, zip } from "../../test/kingdee/metadata/documents.ts";
import { tenTimes, throughEach } from "../interfaces.ts";
import { atMost, figure, interleaved, KCODE, timed, workplace } from "../measure.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);

export default async function data() {
  return [
    ...(await manyForms()),
    ...(await largeForm()),
    ...(await manyTables()),
    ...(await tenfold()),
    ...(await serverForm()),
    await rehearsal(),
  ];
}

/** Half of the rows are backed up, changed, changed a second time and restored by a correlated subquery. */
function repairFiles(count) {
  const rows = range(count).map(
    (at) => `${1_800_000_000_000_000_000n + BigInt(at)},XS${at},${at % 2},2024-01-31,${at}.5,备注${at}`,
  );
  return {
    "rows/tk_order.csv": `fid,fbillno,fsaler,fdate,famount,fnote\n${rows.join("\n")}\n`,
    "fix.sql": `SELECT fid, fsaler INTO tk_bak FROM tk_order WHERE fsaler = 1;
UPDATE tk_order SET fsaler = 80 WHERE fid IN (SELECT fid FROM tk_bak);`,
    "undo.sql": `UPDATE tk_order SET (fsaler) = (SELECT b.fsaler FROM tk_bak b WHERE b.fid = tk_order.fid)
WHERE EXISTS (SELECT 1 FROM tk_bak b WHERE b.fid = tk_order.fid);`,
  };
}

async function rehearsal() {
  const place = workplace(repairFiles(10_000));
  const rehearse = async () => {
    const sample = await tool(place, "kd_ksql_try", "path=fix.sql", "rows=rows", "rollback=undo.sql");
    if (!/5000 updated[\s\S]*restores every row/.test(sample.stdout)) throw new Error(sample.stdout);
    return sample;
  };
  const times = await interleaved({ rehearse }, 3);
  return atMost("`kd_ksql_try`, 10,000 rows", times.rehearse.ms, 2000, " ms");
}

/** A repair script that backs up, changes and inserts one row at a time. */
const script = (rows) =>
  range(rows)
    .map(
      (id) => `SELECT * INTO bak_${id} FROM t_bd_m${id % 50} WHERE fid = ${id};
UPDATE t_bd_m${id % 50} SET fname = N'名称${id}' WHERE fid = ${id} AND EXISTS (SELECT 1 FROM t_x x WHERE x.fid = ${id});
INSERT INTO t_perm (fid, fcreatetime) VALUES ('${id}', {ts'2020-01-01 00:00:00'});\n`,
    )
    .join("");

const REHEARSE = {
  name: "kd_ksql_try",
  args: { path: "fix.sql", rows: "rows", rollback: "undo.sql" },
  shows: "restores every row",
};

/** The same repair as in `repairFiles`, with a statement for each row. */
function mendOneByOne(count) {
  const updates = range(count).map((at) => `UPDATE tk_order SET fsaler = 80 WHERE fbillno = 'XS${2 * at + 1}';`);
  return `SELECT fid, fsaler INTO tk_bak FROM tk_order WHERE fsaler = 1;\n${updates.join("\n")}`;
}

/** A form from the stand-in for an Enterprise server, at the usual number of fields and at ten times that. */
async function serverForm() {
  async function time(fields) {
    const [head] = SALE_ORDER.Entrys;
    const Fields = range(fields).map((at) => ({ ...head.Fields[0], Key: `FField${at}`, FieldName: `FFIELD${at}` }));
    const server = await startServer("bench-secret", undefined, { ...SALE_ORDER, Entrys: [{ ...head, Fields }] });
    const place = workplace();
    place.write(join(place.home, "kcode.jsonc"), JSON.stringify(server.settings));
    const call = { name: "kd_enterprise_metadata", args: { form: "SAL_SaleOrder" }, shows: `${fields} fields` };
    const env = { ...place.env, K3_SECRET: "bench-secret" };
    return throughEach({ ...place, env }, call, { rounds: 1 }).finally(server.close);
  }
  return tenTimes("`kd_enterprise_metadata`, 400 fields", await time(400), await time(4000));
}

async function tenfold() {
  const cases = {
    "`kd_ksql_lint`, 500 repairs": (times) => [
      { "fix.sql": script(500 * times) },
      { name: "kd_ksql_lint", args: { path: "fix.sql" }, shows: "0 errors" },
    ],
    "`kd_metadata_parse`, 30 forms": (times) => [
      Object.fromEntries(range(30 * times).map((at) => [`meta/${at}.dym`, form(`acme_bill${at}`, 20 + (at % 50))])),
      { name: "kd_metadata_parse", args: { path: "meta" }, shows: "catalogue is updated" },
    ],
    "`kd_ksql_try`, 1,000 rows": (times) => [repairFiles(1000 * times), REHEARSE],
    "`kd_ksql_try`, 100 rows mended one by one": (times) => [
      { ...repairFiles(200 * times), "fix.sql": mendOneByOne(100 * times) },
      REHEARSE,
    ],
  };
  const rows = [];
  for (const [what, make] of Object.entries(cases)) {
    const time = ([files, call]) => throughEach(workplace(files), call, { rounds: 1 });
    rows.push(...tenTimes(what, await time(make(1)), await time(make(10))));
  }
  return rows;
}

const tool = (place, name, ...args) => timed([KCODE, "tool", name, ...args], place);

function parse(place, path) {
  rmSync(join(place.home, "projects"), { recursive: true, force: true });
  return tool(place, "kd_metadata_parse", `path=${path}`, "--json");
}

/** Indented and mostly layout, as the designer writes it. With 35 fields it is as large as the average real form. */
function form(id, fields) {
  const field = (at) => ({
    Id: `${id}-${at}`,
    Key: `acme_field${at}`,
    Name: `业务字段${at}`,
    ParentId: at % 2 ? "lines" : "",
  });
  const control = (at) =>
    element("FieldAp", {
      ...field(at),
      Index: at,
      Style: element("Style", { Margin: element("Margin", { Top: "4px" }) }),
    });
  const header = { Id: id, InheritPath: "tpl0" };
  const entity = fdata(
    { ...header, Name: `单据${id}` },
    element("BillEntity", { oid: "tpl0-head", Key: id, TableName: `tk_${id}` }),
    element("EntryEntity", { Id: "lines", Key: "acme_lines", TableName: `tk_${id}_lines` }),
    ...range(fields).map((at) =>
      element("TextField", { ...field(at), FieldName: `fk_acme_field${at}`, MaxLength: 50 }),
    ),
  );
  const page = layout(header, {
    Controls: range(fields * 2)
      .map(control)
      .join(""),
  });
  return dym({ DesignFormMeta: page, DesignEntityMeta: entity }, { Number: id }).replaceAll("><", ">\r\n          <");
}

async function manyForms() {
  const files = Object.fromEntries(range(600).map((at) => [`meta/${at}.dym`, form(`acme_bill${at}`, 35)]));
  files["meta/template.dym"] = TEMPLATE;
  const place = workplace({ ...files, "package.zip": zip({ "dm/app-dm.zip": zip(files) }) });
  const size = `${figure(Buffer.byteLength(Object.values(files).join("")) / 1e6)} MB of generated XML`;
  const { folder, packed } = await interleaved(
    { folder: () => parse(place, "meta"), packed: () => parse(place, "package.zip") },
    3,
  );
  return [
    atMost("kd_metadata_parse: 600 forms in a folder", folder.ms / 1000, 3, " s", size),
    atMost("kd_metadata_parse: 600 forms in a package", packed.ms / 1000, 3, " s", size),
  ];
}

async function largeForm() {
  const perField = Buffer.byteLength(form("a", 1000)) / 1000;
  const sizes = { empty: 0, small: 2.5e6, large: 10e6 };
  const place = workplace(
    Object.fromEntries(Object.entries(sizes).map(([name, bytes]) => [name, form("a", Math.ceil(bytes / perField))])),
  );
  const { empty, small, large } = await interleaved(
    Object.fromEntries(Object.keys(sizes).map((name) => [name, () => parse(place, name)])),
    3,
  );
  // Four times the input, less what an empty form costs. Linear growth gives 4, and quadratic 16.
  const growth = (what, key, unit) =>
    atMost(
      `kd_metadata_parse: ${what}, a 10 MB form against 2.5 MB`,
      (large[key] - empty[key]) / (small[key] - empty[key]),
      5,
      "×",
      [empty, small, large].map((sample) => figure(sample[key], unit)).join(", "),
    );
  return [growth("time", "ms", " ms"), growth("memory", "mb", " MB")];
}

async function manyTables() {
  const rows = range(30_000).flatMap((table) =>
    range(20).map((at) => `t_m${table % 267}_bill${table},业务单据${table},fcolumn${at},varchar(50),字段${at}`),
  );
  const place = workplace({
    "columns.csv": ["table_name,table_comment,column_name,data_type,column_comment", ...rows].join("\n"),
  });
  const imported = await tool(place, "kd_table", "import=columns.csv", "product=cangqiong");
  const ask =
    (table, expected = [0]) =>
    () =>
      timed([KCODE, "tool", "kd_table", `table=${table}`, "product=cangqiong"], place, expected);
  const results = await interleaved(
    {
      "by table": ask("T_M1_BILL26701"),
      "by Chinese name": ask("业务单据29999"),
      "of an unknown table": ask("t_m1_bil26701", [1]),
    },
    5,
  );
  const detail = `the import took ${figure(imported.ms / 1000, " s")}`;
  return Object.entries(results).map(([how, { ms }]) =>
    atMost(`kd_table: a look-up ${how} among 30,000`, ms, 200, " ms", detail),
  );
}
