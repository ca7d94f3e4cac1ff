import { composeText, type Phrase, say } from "../../core/language.ts";

type Counts = Record<"checked" | "errors" | "warnings" | "notes" | "suppressed" | "unchecked", number>;

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const m = {
  fixes: say("修复方法：", "Fixes:"),
  moreFindings: (left: number) =>
    say(`另有 ${left} 项未列出，请缩小检查范围。`, `${left} more not shown; check a narrower path to see them.`),
  moreUnchecked: (left: number) => say(`另有 ${left} 个文件未检查。`, `${count(left, "more file")} not checked.`),
  uncheckedFile: (path: string, reason: Phrase) =>
    composeText((t) => `${path}: ${t(say("未检查", "not checked"))}: ${t(reason)}`),
  uncheckedRules: (rules: string[], reason: Phrase, isPartial = false) => {
    const subject = rules.length > 1 ? `Rules ${rules.join(", ")} are` : `Rule ${rules.join()} is`;
    const head = say(
      `规则 ${rules.join("、")} ${isPartial ? "有部分" : ""}未检查：`,
      `${subject} ${isPartial ? "partly " : ""}unchecked: `,
    );
    return composeText((t) => t(head) + t(reason));
  },
  skipped: (files: number, example: string) =>
    say(
      `${files} 个文件看不出是插件代码，已跳过，例如 ${example}。要检查其中的文件，请用 path 直接指定。`,
      `Skipped ${count(files, "file")} with no sign of plugin code, such as ${example}. Give one as path to check it.`,
    ),
  folded: (findings: number, counts: string) =>
    say(
      `已折叠 ${findings} 项次要问题（${counts}）。加上 all=true 或只检查单个文件可以看到。`,
      `Folded ${count(findings, "minor finding")} (${counts}). To list them, add all=true or check one file.`,
    ),
  incomplete: (rules: number) =>
    say(`${rules} 条规则未能完整检查。`, `${count(rules, "rule")} could not be checked in full.`),
  summary: ({ checked, errors, warnings, notes, suppressed, unchecked }: Counts) =>
    say(
      `已检查 ${checked} 个文件：${errors} 个错误，${warnings} 个警告，${notes} 个提示` +
        `${suppressed ? `，${suppressed} 项被注释忽略` : ""}。${unchecked ? `${unchecked} 个文件未检查。` : ""}`,
      `Checked ${count(checked, "file")}: ${count(errors, "error")}, ${count(warnings, "warning")}, ${count(notes, "note")}` +
        `${suppressed ? `, ${suppressed} suppressed` : ""}.${unchecked ? ` ${count(unchecked, "file")} not checked.` : ""}`,
    ),
};
