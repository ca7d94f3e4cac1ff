import { type BilingualText, composeText, say } from "../../../core/language.ts";
import type { RowChange, StatementProblem } from "./types.ts";
import { isNotRehearsed } from "./types.ts";

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const CHANGES = { updated: "修改", inserted: "新增", deleted: "删除" };

function explain({ cause, detail }: StatementProblem, folder: string): BilingualText {
  switch (cause) {
    case "no_table":
      return say(
        `没有表 ${detail}。请检查表名，或把它的样例行放入 ${folder}/${detail}.csv。`,
        `There is no table ${detail}. Check the name, or put its sample rows in ${folder}/${detail}.csv.`,
      );
    case "no_column":
      return say(
        `没有列 ${detail}。请检查列名，或把这一列加入样例。`,
        `There is no column ${detail}. Check the name, or add the column to the sample.`,
      );
    case "table_exists":
      return say(`表 ${detail} 已存在。请换一个表名。`, `The table ${detail} exists already. Choose another name.`);
    case "many_rows":
      return say(
        "子查询或连接为同一个值给出了多行。请收紧它的条件。",
        "A subquery or a join gives several rows for one value. Narrow its condition.",
      );
    case "zero_divisor":
      return say(
        "除数为零。请在 WHERE 中排除这些行，或使用 NULLIF。",
        "A divisor is zero. Leave those rows out in the WHERE, or use NULLIF.",
      );
    case "integer_division":
      return say(
        "两个整数相除有余数：SQL Server 和 PostgreSQL 会舍去小数，Oracle 和 MySQL 会保留。请写明本意：a * 1.0 / b，或 FLOOR(a * 1.0 / b)。",
        "Two whole numbers are divided with a remainder, which SQL Server and PostgreSQL drop and Oracle and MySQL keep. Write what you mean: a * 1.0 / b, or FLOOR(a * 1.0 / b).",
      );
    case "raised":
      return say(
        "脚本自己在这里报错。请核对它的条件和样例行。",
        "The script raises its own error here. Check its condition against the sample rows.",
      );
    case "malformed":
      return say(
        "这不是完整的 SQL。请用 kd_ksql_lint 检查。",
        "This is not well-formed SQL. Check it with kd_ksql_lint.",
      );
    case "refused":
      return say(`${detail}。请改正这条语句。`, `${detail}. Correct the statement.`);
    case "not_translated":
      return say(
        `演练不支持（${detail}）。请改写为普通的 INSERT、UPDATE、DELETE，或在测试库上执行。`,
        `A rehearsal cannot run this (${detail}). Write it as a plain INSERT, UPDATE or DELETE, or try it on a test database.`,
      );
  }
}

