import { type BilingualText, joinPhrases, say } from "./language.ts";
import type { ValidationError } from "./schema.ts";

const MAX_ERRORS = 5;

/** The validator speaks only English. The first pattern that matches its message gives the Chinese. */
const TRANSLATIONS: [english: RegExp, chinese: string][] = [
  [/^missing$/, "缺少此项"],
  [/^unknown field$/, "未知的键"],
  [/^unknown key, expected one of (.*)$/s, "未知的键，可用的键有 $1"],
  [/^expected one of (.*)$/s, "应为 $1 之一"],
  [/^expected at least (\d+) characters$/, "至少应有 $1 个字符"],
  [/^expected at most (\d+) characters$/, "最多只能有 $1 个字符"],
  [/^expected at least (\d+) (?:items|properties)$/, "至少应有 $1 项"],
  [/^expected at most (\d+) (?:items|properties)$/, "最多只能有 $1 项"],
  [/^expected to match (.*)$/s, "应匹配 $1"],
  [/^expected ([<>]=? .*)$/, "应 $1"],
  [/^matches no alternative$/, "不符合任何一种允许的写法"],
];

const TYPE_NAMES: Record<string, string> = {
  string: "字符串",
  integer: "整数",
  number: "数字",
  boolean: "布尔值",
  array: "数组",
  object: "对象",
  null: "空值",
};

/** "limits.maxTokens: expected integer, got string", for the first few faults. */
export function describeValidationErrors(errors: readonly ValidationError[]): BilingualText {
  const described = errors.slice(0, MAX_ERRORS).map(({ path, message }) => {
    const key = path.slice(1).replaceAll("/", ".");
    const chinese = translateMessage(message);
    return key ? say(`${key}：${chinese}`, `${key}: ${message}`) : say(chinese, message);
  });
  return say(joinPhrases(described, "；").zh, joinPhrases(described, "; ").en);
}

/** A message that is not known stays in English. */
function translateMessage(message: string): string {
  const [, wanted, given] = /^expected ([a-z ]+), got (\w+)$/.exec(message) ?? [];
  if (wanted && given) return `应为${translateTypes(wanted)}，实际是${translateTypes(given)}`;
  const translation = TRANSLATIONS.find(([english]) => english.test(message));
  return translation ? message.replace(...translation) : message;
}

const translateTypes = (types: string) =>
  types
    .split(" or ")
    .map((type) => TYPE_NAMES[type] ?? type)
    .join("或");
