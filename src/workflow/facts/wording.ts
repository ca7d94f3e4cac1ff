// What kind of thing a user's line is, in Chinese or English.
const matchWholeReply = (source: string) => new RegExp(`^(?:${source})[吧啊呀的了]?$`, "i");
const trimPunctuation = (text: string) => text.trim().replace(/^["'“”‘’(（[【]+|["'“”‘’)）\]】.。!！~…]{1,9}$/g, "");

const YES = matchWholeReply(
  "是|对|没错|正确|确认|确定|y|yes(?: please)?|yep|yeah|correct|right|true|confirm(?:ed)?|that'?s right",
);
const NO = matchWholeReply("否|不|不是|不对|错|错误|不正确|n|no|nope|wrong|incorrect|false");
const ACKNOWLEDGEMENT = matchWholeReply(
  "可以|好|行|嗯+|哦|收到|继续|没问题|同意|明白|知道|谢谢|ok|okay|sure|fine|good|go on|go ahead|continue|thanks|thank you",
);
const NON_ANSWER = matchWholeReply(
  "待定|再说|看情况|先这样|随便|都行|都可以|默认|同上|x{2,}|[-?？]*|n/?a|later|whatever|any|maybe|default|pending",
);
const UNKNOWN =
  /待(?:确认|确定|补充)$|^待(?:确认|确定|补充)|^(?:我|暂时?|还|目前|也|这个)*(?:未知|不知道|不晓得|不太?清楚|不确定|没确定|未定)|(?:按|以|看|根据)照?实际(?:环境|情况|为准|$)|你来?(?:看着办|决定)|(?:稍后|回头|以后|之后|后面)再?(?:说|确认|补|给)|^(?:todo|tbd|tbc|unknown)(?!\w)|\b(?:not sure|no idea|(?:do not|don'?t) know|dunno|to be (?:confirmed|decided|determined)|you decide|up to you|it depends)\b/i;
const QUESTION =
  /[?？]|[吗呢么]$|什么|怎么|怎样|如何|为啥|哪[个些里儿]|是不是|能不能|^(?:what|why|how|which|where|who|can|could|should|would|is|are|does|did)\s/i;
const TASK =
  /^(?:请(?!购)|帮我|帮忙|麻烦|先(?!进)|另外|顺便|接下来|现在|我想|我要|实现|修复|重构|解释|运行|看一?[看下]|查一?[查下看]|(?:写|做|加)一?个|新需求)|^(?:please|now|let'?s|help|implement|fix|refactor|explain|show|run|write|create|add|update|tell|look|list|read|first|instead|i want)\s/i;

const isEveryClause = (text: string, test: (part: string) => boolean) =>
  trimPunctuation(text)
    .split(/[，,] ?/)
    .every(test);

export const isYes = (text: string): boolean => isEveryClause(text, (part) => YES.test(part));
export const isNo = (text: string): boolean => isEveryClause(text, (part) => NO.test(part));

/** It says that the answer is not known yet. */
export const isPlaceholder = (text: string): boolean =>
  NON_ANSWER.test(trimPunctuation(text)) || UNKNOWN.test(trimPunctuation(text));

/** It cannot be the value of a fact. */
export const isVague = (text: string): boolean =>
  isPlaceholder(text) || isEveryClause(text, (part) => [YES, NO, ACKNOWLEDGEMENT].some((words) => words.test(part)));

export const isQuestion = (text: string): boolean => QUESTION.test(text.trim().replace(/https?:\/\/\S+/g, ""));

const MAX_SHORT = 160;

/** A line that can be taken as the answer to the one open question without being told so. */
export const isShortAnswer = (line: string): boolean =>
  line.length <= MAX_SHORT && !/\n|^\s*(?:[/@!]|kd_)/.test(line) && !isQuestion(line) && !TASK.test(line.trim());

/** "Q-001: a" and "Q-002: b", on separate lines or one. Empty where the text does not start with one. */
export function parseNumberedAnswers(text: string): { id: string; answer: string }[] {
  if (!/^\s*(?:[-*] )?Q-?\d+/i.test(text)) return [];
  const [, ...parts] = text.split(
    /(?:^[ \t]*(?:[-*] )?Q-?(\d+)(?:[ \t]*[:：=]|[ \t])|(?<=[\s;；,，])Q-?(\d+)[ \t]*[:：=])/im,
  );
  return parts.flatMap((_, at) =>
    at % 3
      ? []
      : {
          id: formatQuestionId(Number(parts[at] ?? parts[at + 1])),
          answer: (parts[at + 2] ?? "").trim().replace(/[;；,，]$/, ""),
        },
  );
}

export const formatQuestionId = (number: number): string => `Q-${String(number).padStart(3, "0")}`;

/** Whether `text` has these very words, and not as a piece of a longer identifier or as what it denies. */
export function containsAnswer(text: string, answer: string): boolean {
  const words = answer.trim();
  // These turn up inside any sentence, as 是 does in 这是测试, so they count only where they stand alone.
  if (words.length < 2 || isYes(words) || isNo(words))
    return text.split(/[，,。.；;！!\n]/).some((clause) => clause.trim().toLowerCase() === words.toLowerCase());
  const escaped = words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(`(?<!\\w(?=\\w)|${DENIAL})${escaped}(?!(?<=\\w)\\w)`).test(text);
}

const DENIAL = String.raw`(?:不是|不要|不用|别用|\bnot|n't|\binstead of)\s{0,3}`;
