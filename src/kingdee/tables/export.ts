import type { Sheet } from "../inputs/sheets.ts";
import type { Family } from "../product.ts";
import { formatColumnType, type TableDescription } from "./table.ts";

/** Headers as information_schema, Oracle's and SQL Server's views, design tools and people write them. */
const HEADERS = {
  table:
    "table tablename tabname relname ksqlcoltabname 表名 表 表名称 物理表 物理表名 数据表 数据表名 数据库表名 表英文名",
  column:
    "column columnname colname attname ksqlcolname field fieldname 列标题 列名 字段名 字段 列 字段名称 列名称 物理字段 数据库字段 数据库字段名 字段英文名",
  type: "datatype type columntype typename udtname 类型 数据类型 字段类型 列类型",
  name: "columncomment comment comments columndescription description label 中文名 中文名称 字段中文名 列名称 字段名称 字段说明 列说明 字段描述 字段注释 列注释 说明 注释 描述 名称 columnname remarks remark 备注",
  title: "tablecomment tabledescription 表中文名 表说明 表注释 表描述 表名称 tablename",
  length: "charactermaximumlength charlength length datalength maxlength 长度 字段长度",
  precision: "numericprecision dataprecision precision 精度",
  scale: "numericscale datascale scale 小数位 小数位数",
  form: "formid 表单标识",
};

type Role = keyof typeof HEADERS;

/** "Column_Name" becomes "columnname", and "字段名（英文）" becomes "字段名". */
const normalizeHeader = (header: string) =>
  header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\(.*\)|[^\p{L}]/gu, "");

const findCandidateColumns = (header: readonly string[], role: Role) => {
  const cells = header.map(normalizeHeader);
  return HEADERS[role]
    .split(" ")
    .map((name) => cells.indexOf(name))
    .filter((index) => index >= 0);
};

export const isExportHeader = (cells: readonly string[]): boolean =>
  findCandidateColumns(cells, "table").length > 0 && findCandidateColumns(cells, "column").length > 0;

/** The tables in the sheets of one file, which have a row for each column. */
export function readExport(sheets: readonly Sheet[], family: Family, source: string): TableDescription[] {
  const tables = new Map<string, TableDescription>();
  for (const [header = [], ...rows] of sheets) {
    const places = assignRoles(header, rows);
    let current = "";
    for (const row of rows) {
      const cell = (role: Role) => row[places.get(role) ?? -1]?.replace(/^NULL$/, "") || undefined;
      const column = cell("column")?.replace(/^["[`]|["\]`]$/g, "");
      // This passes over rulers, totals, "(12 rows affected)" and a header that is repeated on each page.
      const isHeader = cell("column") === header[places.get("column") ?? -1];
      if (!column || !/\p{L}/u.test(column) || isHeader) continue;

      // Of merged cells, only the first has the table's name.
      current = cell("table")?.replace(/^.*\.|["[\]`]/g, "") ?? current;
      if (!current) continue;
      const formId = cell("form");
      const table = tables.get(current.toLowerCase()) ?? {
        family,
        table: current,
        name: cell("title"),
        forms: formId ? [{ formId }] : [],
        basis: "export",
        source,
        columns: [],
      };
      tables.set(current.toLowerCase(), table);
      const type = formatColumnType(cell("type"), cell("length"), cell("precision"), cell("scale"));
      table.columns.push({ column, name: cell("name"), type });
    }
  }
  return [...tables.values()];
}

/** 字段名称 and 表名称 may hold the name in the database or the Chinese one; their cells tell which. */
function assignRoles(header: readonly string[], rows: Sheet): Map<Role, number> {
  const sample = rows.slice(0, 50);
  const holdsDatabaseNames = (index: number) =>
    sample.filter((row) => /\p{Script=Han}/u.test(row[index] ?? "")).length * 2 <= sample.length;
  const places = new Map<Role, number>();
  for (const role of Object.keys(HEADERS) as Role[]) {
    const free = findCandidateColumns(header, role).filter((index) => ![...places.values()].includes(index));
    const place = role === "table" || role === "column" ? free.find(holdsDatabaseNames) : free[0];
    if (place !== undefined) places.set(role, place);
  }
  return places;
}
