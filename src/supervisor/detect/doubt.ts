import { joinPatterns } from "../../core/patterns.ts";
import { shortenMiddle } from "../../core/shorten.ts";

const HEDGE = joinPatterns(
  [
    /\bI(?:'m|’m| am) (?:not (?:\w+ )?(?:sure|certain|confident)|unsure|uncertain|(?:just |only )?guessing)\b/,
    /\b(?:I (?:don['’]t|do not) (?:really )?(?:know|understand)|not sure (?:if|whether|why|what|how))\b/,
    /\b(?:this|that|it) (?:might|may|should probably) (?:or may not )?(?:not )?(?:work|fix|help)\b/,
    /\b(?:I guess|my (?:best )?guess|maybe|perhaps)\b/,
    /不太?(?:确定|清楚)(?!性)|不敢(?:确定|肯定|保证)|无法确定|没有?把握|我猜|也许|或许|大概/,
    /(?<![不尽])可能(?!性)/, // 可能, but not 不可能, 尽可能 or 可能性
  ],
  "i",
);

/** Code and quotations are not the agent's own voice. */
const CODE_OR_QUOTATION = /```[\s\S]*?```|`[^`\n]*`|^>.*/gm;

const SENTENCE_END = /(?<=[.!?]\s|[。！？\n])/;

/** The first sentence in which the agent hedges, such as "I'm not sure that this covers Oracle." */
export function findDoubt(answer: string): string | undefined {
  const prose = shortenMiddle(answer, 2000, 2000).replace(CODE_OR_QUOTATION, "");
  if (!HEDGE.test(prose)) return undefined;
  const sentence = prose.split(SENTENCE_END).find((each) => HEDGE.test(each));
  return sentence?.trim().slice(0, 300);
}
