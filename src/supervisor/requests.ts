// What a user says to the supervisor rather than to the agent.

/** `@check` or `@review` at the start of a line, with what to look at, if anything. Undefined for any other line. */
export const parseReviewRequest = (line: string): string | undefined =>
  line.trim().match(/^[@＠](?:check|review)(?![\w./\\-])[\s:：,，]*(.*)$/is)?.[1];

const KEEP = new RegExp(
  [
    "记下来|记录下来|记一下这|(?:存|写|加|记录?|保存|沉淀)[到入进]?(?:知识|经验)库|(?:保留|保存|记住|沉淀)(?:一下)?(?:这|此)[个条次些]?(?:经验|教训|坑)",
    "建议总结一下|以后(?:可能|还|也许)会?(?:用到|用得[上着到])",
    String.raw`\b(?:remember (?:this|that)(?: (?:lesson|fix|one))?(?= for | next time|\s*(?:[.!:,]|$))|(?:write|note) (?:this|that) down`,
    "(?:save|keep|store|record) (?:this|that|it) (?:as a lesson|for (?:later|next time)|(?:to|in) the knowledge base))",
  ].join("|"),
  "gi",
);
const DENIED = /(?:不要|不用|不必|无需|别|don['’]t|do not|never|no need to|do you|can['’]t|cannot)[^，。,.]{0,12}$/i;

/** Whether the user asks for a lesson in so many words. The side model also understands other ways of asking. */
export function isAskingForLesson(line: string): boolean {
  const ends = line.length > 1000 ? `${line.slice(0, 200)}\n${line.slice(-400)}` : line;
  return [...ends.matchAll(KEEP)].some(({ index }) => !DENIED.test(ends.slice(Math.max(0, index - 24), index)));
}
