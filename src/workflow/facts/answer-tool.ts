import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { getFactValues, getOwn } from "../run/run.ts";
import { findQuestion, MAX_ANSWER_CHARACTERS, withAnswer, withStatedFact } from "./answers.ts";
import type { AnswerCall } from "./arguments.ts";
import { requireLabel } from "./labels.ts";
import { m } from "./messages.ts";
import { containsAnswer, isQuestion } from "./wording.ts";

/** `kd_answer_user`. The model can only pass on words that the user really typed. */
export async function recordUsersAnswer(
  context: WorkflowContext,
  run: Run,
  call: AnswerCall,
  { origin }: Caller,
): Promise<ToolResult> {
  if (call.action === "list") {
    const facts = getFactValues(run);
    const rows = [...run.questions.map(m.questionRow), ...Object.entries(facts).map((fact) => fact.join(" = "))];
    return { text: rows.length ? joinPhrases(rows) : m.nothingYet, data: { questions: run.questions, facts } };
  }

  const { id, factLabel, answer: typed = "", reason } = call;
  if (!typed.trim() || !(id || factLabel)) throw new Failure("invalid_call", m.answerUsage);
  if (typed.length > MAX_ANSWER_CHARACTERS) throw new Failure("invalid_input", m.tooLong(MAX_ANSWER_CHARACTERS));

  const answer = context.project.redactor.mask(typed);
  const changed = await context.store.update((stored) => {
    const question = id ? findQuestion(stored, id) : undefined;
    const label = question ? question.label : requireLabel(context.products.labels, factLabel ?? "");
    const fact = label === undefined ? undefined : getOwn(stored.facts, label);
    const revising = call.action === "revise";
    if (!revising && (fact || question?.open === false)) throw new Failure("invalid_input", m.useRevise);
    if (revising && !reason?.trim()) throw new Failure("invalid_call", m.needsReason);

    const asked = question ?? stored.questions.findLast((other) => other.label === label);
    const by = origin === "user" ? "user" : findAnswerSource(context, stored, answer, fact?.at ?? asked?.at);
    if (question && (question.open || !label)) return withAnswer(stored, question.id, answer, by);
    return withStatedFact(stored, label ?? "", answer, by, reason && context.project.redactor.mask(reason));
  });
  const summary = m.recorded(changed.log.at(-1)?.text ?? "");
  return { text: summary, summary, data: { facts: getFactValues(changed) } };
}

/**
 * Tells whose words the model's answer is: "user" or "requirement". It throws where they are neither. `since` is when
 * the question was asked, and only what the user typed after that can answer it.
 */
function findAnswerSource(
  { session, project }: WorkflowContext,
  run: Run,
  answer: string,
  since: number | undefined,
): string {
  const said = session.typed
    .filter(({ at }) => at > (since ?? run.at))
    .map(({ line }) => dropCommand(line))
    .flatMap((line) => [line, ...line.split(/(?<=[。？?！!\n])/)])
    .filter((sentence) => !isQuestion(sentence))
    .map((sentence) => project.redactor.mask(sentence));
  if (said.some((sentence) => containsAnswer(sentence, answer))) return "user";
  if (since === undefined && containsAnswer(run.requirement, answer)) return "requirement";
  throw new Failure("not_allowed", m.notTyped);
}

/** A typed command holds no answer, except in the remark after `/kd next`. */
const dropCommand = (line: string) =>
  /^\s*(?:\/[\w-]+(?:\s|$)|!|kd_)/.test(line) ? (line.match(/^\s*\/kd next\s(.*)/s)?.[1] ?? "") : line;
