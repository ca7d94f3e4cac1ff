import { Failure } from "../../core/failure.ts";
import { m } from "./messages.ts";
import { formatColumnType, type TableColumn, type TableDescription } from "./table.ts";

const CELLS = 9;
/** A column's row starts with its number, as in "| 12 | fbillno | …". */
const COLUMN_ROW = /^\s*\|\s*\d+\s*\|/;

/**
 * One page of a Cosmic data dictionary: `# name-formid`, then for each table `## label table` and its columns under
 * `### 表格列定义`. Other Markdown gives no tables.
 */
export function readDictionaryPage(text: string, source: string): TableDescription[] {
  const tables = new Map<string, TableDescription>();
  let forms: TableDescription["forms"] = [];
  let heading = "";
  let table: TableDescription | undefined;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, level, title = ""] = line.match(/^\s*(#+)\s(.*)$/) ?? [];
    if (level === "#") {
      const [name, formId] = splitAtLast(title.trim(), "-");
      forms = name ? [{ formId, name }] : [];
    } else if (level === "##") heading = title.trim().replace(/\s+/g, " ");
    if (level) {
      const [label, name] = splitAtLast(heading, " ");
      const listsColumns = title.trim() === "表格列定义" && name && !tables.has(name.toLowerCase());
      table = listsColumns
        ? { family: "cosmic", table: name, name: label || undefined, forms, basis: "dictionary", source, columns: [] }
        : undefined;
      if (table) tables.set(name.toLowerCase(), table);
    } else if (table && COLUMN_ROW.test(line)) {
      const cells = line
        .trim()
        .replace(/^\||\|$/g, "")
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim());
      if (cells.length < CELLS) throw new Failure("invalid_input", m.shortRow(`${source}:${index + 1}`, CELLS));
      table.columns.push(toColumn(cells));
    }
  }
  return [...tables.values()].filter(({ columns }) => columns.length);
}

function toColumn([, column = "", name = "", type, length, scale, , , ...rest]: string[]): TableColumn {
  // A remark may be a link, as in "[供应商](supplier.md)", and may start by repeating the name.
  const remark = rest.join("|").replace(/^\[(.*)\]\([^()]*\)$/, "$1");
  const more = remark.startsWith(`${name},`) ? remark.slice(name.length + 1) : remark;
  return {
    column,
    // A column with no Chinese name repeats its own.
    name: name && name !== column ? name : undefined,
    type: formatColumnType(type, length, undefined, scale),
    remark: more && more !== name ? more : undefined,
  };
}

function splitAtLast(text: string, mark: string): [string, string] {
  const at = text.lastIndexOf(mark);
  return [text.slice(0, Math.max(0, at)).trim(), text.slice(at + 1).trim()];
}
