import { composeText, type Phrase, say } from "../../../core/language.ts";

export const m = {
  wouldAsk: say("预览。将依次查询，直到得到答复：", "Dry run. These would be asked in turn, until one answers:"),
  nameForms: (most: number) =>
    say(
      `请在 form= 中给出 1 到 ${most} 个表单，用逗号分隔。`,
      `Give 1 to ${most} forms in form=, with commas between.`,
    ),
  catalogue: (sources: readonly string[]) => {
    const list = sources.length ? ` (${sources.join(", ")})` : "";
    return say(`项目资料库${list}`, `the project's catalogue${list}`);
  },
  from: (source: Phrase) => composeText((t) => t(say(`来源：${t(source)}`, `Source: ${t(source)}`))),
  noSuchForm: (name: string) => say(`没有找到表单 ${name}。`, `No form ${name} was found.`),
  notParsedYet: (name: string, path: string) =>
    say(
      `表单 ${name} 尚未导入。请用 kd_metadata_parse 解析 ${path}。`,
      `The form ${name} is not imported yet. Parse ${path} with kd_metadata_parse.`,
    ),
  chooseAmong: (name: string) =>
    say(
      `${name} 不能确定唯一的表单。请用其中一个标识再查：`,
      `${name} does not name exactly one form. Ask again with one of these ids:`,
    ),
  notFromTheSystem: say(
    "未向运行中的系统核对：此后在设计器里做的修改不在其中。",
    "Not checked against a running system: what was changed in the designer since is not shown.",
  ),
};
