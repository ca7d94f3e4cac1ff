import { localize, type Phrase, say } from "../language.ts";

const BACKSLASH = say("路径请写成 D:/sdk 或 D:\\\\sdk。", "Write a path as D:/sdk or D:\\\\sdk.");
const SYNTAX_ADVICE: Record<string, Phrase> = {
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidSymbol: say(
    "键和文本要用英文双引号，冒号和逗号也要用英文的。",
    'Put keys and text in plain double quotes ("), and use no full-width colon or comma.',
  ),
};

export const m = {
  notAProject: (path: string) =>
    say(`${path} 不是目录，请指定项目目录。`, `${path} is not a folder. Name the project's folder.`),
  syntax: (path: string, line: number, fault: string) => {
    const advice = SYNTAX_ADVICE[fault] ?? say("请修正。", "Correct the syntax.");
    return say(
      `${path} 第 ${line} 行有语法错误（${fault}）。${localize(advice, "zh")}`,
      `${path}, line ${line}: ${fault}. ${localize(advice, "en")}`,
    );
  },
  tooDeep: (path: string, levels: number) =>
    say(
      `${path} 嵌套过深（超过 ${levels} 层），请简化。`,
      `${path} is too deep, at over ${levels} levels. Simplify it.`,
    ),
  invalid: (source: string, faults: Phrase) =>
    say(
      `${source} 中的设置有误：${localize(faults, "zh")}。请修正后重试。`,
      `Wrong settings in ${source}: ${localize(faults, "en")}. Correct them and try again.`,
    ),
  reserveTooLarge: say(
    "limits.outputReserve：应小于 limits.contextWindow",
    "limits.outputReserve: expected less than limits.contextWindow",
  ),
  unreadable: (path: string, key: string, file: string) =>
    say(
      `${path} 的 ${key} 引用了无法读取的文件 ${file}，请检查路径。`,
      `${path}: ${key} names ${file}, which cannot be read. Check the path.`,
    ),
  withheld: (path: string, keys: string) =>
    say(
      `${path} 尚未信任，已忽略：${keys}。确认内容后运行 kcode trust 即可生效。`,
      `${path} is not trusted, so this was left out: ${keys}. Read the file, then run kcode trust to apply it.`,
    ),
};
