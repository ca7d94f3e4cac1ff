import type { Redactor } from "../../core/redact.ts";
import { bool, num, obj, opt, str } from "../../core/schema.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { lessonsText } from "../advice.ts";
import type { Happening } from "../happening.ts";
import type { SideModel } from "./model.ts";
import { conversationText, STRETCH_SIZE } from "./stretch.ts";

const SCAN = obj({
  risk: num({ minimum: 0, maximum: 10 }),
  frustrated: opt(bool()),
  solved: opt(bool()),
  keep: opt(bool()),
});
const REVIEW = obj({ problem: bool(), summary: opt(str()), advice: opt(str()), worth: opt(bool()) });
const STUCK = obj({ loop: opt(bool()), problem: opt(str()), cause: opt(str()), advice: opt(str()) });

/** What the side model is asked about a stretch of conversation. Its words come back short and redacted. */
export function questionsFor(model: SideModel, redactor: Redactor) {
  const tidy = (text = "") => shortenMiddle(redactor.mask(text.slice(0, 4000)).trim(), 1500, 0);

  return {
    /** It runs after every turn, so it reads half as much as the others. */
    scan: (stretch: readonly Happening[], signal: AbortSignal) =>
      model.ask("scan", conversationText(stretch, redactor, STRETCH_SIZE / 2), SCAN, signal),
    async review(stretch: readonly Happening[], why: string, signal: AbortSignal) {
      const shown = `${conversationText(stretch, redactor)}\n\nWhy you are asked: ${tidy(why)}`;
      const answer = await model.ask("review", shown, REVIEW, signal);
      const [summary, advice] = [tidy(answer.summary), tidy(answer.advice)];
      return { problem: answer.problem && Boolean(summary || advice), summary, advice, worth: answer.worth, shown };
    },
    async rootCause(
      stretch: readonly Happening[],
      lessons: readonly Lesson[],
      history: readonly string[],
      signal: AbortSignal,
    ) {
      const shown = conversationText(stretch, redactor);
      const question = [
        shown,
        lessons.length > 0 && lessonsText(lessons.slice(0, 4)),
        history.length > 0 && `Said about this error in earlier conversations:\n${tidy(history.join("\n"))}`,
      ];
      const answer = await model.ask("stuck", question.filter(Boolean).join("\n\n"), STUCK, signal);
      return {
        isLoop: answer.loop ?? true,
        problem: tidy(answer.problem),
        cause: tidy(answer.cause),
        advice: tidy(answer.advice),
        shown,
      };
    },
  };
}
