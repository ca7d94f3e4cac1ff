import { type BilingualText, composeText, say } from "../../../core/language.ts";

const ADD_A_WHERE = say(
  "加上只选中目标行的 WHERE，最好用主键和原值。",
  "Add a WHERE that picks only the intended rows, best by primary key and old value.",
);
const COMPLETE_THE_STATEMENT = say("补全或改正这条语句。", "Complete or correct the statement.");

const perhaps = (names: readonly string[], otherwise: BilingualText) =>
  names.length ? say(`是不是 ${names.join("、")}？`, `Did you mean ${names.join(", ")}?`) : otherwise;

export const m = {
  noWhere: (verb: string, table: string) => ({
    message: say(
      `${verb} 没有 WHERE，会作用于 ${table} 的每一行。`,
      `${verb} has no WHERE, so it hits every row of ${table}.`,
    ),
    fix: ADD_A_WHERE,
  }),
  whereOnlyInSubquery: (verb: string, table: string) => ({
    message: say(
      `WHERE 只在子查询里，${verb} 会作用于 ${table} 的每一行。`,
      `The only WHERE is in a subquery, so ${verb} hits every row of ${table}.`,
    ),
    fix: say(
      "给外层语句加上 WHERE，例如 WHERE EXISTS (同一个子查询)。",
      "Give the outer statement a WHERE, such as WHERE EXISTS (the same subquery).",
    ),
  }),
  alwaysTrue: (verb: string, table: string) => ({
    message: say(
      `WHERE 恒为真，${verb} 会作用于 ${table} 的每一行。`,
      `The WHERE is always true, so ${verb} hits every row of ${table}.`,
    ),
    fix: ADD_A_WHERE,
  }),
  allOrNone: (verb: string, table: string) => ({
    message: say(
      `WHERE 没有用到 ${table} 的任何列，${verb} 要么作用于每一行，要么一行也不作用。`,
      `The WHERE reads no column of ${table}, so ${verb} hits every row or none.`,
    ),
    fix: say(
      `让条件取决于当前行，例如在子查询里加上 x.fid = ${table}.fid。`,
      `Tie the condition to the row, such as with x.fid = ${table}.fid in the subquery.`,
    ),
  }),
  destroys: (action: string, name: string) => ({
    message: say(`${action} 会使 ${name} 的数据丢失或无法访问。`, `${action} takes away ${name} or its rows.`),
    fix: say(
      "从脚本中去掉它，改在设计器里修改结构，或交给数据库管理员在备份后执行。",
      "Take it out of the script. Change structures in the designer, or leave it to an administrator with a backup.",
    ),
  }),
  noBackup: (table: string, lacking?: string) => ({
    message: lacking
      ? say(`之前对 ${table} 的复制不包含 ${lacking}。`, `The earlier copy of ${table} leaves out ${lacking}.`)
      : say(`修改 ${table} 之前没有复制这些行。`, `No copy of the rows of ${table} is made before this change.`),
    fix: say(
      `先执行 SELECT * INTO 备份表 FROM ${table} WHERE 相同的条件。`,
      `First run SELECT * INTO a_backup_table FROM ${table} with the same WHERE.`,
    ),
  }),
  notKsql: (what: BilingualText) => say(`KSQL 不支持 ${what.zh}。`, `${what.en} is not KSQL.`),
  notEverywhere: (what: BilingualText) =>
    say(`${what.zh} 并非在每种数据库上都可用。`, `${what.en} may not work on every database.`),
  unknownFunction: (name: string, instead: string | undefined) => ({
    message: say(`${name} 不是已知的 KSQL 函数。`, `${name} is not a known KSQL function.`),
    fix: instead
      ? say(`把 ${name} 改为 ${instead}。`, `For ${name}, use ${instead}.`)
      : say(
          "改用 KSQL 的函数；如果脚本只用于一种数据库，以 /*dialect*/ 开头。",
          "Use a KSQL function, or start a script that is for one database only with /*dialect*/.",
        ),
  }),
  unknownType: (type: string, instead: string) => ({
    message: say(`${type} 不是已知的 KSQL 类型。`, `${type} is not a known KSQL type.`),
    fix: say(
      `把 ${type} 改为 ${instead}；如果脚本只用于一种数据库，以 /*dialect*/ 开头。`,
      `For ${type}, use ${instead}, or start a script that is for one database only with /*dialect*/.`,
    ),
  }),
  tooLong: (type: string, most: number) => ({
    message: say(`${type} 的长度不能超过 ${most}。`, `${type} holds at most ${most} characters.`),
    fix: say("缩短长度，或改用 NCLOB。", "Shorten it, or use NCLOB."),
  }),
  unclosed: (opening: string) => ({
    message: say(`这里开始的 ${opening} 没有结束。`, `The ${opening} that opens here is never closed.`),
    fix: COMPLETE_THE_STATEMENT,
  }),
  unmatched: (closing: string) => ({
    message: say(`这个 ${closing} 没有对应的开头。`, `This ${closing} closes nothing.`),
    fix: COMPLETE_THE_STATEMENT,
  }),
  tooDeep: (most: number) => ({
    message: say(
      `嵌套超过 ${most} 层，脚本未检查。`,
      `Nesting goes past ${most} levels, so the script was not checked.`,
    ),
    fix: say("把语句拆开。", "Split the statement."),
  }),
  unexpectedCharacter: (character: string) => ({
    message: say(
      `字符 ${character} 不能出现在字符串之外。`,
      `The character ${character} cannot stand outside a string.`,
    ),
    fix: say("删除它；全角标点请改为半角。", "Remove it, or change full-width punctuation to ASCII."),
  }),
  noStatement: (word: string) => ({
    message: say(`语句不能以 ${word} 开头。`, `No statement starts with ${word}.`),
    fix: say("检查拼写，以及前面是否多了分号。", "Check the spelling, and look for a stray semicolon before it."),
  }),
  incomplete: (word: string) => ({
    message: say(`语句在 ${word} 处不完整。`, `The statement is incomplete at ${word}.`),
    fix: COMPLETE_THE_STATEMENT,
  }),
  keyAsColumn: (key: string, formId: string, column: string, table: string) => ({
    message: say(
      `${key} 是 ${formId} 的字段标识或属性名，它的列是 ${table}.${column}。`,
      `${key} names a field of ${formId} in plugins; its column is ${table}.${column}.`,
    ),
    fix: say(`把 ${key} 改为 ${table} 的 ${column}。`, `For ${key}, write ${column} of ${table}.`),
  }),
  unknownColumn: (column: string, tables: readonly string[], similar: readonly string[]) => ({
    message: say(`${tables.join("、")} 没有 ${column} 列。`, `${column} is not a column of ${tables.join(" or ")}.`),
    fix: composeText(
      (t) => `${column}: ${t(perhaps(similar, say("用 kd_table 查看列名。", "See the columns with kd_table.")))}`,
    ),
  }),
  unknownTable: (table: string, similar: readonly string[]) => ({
    message: say(`已知的表结构中没有 ${table}。`, `The known structures have no table ${table}.`),
    fix: composeText(
      (t) => `${table}: ${t(perhaps(similar, say("用 kd_table 查找表名。", "Look the table up with kd_table.")))}`,
    ),
  }),
};
