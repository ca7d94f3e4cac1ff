// The questions that the side model is asked about a conversation, and the shapes of its answers.
import type { Redactor } from "../../core/redact.ts";
import { bool, num, obj, opt, str } from "../../core/schema.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { formatLessons } from "../advice.ts";
import type { SupervisedEvent } from "../event.ts";
import { describeLoopEvidence } from "./loop-evidence.ts";
import type { SideModel } from "./model.ts";
import { describeConversation, STRETCH_SIZE } from "./stretch.ts";

const SCAN = obj({
  risk: num({ minimum: 0, maximum: 10 }),
  frustrated: opt(bool()),
  solved: opt(bool()),
  keep: opt(bool()),
});
const REVIEW = obj({ problem: bool(), summary: opt(str()), advice: opt(str()), worth: opt(bool()) });
const DIAGNOSIS = obj({ loop: opt(bool()), problem: opt(str()), cause: opt(str()), advice: opt(str()) });

const MOST_LESSONS_SHOWN = 4;

interface LoopQuestion {
  stretch: readonly SupervisedEvent[];
  stepsAgo: readonly number[];
  lessons: readonly Lesson[];
  /** What was said about the same error in earlier conversations. */
  earlierRemarks: readonly string[];
}

/** The model's words come back short and masked. `shown` is the part of the conversation that they may quote. */
export function createQuestions(model: SideModel, redactor: Redactor) {
  const tidy = (text = "") => shortenMiddle(redactor.mask(text.slice(0, 4000)).trim(), 1500, 0);

  return {
    /** It runs after every turn, so it reads half as much as a review. */
    scan: (stretch: readonly SupervisedEvent[], signal: AbortSignal) =>
      model.ask("scan", describeConversation(stretch, redactor, STRETCH_SIZE / 2), SCAN, signal),

    async review(stretch: readonly SupervisedEvent[], why: string, signal: AbortSignal) {
      const shown = `${describeConversation(stretch, redactor)}\n\nWhy you are asked: ${tidy(why)}`;
      const answer = await model.ask("review", shown, REVIEW, signal);
      const summary = tidy(answer.summary);
      const advice = tidy(answer.advice);
      const hasProblem = answer.problem && Boolean(summary || advice);
      return { hasProblem, summary, advice, isWorthALesson: answer.worth, shown };
    },

    /** `isLoop` is undefined where a user's own prompt asks only for the cause. */
    async diagnoseLoop({ stretch, stepsAgo, lessons, earlierRemarks }: LoopQuestion, signal: AbortSignal) {
      const shown = describeLoopEvidence(stretch, stepsAgo, redactor);
      const parts = [shown];
      if (lessons.length > 0) parts.push(formatLessons(lessons.slice(0, MOST_LESSONS_SHOWN)));
      if (earlierRemarks.length > 0) {
        parts.push(`Said about this error in earlier conversations:\n${tidy(earlierRemarks.join("\n"))}`);
      }

      const { loop, problem, cause, advice } = await model.ask("stuck", parts.join("\n\n"), DIAGNOSIS, signal);
      return { isLoop: loop, problem: tidy(problem), cause: tidy(cause), advice: tidy(advice), shown };
    },
  };
}

export type SideQuestions = ReturnType<typeof createQuestions>;
