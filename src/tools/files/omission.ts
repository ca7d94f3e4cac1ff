// Models shorten their work with comments such as "// ... rest unchanged". Saved, these replace the code they stand for.
import type { StructuredPatchHunk } from "diff";

const DOTS = String.raw`(?:\.{3,}|…+|。{3,})`;
const CODE = String.raw`(?:code|logic|content|implementation|body|file|class|(?:method|function|field|import|member|propert|line|rule|setting|config|test|case|section|part|entr|row|column|getter|setter|style|route)\w*)`;
const REST = "(?:rest of|remainder of|remaining|existing|other|previous|original|same)";
const UNCHANGED =
  "(?:unchanged|unmodified|omitted|elided|(?:the )?same(?: as (?:before|above))?|as before|as[ -]is|goes here|here)";
const CODE_ZH = "(?:代码|方法|函数|内容|逻辑|字段|属性|配置|部分|实现|导入|成员|语句)";
const REST_ZH = "(?:其余|其他|其它|剩余|剩下|原有|现有|已有|原来|之前|以下|以上|后续|后面|前面|中间)";
const UNCHANGED_ZH = "(?:(?:保持|维持)?不变|保持原样|省略|略|同上|同前|不动|未改动|无改动|无需修改)";

/** Each pattern is held against a comment's whole text. */
const OMISSIONS = [
  { name: "only dots", example: "...", pattern: `^${DOTS}$` },
  { name: "words between dots", example: "... validation ...", pattern: `^${DOTS}.{1,80}${DOTS}$` },
  {
    name: "dots and a word for the rest",
    example: "... 20 more methods",
    pattern: `^${DOTS}.{0,30}(?:${REST}|${UNCHANGED}|more|${REST_ZH}|${UNCHANGED_ZH})`,
  },
  {
    name: "the rest of the code",
    example: "Rest of the class",
    pattern: String.raw`^(?:keep |all |the )*${REST}(?: \w+){0,3} ${CODE}(?: ?${DOTS})?$`,
  },
  {
    name: "said to be unchanged",
    example: "Other methods remain the same",
    pattern: String.raw`^(?:(?:keep |all |the )*(?:${REST}|${CODE}|rest|everything else)(?:,? [\w/()]+){0,6} )?${UNCHANGED}(?: for brevity| below| above)?(?: ?${DOTS})?$`,
  },
  {
    name: "the rest of the code, in Chinese",
    example: "其余方法",
    pattern: `^(?:保留|保持)?${REST_ZH}的?.{0,8}${CODE_ZH} ?${DOTS}$|^(?:保留|保持)?(?:其余|剩余|原有|现有)的?${CODE_ZH}$`,
  },
  {
    name: "said to be unchanged, in Chinese",
    example: "其余方法保持不变",
    pattern: `^(?:(?:保持)?(?:${REST_ZH}|${CODE_ZH}|此处|这里).{0,20})?(?<![策忽战粗])${UNCHANGED_ZH}(?: ?${DOTS})?$`,
  },
  {
    name: "said to be left out, in Chinese",
    example: "此处省略 200 行",
    pattern: "^(?:此处|这里|以下)?省略(?!号).{0,30}$",
  },
];

export const OMISSION_EXAMPLES = OMISSIONS.map(({ example }) => example);
const PATTERNS = OMISSIONS.map(({ pattern }) => new RegExp(pattern, "i"));

const MAX_LINE_CHARS = 300;
/** Captures what follows a comment's opening mark, or a line that begins with dots: `// the rest` gives ` the rest`. */
const WHOLE_LINE_COMMENT =
  /^\s*(?:\/\/+|#|--|;|'|\{?\/\*+|\*|<!--|<%--|rem\s|(?=[[(（]?(?:\.{3}(?![\w$[({])|…)))(.*)$/i;
/** A block that holds only a comment or dots, as in `void save() { ... }`. */
const COMMENT_AS_BODY = /\{\s*(?:\/\*(.*)\*\/|(\.{3}|…))\s*\}/;

export function standsForOmittedCode(line: string): boolean {
  if (line.length > MAX_LINE_CHARS) return false;
  const match = COMMENT_AS_BODY.exec(line) ?? WHOLE_LINE_COMMENT.exec(line);

  // The comment's closing mark, its brackets and one full stop are no part of its wording.
  const words = (match?.[1] ?? match?.[2] ?? "")
    .replace(/(?:\*+\/\}?|-->|--%>)\s*$/, "")
    .replace(/[[\]()（）]/g, "")
    .trim()
    .replace(/(?<![.。])[.。]$/, "");
  return PATTERNS.some((pattern) => pattern.test(words));
}

/** A new comment of that kind, at a place where the change also takes code away. */
export function findOmission(hunks: readonly StructuredPatchHunk[]): string | undefined {
  for (const { lines } of hunks) {
    const removed = new Set(listSigned(lines, "-"));
    const added = new Set(listSigned(lines, "+"));
    const comment = [...added].find((line) => !removed.has(line) && standsForOmittedCode(line));
    const isLost = (line: string) => line !== "" && !added.has(line) && !standsForOmittedCode(line);
    if (comment && [...removed].some(isLost)) return comment;
  }
  return undefined;
}

/** `#` and `--` need a space after them, since `#endif` and `--count` are code. */
const COMMENT_START = /^(?:\/\/|\{?\/\*|\*(?:\s|\/|$)|#\s|--\s|<!--|<%--)/;
/** In these files `#` and `*` begin headings and lists. */
const PROSE_NAME = /\.(?:md|mdx|markdown|txt|rst|adoc)$/i;
const LEAST_LOST_LINES = 2;

const isComment = (line: string) => COMMENT_START.test(line);
const hasWords = (line: string) => /[\p{L}\d]/u.test(line);
const isCode = (line: string) => hasWords(line) && !isComment(line);

/**
 * Finds an omission whatever its wording: a new comment with no new code under it, at a place where two or more lines
 * of code have gone. Code that was moved or commented out has not gone.
 */
export function findCommentInPlaceOfCode(path: string, hunks: readonly StructuredPatchHunk[]): string | undefined {
  if (PROSE_NAME.test(path)) return undefined;
  const all = hunks.flatMap(({ lines }) => [...lines, " "]);
  const kept = new Set(listSigned(all, "+").map((line) => line.replace(COMMENT_START, "").trim()));
  const old = new Set(listSigned(all, "-"));
  for (const change of splitChanges(all)) {
    const added = listSigned(change, "+");
    const gone = listSigned(change, "-").filter((line) => isCode(line) && !kept.has(line));
    if (gone.length - added.filter(isCode).length < LEAST_LOST_LINES) continue;
    const comment = findLoneComments(added).find((line) => hasWords(line) && !old.has(line));
    if (comment) return comment;
  }
  return undefined;
}

/** Each run of changed lines between unchanged ones. */
function splitChanges(lines: readonly string[]): string[][] {
  const changes: string[][] = [[]];
  for (const line of lines) {
    if (line[0] === " ") changes.push([]);
    else changes.at(-1)?.push(line);
  }
  return changes;
}

/** The comments that a blank line, a closing bracket or the end of the lines follows. */
function findLoneComments(lines: readonly string[]): string[] {
  const lone: string[] = [];
  let isAboveCode = false;
  for (const line of lines.toReversed()) {
    if (!isComment(line)) isAboveCode = hasWords(line);
    else if (!isAboveCode) lone.push(line);
  }
  return lone.reverse();
}

const listSigned = (lines: readonly string[], sign: "+" | "-"): string[] =>
  lines.filter((line) => line[0] === sign).map((line) => line.slice(1).trim());