export const m = {
  noSamples: (path: string) =>
    say(
      `${path} 下没有样例。每张表放一个 CSV，以表名命名，首行是列名，例如 ${path}/t_sal_order.csv。`,
      `${path} has no samples. Give each table one CSV, named after it and headed by its columns, such as ${path}/t_sal_order.csv.`,
    ),
  twoSamples: (table: string, path: string) =>
    say(
      `${path} 是 ${table} 的第二份样例。请合并或移走一份。`,
      `${path} is a second sample of ${table}. Merge the two, or move one away.`,
    ),
  noHeader: (path: string) =>
    say(`${path} 没有列名行。请连同列名一起导出。`, `${path} has no row of column names. Export it with its header.`),
  repeatedColumn: (path: string) =>
    say(`${path} 有重复的列名。请删去重复的列。`, `${path} names a column twice. Remove one of them.`),
  unevenRow: (path: string, row: number, cells: number, columns: number) =>
    say(
      `${path} 的第 ${row} 行数据有 ${cells} 个值，而列名有 ${columns} 个。含分隔符的值请加双引号。`,
      `Data row ${row} of ${path} has ${count(cells, "value")} for ${count(columns, "column")}. Put a value that holds the delimiter in double quotes.`,
    ),
  roundedNumber: (column: string, value: string) =>
    say(
      `样例 ${column} 中的 ${value} 已被 Excel 舍去了末尾的数字。请重新导出，不要用 Excel 保存，或把这一列设为文本。`,
      `Excel has dropped the last digits of ${value} in the sample of ${column}. Export it again without saving it in Excel, or make the column text.`,
    ),
  unreadableDate: (column: string, value: string) =>
    say(
      `样例 ${column} 中的 ${JSON.stringify(value)} 不是可识别的日期。请按 2024-01-31 08:00:00 的格式导出。`,
      `${JSON.stringify(value)} in the sample of ${column} cannot be read as a date. Export dates as 2024-01-31 08:00:00.`,
    ),
  tooLarge: (path: string, cells: number, columns: number) =>
    say(
      `样例到 ${path} 为止已超过 ${cells} 个值，或一张表超过 ${columns} 列。请只导出需要的行和列。`,
      `With ${path} the samples exceed ${cells} values, or a table ${columns} columns. Export only the rows and columns that matter.`,
    ),
  timedOut: (seconds: number) =>
    say(
      `演练在 ${seconds} 秒内没有结束。请检查是否有连接缺少条件，或减少样例行。`,
      `The rehearsal did not end in ${seconds} s. Look for a join with no condition, or use fewer sample rows.`,
    ),
  crashed: say(
    "演练进程意外结束。请减少样例行后再试。",
    "The rehearsal's process ended unexpectedly. Try again with fewer sample rows.",
  ),

  title: (path: string, rows: number, bystanders: number) =>
    say(
      `已在 ${rows} 行样例和 ${bystanders} 行无关行（脚本没有提到的虚构行）上演练 ${path}。`,
      `Rehearsed ${path} on ${count(rows, "sample row")} and ${count(bystanders, "bystander")} (invented rows that the script does not name).`,
    ),
  explain,
  problem: (problem: StatementProblem, folder: string) =>
    composeText((t) => {
      const state = isNotRehearsed(problem.cause) ? say("未演练", "not rehearsed") : say("失败", "failed");
      return `${problem.path}:${problem.line}: ${t(state)}: ${problem.statement}\n  ${t(explain(problem, folder))}`;
    }),
  more: (hidden: number) => say(`  另有 ${hidden} 项未列出。`, `  ${hidden} more are not shown.`),
  tableChanges: (table: string, { updated, inserted, deleted }: Record<RowChange["change"], number>) =>
    say(
      `${table}：修改 ${updated} 行，新增 ${inserted} 行，删除 ${deleted} 行`,
      `${table}: ${updated} updated, ${inserted} inserted, ${deleted} deleted`,
    ),
  change: (change: RowChange["change"], bystander: boolean) =>
    bystander ? say(`（无关行）${CHANGES[change]}`, `(bystander) ${change}`) : say(CHANGES[change], change),
  nothingChanged: say(
    "脚本没有改动任何样例行，这次演练什么也没有证明。请把要修复的行加入样例，或检查 WHERE。",
    "The script changed no sample row, so this rehearsal shows nothing. Add the rows to be mended to the sample, or check the WHERE.",
  ),
  created: (table: string, rows: number) =>
    say(`新建表 ${table}：${rows} 行`, `New table ${table}: ${count(rows, "row")}`),
  bystandersUntouched: say("无关行：未被改动。", "Bystanders: untouched."),
  bystandersChanged: (rows: number) =>
    say(
      `无关行：${rows} 行被改动。在真实数据库上，脚本会改到它没有指明的行；除非本意如此，请收紧 WHERE。作为需求的验证命令，只有写明 range=true 才算通过。`,
      `Bystanders: ${rows} changed. On a real database the script reaches rows that it does not name; unless that is meant, narrow its WHERE. As a run's goal, this passes only with range=true.`,
    ),
  lookalikes: (tables: readonly string[]) =>
    say(
      `${tables.join("、")} 中只有内码和编号不同的行也会被改动。如果只想修复特定单据，请在 WHERE 中指明。`,
      `In ${tables.join(", ")}, a row that differs only in its ids and number changes too. If only certain bills are meant, name them in the WHERE.`,
    ),
  repeatable: say("再次执行：不再改动任何行。", "A second run: changes nothing more."),
  notRepeatable: (rows: number) =>
    say(
      `再次执行：又改动了 ${rows} 行。请在 WHERE 中加上原值。`,
      `A second run: changes ${count(rows, "row")} again. Add the old value to the WHERE.`,
    ),
  secondRunFails: (line: number) =>
    say(
      `再次执行时第 ${line} 行会报错，有的执行工具会就此停止。如果继续往下执行：`,
      `In a second run line ${line} fails, which stops some query tools. Where the tool goes on:`,
    ),
  backupRewritten: (tables: readonly string[]) =>
    say(
      `再次执行会改写 ${tables.join("、")}。如果它是备份，此后就无法可靠地回滚；请只在它不存在时创建。`,
      `A second run rewrites ${tables.join(", ")}. If that is the backup, a rollback is no longer safe; fill it only where it does not exist.`,
    ),
  restored: (path: string) => say(`回滚：${path} 还原了每一行。`, `Rollback: ${path} restores every row.`),
  notRestored: (path: string, rows: number) =>
    say(
      `回滚：${path} 之后有 ${rows} 行与修复前不同（修复前 → 回滚后）。请只回滚备份中有的行，并还原每个改过的列。`,
      `Rollback: after ${path}, the differences from the start are in ${count(rows, "row")} (start → after the rollback). Restore only the rows in the backup, and every column that changed.`,
    ),
  noRollback: say(
    "未检查：回滚。请用 rollback= 给出回滚脚本。",
    "Not checked: the rollback. Pass its script as rollback=.",
  ),
  rollbackNotJudged: say(
    "未检查：回滚。请先处理上面列出的语句。",
    "Not checked: the rollback. Settle the statements listed above first.",
  ),
  withoutValues: (names: readonly string[], folder: string) =>
    say(
      `未检查：${names.join("、")} 没有样例值，按空处理。请把它们加入 ${folder}。`,
      `Not checked: ${names.join(", ")} had no sample values and counted as empty. Add them to ${folder}.`,
    ),
  caseClashes: (values: readonly string[]) =>
    say(
      `未检查：${values.join("、")} 与脚本中的值只差大小写。演练视为不同，而 SQL Server 通常视为相同；请按数据的写法改写脚本。`,
      `Not checked: ${values.join(", ")} and the script's value differ only in case. They counted as different, though SQL Server usually takes them as equal. Spell the value as the data does.`,
    ),
  inventedSamples: (paths: readonly string[]) =>
    say(
      `未检查：真实数据。${paths.join("、")} 是模型写的；请换成从系统导出的行。`,
      `Not checked: real data. The model wrote ${paths.join(", ")}; replace that with rows exported from the system.`,
    ),
  notARealDatabase: say(
    "未检查：真实数据库的约束、触发器和排序规则（演练用的是 SQLite）。正式执行前请在测试库上执行一次。",
    "Not checked: the real database's constraints, triggers and collation (this ran on SQLite). Run it on a test database before production.",
  ),
  summary: {
    failed: say("脚本失败", "the script failed"),
    changed: (rows: number) => say(`改动 ${rows} 行`, `${count(rows, "row")} changed`),
    skipped: (statements: number) =>
      say(`${statements} 条语句未演练`, `${count(statements, "statement")} not rehearsed`),
    bystanders: (rows: number) => say(`改到了 ${rows} 行无关行`, `${count(rows, "bystander")} changed`),
    notRepeatable: say("再次执行会继续改动", "a second run changes more"),
    rollbackUnchecked: say("回滚未检查", "rollback not checked"),
    restored: (restored: boolean) =>
      restored ? say("回滚可还原", "the rollback restores") : say("回滚不能还原", "the rollback does not restore"),
  },
};
