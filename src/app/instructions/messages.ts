import { say } from "../../core/language.ts";

export const m = {
  denied: (path: string) =>
    say(
      `权限规则禁止读取 ${path}，其中的指令未加载。`,
      `A permission rule denies reading ${path}, so its instructions were left out.`,
    ),
  linksOut: (path: string) =>
    say(
      `${path} 链接到项目之外或密钥文件，已忽略。`,
      `${path} links out of the project or to a secrets file, and was left out.`,
    ),
  outside: (path: string) =>
    say(
      `指令引用的 ${path} 在项目之外，已忽略。如需使用，请把它所在的目录加入 readRoots。`,
      `The instructions name ${path}, which is outside the project and was left out. To use it, add its folder to readRoots.`,
    ),
  withheld: (path: string) =>
    say(
      `指令引用的 ${path} 是密钥文件或被权限规则禁止读取，已忽略。`,
      `The instructions name ${path}, which holds secrets or is denied by a permission rule, and was left out.`,
    ),
  tooMuch: (path: string) =>
    say(
      `指令合计超过 1 MB，${path} 已忽略。请精简指令或其引用的文件。`,
      `The instructions come to over 1 MB, so ${path} was left out. Shorten them, or what they import.`,
    ),
};
