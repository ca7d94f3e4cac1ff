// What kind of thing a user's line is, in Chinese or English: a yes, a placeholder, a question or an answer.
import { joinPatterns } from "../../core/patterns.ts";

/** The reply must be one of the words and nothing else, but for a Chinese particle: "是的", "好吧". */
const matchWholeReply = (words: string) => new RegExp(`^(?:${words})[吧啊呀的了]?$`, "i");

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

/** Words that put the answer off, also inside a longer reply. */
const UNKNOWN = joinPatterns(
  [
    // "字段待确认", "TBD: ask finance"
    /待(?:确认|确定|补充)$|^待(?:确认|确定|补充)|^(?:todo|tbd|tbc|unknown)(?!\w)|\bto be (?:confirmed|decided|determined)\b/,
    // "我还不清楚", "not sure yet"
    /^(?:我|暂时?|还|目前|也|这个)*(?:未知|不知道|不晓得|不太?清楚|不确定|没确定|未定)/,
    /\b(?:not sure|no idea|(?:do not|don'?t) know|dunno)\b/,
    // "以实际为准", "你看着办", "up to you"
    /(?:按|以|看|根据)照?实际(?:环境|情况|为准|$)|你来?(?:看着办|决定)|\b(?:you decide|up to you|it depends)\b/,
    // "回头再说"
    /(?:稍后|回头|以后|之后|后面)再?(?:说|确认|补|给)/,
  ],
  "i",
);

/** "是 FQty 吗", "which form do you mean" */
const QUESTION = joinPatterns(
  [
    /[?？]|[吗呢么]$|什么|怎么|怎样|如何|为啥|哪[个些里儿]|是不是|能不能/,
    /^(?:what|why|how|which|where|who|can|could|should|would|is|are|does|did)\s/,
  ],
  "i",
);

/** A line that asks for work: "帮我看一下日志", "please run the tests". 请购单 and 先进先出 are terms, and no requests. */
const TASK = joinPatterns(
  [
    /^(?:请(?!购)|帮我|帮忙|麻烦|先(?!进)|另外|顺便|接下来|现在|我想|我要|实现|修复|重构|解释|运行|看一?[看下]|查一?[查下看]|(?:写|做|加)一?个|新需求)/,
    /^(?:please|now|let'?s|help|implement|fix|refactor|explain|show|run|write|create|add|update|tell|look|list|read|first|instead|i want)\s/,
  ],
  "i",
);

/** Takes off the quotes, brackets and full stops around a reply. */
const trimPunctuation = (text: string) => text.trim().replace(/^["'“”‘’(（[【]+|["'“”‘’)）\]】.。!！~…]{1,9}$/g, "");

/** "是的，没错" has two clauses, and is a yes because each of them is one. */
const splitClauses = (text: string) => trimPunctuation(text).split(/[，,] ?/);

export const isYes = (text: string): boolean => splitClauses(text).every((clause) => YES.test(clause));

export const isNo = (text: string): boolean => splitClauses(text).every((clause) => NO.test(clause));

/** The text says that the answer is not known yet, as "待确认" and "TBD" do. */
export function isPlaceholder(text: string): boolean {
  const reply = trimPunctuation(text);
  return NON_ANSWER.test(reply) || UNKNOWN.test(reply);
}

/** The text cannot be the value of a fact: it is a placeholder, or only a yes, a no or an "ok". */
export function isVague(text: string): boolean {
  const saysNothing = (clause: string) => YES.test(clause) || NO.test(clause) || ACKNOWLEDGEMENT.test(clause);
  return isPlaceholder(text) || splitClauses(text).every(saysNothing);
}

/** The question mark in a web address asks nothing. */
export const isQuestion = (text: string): boolean => QUESTION.test(text.trim().replace(/https?:\/\/\S+/g, ""));

const MAX_SHORT_ANSWER = 160;

/** A line that can be taken as the answer to the one open question, although the user has not said that it is. */
export function isShortAnswer(line: string): boolean {
  if (line.length > MAX_SHORT_ANSWER || line.includes("\n")) return false;
  const isCommand = /^\s*(?:[/@!]|kd_)/.test(line);
  return !isCommand && !isQuestion(line) && !TASK.test(line.trim());
}

/** A question's number at the start of a line ("Q-001 a", "- Q1: a"), or later in it with a colon ("; Q-002: b"). */
const QUESTION_NUMBER = /(?:^[ \t]*(?:[-*] )?Q-?(\d+)(?:[ \t]*[:：=]|[ \t])|(?<=[\s;；,，])Q-?(\d+)[ \t]*[:：=])/gim;

/** "Q-001: a Q-002: b" gives two answers. A text that does not start with a question's number gives none. */
export function parseNumberedAnswers(text: string): { id: string; answer: string }[] {
  if (!/^\s*(?:[-*] )?Q-?\d+/i.test(text)) return [];
  const marks = [...text.matchAll(QUESTION_NUMBER)];
  return marks.map((mark, index) => {
    const answer = text.slice(mark.index + mark[0].length, marks[index + 1]?.index);
    return { id: formatQuestionId(Number(mark[1] ?? mark[2])), answer: answer.trim().replace(/[;；,，]$/, "") };
  });
}

export const formatQuestionId = (number: number): string => `Q-${String(number).padStart(3, "0")}`;

/** "不是 FQty" and "not FQty" do not say FQty. */
const DENIAL = String.raw`(?:不是|不要|不用|别用|\bnot|n't|\binstead of)\s{0,3}`;

/** Whether `text` has these very words, and not as a piece of a longer identifier or as what it denies. */
export function containsAnswer(text: string, answer: string): boolean {
  const words = answer.trim();
  // These turn up inside any sentence, as 是 does in 这是测试, so they count only where they stand alone.
  if (words.length < 2 || isYes(words) || isNo(words)) {
    const clauses = text.toLowerCase().split(/[，,。.；;！!\n]/);
    return clauses.some((clause) => clause.trim() === words.toLowerCase());
  }
  return new RegExp(`(?<!${DENIAL})${toWholeWordsPattern(words)}`).test(text);
}

/** A pattern for the words with any spacing. It finds `qty` in "the qty field" and in "数量qty", but not in "baseqty". */
export function toWholeWordsPattern(words: string): string {
  const escaped = words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
  const start = /^\w/.test(words) ? String.raw`(?<!\w)` : "";
  const end = /\w$/.test(words) ? String.raw`(?!\w)` : "";
  return start + escaped + end;
}
