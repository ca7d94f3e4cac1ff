// Pure changes to a run's questions and facts. A fact is an answer under one of the product's labels.
import { Failure } from "../../core/failure.ts";
import type { Run, RunQuestion } from "../run/record.ts";
import { getOwn, listOpenQuestions, withLogEntry } from "../run/run.ts";
import { listNamedValues } from "./choices.ts";
import { m } from "./messages.ts";
import { formatQuestionId, isNo, isPlaceholder, isVague, isYes } from "./wording.ts";

export const MAX_ANSWER_CHARACTERS = 8000;

/** Takes "Q-001", "q1" or "1". */
export function findQuestion(run: Run, spelt: string): RunQuestion {
  const id = formatQuestionId(Number(spelt.replace(/^q-?/i, "")));
  const question = run.questions.find((candidate) => candidate.id === id);
  if (question) return question;
  const openIds = listOpenQuestions(run).map((open) => open.id);
  throw new Failure("not_found", m.noSuchQuestion(spelt, openIds));
}

/** Records the user's answer verbatim, or throws where it settles nothing. A second answer is their correction. */
export function withAnswer(run: Run, id: string, typed: string, by = "user"): Run {
  const question = findQuestion(run, id);
  const { label, proposed } = question;
  const isConfirmation = proposed !== undefined && question.open;
  const answer = isConfirmation ? typed.trim() : resolveOptions(question, typed.trim());
  if (answer.length > MAX_ANSWER_CHARACTERS) throw new Failure("invalid_input", m.tooLong(MAX_ANSWER_CHARACTERS));
  const closed = withClosed(run, question, answer);

  if (isConfirmation) {
    if (!isYes(answer) && !isNo(answer)) throw new Failure("invalid_input", m.yesOrNo(question.id, proposed));
    return label && isYes(answer) ? withFact(closed, label, proposed, by) : closed;
  }

  // A bare "yes" can answer a plain question, but it cannot be the value of a fact.
  const settlesNothing = label ? isVague(answer) : isPlaceholder(answer);
  if (settlesNothing) throw new Failure("invalid_input", m.vague(answer));
  return withNamedFacts(label ? withFact(closed, label, answer, by) : closed);
}

/** The user will not answer this one. A fact that a gate demands is then still missing. */
export const withSkipped = (run: Run, id: string): Run => withClosed(run, findQuestion(run, id), undefined);

/** Sets a fact, which also closes a question that asks for it. */
export function withFact(run: Run, label: string, value: string, by: string, reason?: string): Run {
  const questions = run.questions.map((q) => (q.open && q.label === label ? { ...q, open: false, answer: value } : q));
  const facts = { ...run.facts, [label]: { value, by, at: Date.now() } };
  const words = m.factLog(label, value, getOwn(run.facts, label)?.value, reason);
  return withLogEntry({ ...run, questions, facts }, by === "user" ? "user" : "kcode", words);
}

/** A fact that the user states without a question. */
export function withStatedFact(run: Run, label: string, value: string, by: string, reason?: string): Run {
  if (value.length > MAX_ANSWER_CHARACTERS) throw new Failure("invalid_input", m.tooLong(MAX_ANSWER_CHARACTERS));
  if (isVague(value)) throw new Failure("invalid_input", m.vague(value));
  return withNamedFacts(withFact(run, label, value.trim(), by, reason));
}

/**
 * Fills in what the user has named among a look-up's choices, whichever came first. "每行单价必须大于 0" names the
 * form's field `price`. Such a fact grows with later answers, but one that the user gave, or is being asked, is theirs.
 */
export function withNamedFacts(stored: Run): Run {
  let run = stored;
  for (const { tool, factChoices = {} } of stored.evidence) {
    for (const [label, choices] of Object.entries(factChoices)) {
      const fact = getOwn(run.facts, label);
      const isAsked = listOpenQuestions(run).some((question) => question.label === label);
      if (isAsked || (fact && fact.by !== tool)) continue;

      const known = fact?.value.split(", ") ?? [];
      const added = listNamedValues(choices, run).filter((value) => !known.includes(value));
      if (added.length > 0) run = withFact(run, label, [...known, ...added].join(", "), tool);
    }
  }
  return run;
}

function withClosed(run: Run, { id }: RunQuestion, answer: string | undefined): Run {
  const questions = run.questions.map((question) =>
    question.id === id ? { ...question, open: false, answer } : question,
  );
  return withLogEntry({ ...run, questions }, "user", `${id}: ${answer ?? "-"}`);
}

/** Numbers stand for options, unless an option is itself that number. With the options A and B, "1,2" gives "A, B". */
function resolveOptions({ id, options, multiple, custom }: RunQuestion, typed: string): string {
  if (options.length === 0) return typed;
  const labels = options.map(({ label }) => label);
  const find = (part: string) =>
    labels.find((label) => label.toLowerCase() === part.toLowerCase()) ??
    (/^\d+$/.test(part) ? labels[Number(part) - 1] : undefined);
  const parts = multiple && !find(typed) ? typed.split(/[,，、]/).map((part) => part.trim()) : [typed];
  if (!custom && !parts.every(find)) throw new Failure("invalid_input", m.notAnOption(id, labels));
  return parts.some(find) ? parts.map((part) => find(part) ?? part).join(", ") : typed;
}
