import { shortenMiddle } from "../../core/shorten.ts";

const DOUBT = new RegExp(
  [
    String.raw`\b(?:I(?:'m|’m| am) (?:not (?:\w+ )?(?:sure|certain|confident)|unsure|uncertain|(?:just |only )?guessing)`,
    "I (?:don['’]t|do not) (?:really )?(?:know|understand)|I guess|my (?:best )?guess|not sure (?:if|whether|why|what|how)",
    String.raw`(?:this|that|it) (?:might|may|should probably) (?:or may not )?(?:not )?(?:work|fix|help)|maybe|perhaps)\b`,
    "不太?(?:确定|清楚)(?!性)|不敢(?:确定|肯定|保证)|无法确定|没有?把握|我猜|也许|或许|大概|(?<![不尽])可能(?!性)",
  ].join("|"),
  "i",
);

/** The first sentence in which the agent hedges. Code and quotations are not its own voice. */
export function doubtIn(answer: string): string | undefined {
  const prose = shortenMiddle(answer, 2000, 2000).replace(/```[\s\S]*?```|`[^`\n]*`|^>.*/gm, "");
  if (!DOUBT.test(prose)) return undefined;
  return prose
    .split(/(?<=[.!?]\s|[。！？\n])/)
    .find((sentence) => DOUBT.test(sentence))
    ?.trim()
    .slice(0, 300);
}
