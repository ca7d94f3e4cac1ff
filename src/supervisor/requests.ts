// What a user says to the supervisor rather than to the agent.

import { joinPatterns } from "../core/patterns.ts";
import { shortenMiddle } from "../core/shorten.ts";

/** "@check the SQL" gives "the SQL". "@check.md" names a file, and is no request. */
const REVIEW_REQUEST = /^[@＠](?:check|review)(?![\w./\\-])[\s:：,，]*(.*)$/is;

const LESSON_REQUEST = joinPatterns(
  [
    /记下来|记录下来|记一下这|建议总结一下/,
    /(?:存|写|加|记录?|保存|沉淀)[到入进]?(?:知识|经验)库/, // 存到知识库
    /(?:保留|保存|记住|沉淀)(?:一下)?(?:这|此)[个条次些]?(?:经验|教训|坑)/, // 记住这个坑
    /以后(?:可能|还|也许)会?(?:用到|用得[上着到])/, // 以后可能用得上
    /\bremember (?:this|that)(?: (?:lesson|fix|one))?(?= for | next time|\s*(?:[.!:,]|$))/, // not "remember that x is…"
    /\b(?:write|note) (?:this|that) down/,
    /\b(?:save|keep|store|record) (?:this|that|it) (?:as a lesson|for (?:later|next time)|(?:to|in) the knowledge base)/,
  ],
  "gi",
);

/** Words just before a request that take it back, as in "不用记下来" and "do you remember this". */
const NEGATION = /(?:不要|不用|不必|无需|别|don['’]t|do not|never|no need to|do you|can['’]t|cannot)[^，。,.]{0,12}$/i;

/** What an `@check` or `@review` line asks to look at, which may be empty. Undefined for any other line. */
export const parseReviewRequest = (line: string): string | undefined => line.trim().match(REVIEW_REQUEST)?.[1];

/** Whether the user asks for a lesson in so many words. The side model also understands other ways of asking. */
export function isAskingForLesson(line: string): boolean {
  // The middle of a long message is pasted material.
  const text = line.length > 1000 ? shortenMiddle(line, 200, 400, () => "\n") : line;
  const isNegated = (index: number) => NEGATION.test(text.slice(Math.max(0, index - 24), index));
  return [...text.matchAll(LESSON_REQUEST)].some(({ index }) => !isNegated(index));
}
