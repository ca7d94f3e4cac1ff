import { composeText, type Phrase, say } from "../../core/language.ts";
import type { Family } from "../product.ts";

const MOST_NAMED = 8;

const list = (names: readonly string[]) =>
  names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` (+${names.length - MOST_NAMED})` : "");

export const m = {
  findingCount: (findings: number) =>
    say(`KSQL 检查发现 ${findings} 项`, `${findings} KSQL ${findings === 1 ? "finding" : "findings"}`),
  notChecked: (reason: Phrase) => composeText((t) => t(say("未检查：", "Not checked: ")) + t(reason)),
  unknownStructures(tables: readonly string[], family: Family | undefined) {
    const product = family === "enterprise" ? " product=enterprise" : "";
    return say(
      `${list(tables)} 的列名，因为不知道完整的表结构。请用户导入列清单：kd_table import=<列清单.csv>${product}`,
      `the column names of ${list(tables)}, whose full structure is not known. The user can import a column export: kd_table import=<columns.csv>${product}`,
    );
  },
  hiddenSql: (paths: readonly string[]) =>
    say(
      `${list(paths)} 中由存储过程或运行时拼接的语句。请把这些语句直接写在脚本里。`,
      `what ${list(paths)} runs through a procedure or assembles at run time. Write those statements out in the script.`,
    ),
  notRehearsed(paths: readonly string[]) {
    const call = `kd_ksql_try path=${paths[0]} rows=`;
    return say(
      `${list(paths)} 实际会改动哪些行。请演练：${call}<样例目录> rollback=<回滚脚本>`,
      `which rows ${list(paths)} would change. Rehearse with ${call}<sample folder> rollback=<script>`,
    );
  },
  reportTitle: (scripts: number, findings: number) =>
    say(
      `### SQL 脚本\n\nkd_ksql_lint 检查了 ${scripts} 个脚本，发现 ${findings} 项。\n`,
      `### SQL scripts\n\nkd_ksql_lint checked ${scripts} ${scripts === 1 ? "script" : "scripts"}, with ${findings} ${findings === 1 ? "finding" : "findings"}.\n`,
    ),
  noScripts: (path: string) =>
    say(`${path} 下没有 .sql 或 .ksql 文件，请检查路径。`, `${path} has no .sql or .ksql file. Check the path.`),
  wouldLint: (paths: readonly string[]) =>
    say(`预览。kd_ksql_lint 将检查：${paths.join(", ")}`, `Dry run. kd_ksql_lint would check: ${paths.join(", ")}`),
  hasErrors: (path: string, errors: number) =>
    say(`${path} 有 ${errors} 个 KSQL 错误：`, `${path} has ${errors} KSQL ${errors === 1 ? "error" : "errors"}:`),
  notText: (path: string) =>
    say(`${path} 不是文本或过大，无法检查。`, `${path} is not text or is too large, so it cannot be checked.`),
  mendScript: (path: string) =>
    say(`改正脚本，再运行 kd_ksql_lint path=${path}`, `Mend the script, then run kd_ksql_lint path=${path}`),
};
