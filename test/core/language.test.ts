import { expect, test } from "vitest";
import { detectSystemLanguage, joinPhrases, say } from "../../src/core/language.ts";

test("sentences are joined as each language spaces them, without the absent ones", () => {
  expect(joinPhrases([say("好了。", "Done."), false, "a.txt", undefined, say("下一步", "Next")], " ")).toEqual({
    zh: "好了。a.txt 下一步",
    en: "Done. a.txt Next",
  });
});

test.each([
  [{ LANG: "zh_CN.UTF-8" }, "zh"],
  [{ LANG: "zh_CN.UTF-8", LC_ALL: "C" }, "en"],
  [{ LANG: "en_US.UTF-8", KCODE_LANG: "zh" }, "zh"],
])("%j speaks %s", (env, language) => {
  expect(detectSystemLanguage(env)).toBe(language);
});
