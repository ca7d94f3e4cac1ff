// The arguments of `kd_ask_user` and `kd_answer_user`. This file is loaded on every start.
import { arr, bool, obj, oneOf, opt, type Static, str } from "../../core/schema.ts";

export const QUESTION_CALL = obj({
  header: str(),
  question: str(),
  contextSummary: str(),
  sourceRefs: opt(arr(str())),
  options: opt(arr(obj({ label: str(), description: opt(str()) }, { open: true }))),
  multiple: opt(bool()),
  custom: opt(bool()),
  factLabel: opt(str()),
  proposedFactValue: opt(str()),
});

export const ANSWER_CALL = obj({
  action: oneOf(["answer", "revise", "list", "labels"]),
  id: opt(str()),
  factLabel: opt(str()),
  answer: opt(str()),
  reason: opt(str()),
});

export type QuestionCall = Static<typeof QUESTION_CALL>;
export type AnswerCall = Static<typeof ANSWER_CALL>;
