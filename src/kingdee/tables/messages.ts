import { say } from "../../core/language.ts";
import type { Family } from "../product.ts";

export const m = {
  families: { cosmic: say("苍穹平台", "Cosmic"), enterprise: say("企业版", "Enterprise") },
  bases: {
    export: (source: string) =>
      say(`完整：${source} 导出的全部列。`, `Complete: every column that the export ${source} lists.`),
    dictionary: (source: string) =>
      say(
        `标准列完整（据 ${source}）；你的版本可能不同，扩展列可能缺失。`,
        `The standard columns, by ${source}. Your version may differ, and custom columns may be missing.`,
      ),
    metadata: (source: string) =>
      say(
        `按 ${source} 的元数据是完整的；键列按平台惯例给出，没有类型。`,
        `Complete by the metadata of ${source}. Key columns follow the platform's convention; types are not known.`,
      ),
    "partial-metadata": (source: string) =>
      say(
        `不完整：${source} 的元数据缺少祖先，或没有说明每一列。未列出的列也可能存在。`,
        `Partial: the metadata of ${source} lacks ancestors, or does not place every column. Others may exist.`,
      ),
    notes: () => say("不完整：只有公开笔记里的几列。", "Partial: only the few columns that public notes name."),
    "name-only": () =>
      say(
        "只知道表名，列未知。请勿猜测：解析元数据或导入列清单。",
        "Only the name is known. Do not guess columns: parse metadata or import a column export.",
      ),
  },
  bundledDictionary: say(
    "标准列完整（据苍穹 V5.0 的公开数据字典）；你的版本可能不同，不含扩展列。",
    "The standard columns, by a public dictionary of Cosmic V5.0. Your version may differ, and custom columns are missing.",
  ),
  forms: (ids: string) => say(`表单 ${ids}`, `form ${ids}`),
  key: (key: string) => say(`字段标识 ${key}`, `field key ${key}`),
  columnCount: (columns: number) => say(`${columns} 列`, `${columns} ${columns === 1 ? "column" : "columns"}`),
  tableCount: (tables: number) => say(`${tables} 张表`, `${tables} tables`),
  notShown: (table: string, columns: number) =>
    say(`${table}：${columns} 列，请按表名查询。`, `${table}: ${columns} columns. Ask for it by name.`),
  nameATable: say(
    "请用 table= 给出表名、表单标识或中文名，或用 import= 给出要导入的文件。",
    "Give a table, form id or Chinese name with table=, or a file to import with import=.",
  ),
  unknownTable: (name: string) => say(`没有 ${name} 的已知表结构。`, `No structure is known for ${name}.`),
  belongsElsewhere: (table: string, family: Family) =>
    family === "enterprise"
      ? say(
          `${table} 是企业版的表：请用 product=enterprise。`,
          `${table} is an Enterprise table: ask with product=enterprise.`,
        )
      : say(
          `${table} 是苍穹平台的表：请用 product=cangqiong、xinghan 或 flagship。`,
          `${table} is a Cosmic table: ask with product=cangqiong, xinghan or flagship.`,
        ),
  standardForm: (formId: string, name: string, module: string) =>
    say(
      `${formId} (${name}) 是企业版的表单（${module}），它的表未知。`,
      `${formId} (${name}) is an Enterprise form (${module}); its tables are not known.`,
    ),
  similar: say("可能是：", "Perhaps:"),
  howToLearn: say(
    "请用 kd_metadata_parse 解析该表单的元数据，或由用户用 kd_table import= 导入数据库的列清单。",
    "Parse the form's metadata with kd_metadata_parse, or have the user import the database's columns with kd_table import=.",
  ),
  imported: (tables: number, path: string, unread: number) =>
    say(
      `从 ${path} 导入了 ${tables} 张表${unread ? `；${unread} 个文件无法读取` : ""}。`,
      `Imported ${tables} ${tables === 1 ? "table" : "tables"} from ${path}${unread ? `; files refused: ${unread}` : ""}.`,
    ),
  userImports: (path: string) =>
    say(
      `只有用户可以导入表结构。请用户运行：kcode tool kd_table import=${path}`,
      `Only the user imports table structures. Ask them to run: kcode tool kd_table import=${path}`,
    ),
  nothingToImport: (path: string) =>
    say(
      `${path} 中没有表结构。列清单需要表头，至少包含 table_name（表名）和 column_name（列名）；数据字典是含“### 表格列定义”的 .md 文件。`,
      `${path} holds no table structures. An export needs a header with at least table_name and column_name; a dictionary is .md pages with "### 表格列定义".`,
    ),
  whichProduct: (label: string) =>
    say(`${label} 来自哪个产品的数据库？请加上 product=。`, `Which product's database is ${label} from? Add product=.`),
  oldWorkbook: (label: string) =>
    say(
      `${label} 是旧版或加密的工作簿。请另存为不加密的 xlsx 或 CSV。`,
      `${label} is an old or encrypted workbook. Save it as xlsx or CSV, with no password.`,
    ),
  shortRow: (place: string, cells: number) =>
    say(
      `${place}: 列定义应有 ${cells} 格，这一行不足，未导入此页。请检查文件是否完整。`,
      `${place}: a column's row has fewer than ${cells} cells, so the page was not imported. Check that the file is whole.`,
    ),
};
