import { joinPhrases, type Phrase, say } from "../language.ts";

export const m = {
  waitsForTrust: (path: string, keys: string) =>
    say(
      `${path} 尚未信任，已忽略：${keys}。其中的禁止规则已生效。确认内容后运行 kcode trust "${path}" 即可。`,
      `${path} is not trusted, so this was left out: ${keys}. Its denials hold. Read the file, then run kcode trust "${path}".`,
    ),
  denialsUnreadable: (fault: Phrase) =>
    joinPhrases(
      [
        fault,
        say(
          "该文件含有禁止规则，修正之前 kcode 不会启动。",
          "The file holds denials, so kcode waits until it can read them.",
        ),
      ],
      " ",
    ),
};
