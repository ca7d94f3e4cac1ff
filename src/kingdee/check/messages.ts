import { composeText, type Phrase, say } from "../../core/language.ts";
import type { CheckFinding } from "../findings/finding.ts";

const NO_ASSEMBLIES = say(
  "没有找到 SDK。请在 kingdee.sdk 中指定 K3Cloud\\WebSite\\bin 或它的副本。",
  "No SDK was found. Name K3Cloud\\WebSite\\bin, or a copy of it, in kingdee.sdk.",
);

export const m = {
  nothingNamed: say(
    "请给出 path=文件或目录、code=代码片段，或 changed=true。",
    "Give path=FILE or FOLDER, code=SNIPPET, or changed=true.",
  ),
  codeAlone: say(
    "code 不能与 path、changed 或 base 同时使用，请只保留一种。",
    "code cannot go with path, changed or base. Give one or the other.",
  ),
  nameTheLanguage: say(
    "无法判断片段的语言，请加上 language=java、csharp、python 或 kingscript。",
    "The snippet's language is not clear. Add language=java, csharp, python or kingscript.",
  ),
  unknownLanguage: (path: string) =>
    say(
      `${path} 不是 .java、.cs、.py 或 .ts 文件。如果它是插件代码，请加上 language=；SQL 请用 kd_ksql_lint。`,
      `${path} is not a .java, .cs, .py or .ts file. If it is plugin code, add language=; for SQL, use kd_ksql_lint.`,
    ),
  noSources: (path: string, extensions: string[]) =>
    say(
      `${path} 下没有未被忽略的 ${extensions.join("、")} 文件，请检查路径。`,
      `${path} has no ${extensions.join(", ")} file that is not ignored. Check the path.`,
    ),
  noHistory: (path: string) =>
    say(
      `${path} 不在 git 或 Subversion 工作副本中（或没有安装它们），无法知道哪些行变了。去掉 changed 可检查全部代码。`,
      `${path} is in no git or Subversion working copy, or neither is installed, so its changed lines are unknown. Leave out changed to check all of it.`,
    ),
  unknownBase: (base: string) =>
    say(
      `找不到 ${base} 与 HEAD 的共同提交。请检查名称；浅克隆请先取回历史。`,
      `${base} and HEAD have no commit in common. Check the name; in a shallow clone, fetch the history first.`,
    ),
  baseNeedsGit: say(
    "base 只适用于 git。Subversion 请使用 changed=true。",
    "base is for git only. With Subversion, use changed=true.",
  ),
  historyFailed: (program: string, output: string) => say(`${program} 出错：${output}`, `${program} failed: ${output}`),
  tooLarge: say("代码超过 4 MB，请拆分后再检查。", "The code is over 4 MB. Split it to have it checked."),
  tooDeep: say(
    "代码嵌套超过 1000 层，请拆分过长的表达式。",
    "The code nests over 1,000 levels deep. Split the longest expression.",
  ),
  tooManyPieces: say(
    "字符串由超过 30 万个片段拼成，请拆分这个文件。",
    "Its strings are built from over 300,000 pieces. Split the file.",
  ),
  syntaxError: (line: number) =>
    say(
      `第 ${line} 行有语法错误，结果可能不完整。`,
      `There is a syntax error at line ${line}, so findings may be missing.`,
    ),
  noSdk: {
    java: say(
      "没有找到 SDK。请在 kingdee.sdk 中指定 jar 目录或 script_modules。",
      "No SDK was found. Name the jars' folder, or script_modules, in kingdee.sdk.",
    ),
    kingscript: say(
      "没有找到 SDK。请在 kingdee.sdk 中指定 script_modules 目录或压缩包。",
      "No SDK was found. Name the script_modules folder or zip in kingdee.sdk.",
    ),
    csharp: NO_ASSEMBLIES,
    python: NO_ASSEMBLIES,
  },
  sdkFailed: say("无法打开 SDK 的索引。", "The SDK's index could not be opened."),
  partOfSdk: say("只检查了 SDK 中可读的部分。", "Only the readable part of the SDK was used."),
  noMetadata: {
    cosmic: say(
      "还没有元数据。请导出表单，再用 kd_metadata_parse 导入。",
      "There is no metadata yet. Export the form, and import it with kd_metadata_parse.",
    ),
    enterprise: say(
      "还没有元数据。请用 kd_enterprise_metadata 从服务器读取，或用 kd_metadata_parse 导入导出的文件。",
      "There is no metadata yet. Fetch the form with kd_enterprise_metadata, or import its export with kd_metadata_parse.",
    ),
  },
  unknownForm: (form: string) =>
    say(
      `已导入的元数据中没有表单 ${form}，请先用 kd_metadata_parse 导入。`,
      `The imported metadata has no form ${form}. Import it with kd_metadata_parse first.`,
    ),
  progress: (done: number, all: number) => say(`已检查 ${done}/${all} 个文件`, `Checked ${done} of ${all} files`),

  onNewLines: say("kd_check 在刚写入的行上发现：", "kd_check found on the lines just written:"),
  gapsOnNewLines: say("kd_check 未能检查全部内容：", "kd_check could not check everything:"),
  findingCount: (count: number) => say(`kd_check：${count} 项`, `kd_check: ${count} finding${count === 1 ? "" : "s"}`),
  notChecked: (path: string, reason: Phrase) =>
    composeText((t) => `${t(say(`kd_check 无法检查 ${path}：`, `kd_check could not check ${path}: `))}${t(reason)}`),
  located: ({ path, line, rule, message }: CheckFinding) =>
    composeText((t) => `${path}:${line}: ${rule}: ${t(message)}`),
  mendFile: say("修正该文件，使它可以被检查。", "Mend the file so that it can be checked."),
  moreErrors: (count: number) =>
    say(`改动的行上还有 ${count} 个错误。`, `The changed lines have ${count} more errors.`),
  seeAll: say("对修改过的文件运行 kd_check 查看全部。", "Run kd_check on the changed files to see them all."),
  reportTitle: say("### 改动行的代码检查", "### Code check of the changed lines"),
  suppressed: say("被注释忽略：", "Suppressed by a comment:"),
};
