import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import { findQuestion, withAnswer, withSkipped, withStatedFact } from "../facts/answers.ts";
import { requireLabel } from "../facts/labels.ts";
import { m as facts } from "../facts/messages.ts";
import { isNo, isShortAnswer, isYes, parseNumberedAnswers } from "../facts/wording.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { listOpenQuestions } from "../run/run.ts";
import { activateRun, letModelWork, showStatus } from "./flow.ts";
import type { KdHandler } from "./table.ts";

export const handleAnswer: KdHandler = async (context, rest, turn) => {
  // "/kd answer 2 FQty" is short for "/kd answer Q2 FQty".
  const numbered = parseNumberedAnswers(rest.replace(/^(?=\d)/, "Q"));
  if (numbered.length) return recordAnswers(context, numbered, turn);
  await activateRun(context);
  const [, name = "", value = ""] = context.project.redactor.mask(rest).match(/^(.*?)\s*=\s*(.*)$/s) ?? [];
  const label = requireLabel(context.products.labels, name.replace(/^["“]|["”]$/g, ""));
  await context.store.update((run) => withStatedFact(run, label, value, "user"));
  await showStatus(context, turn, facts.recorded(`${label} = ${value}`));
};

/** Records each answer that settles its question. The model goes on once none is open. */
export async function recordAnswers(
  context: WorkflowContext,
  answers: { id: string; answer: string }[],
  turn: Turn,
): Promise<void> {
  await activateRun(context);
  const recorded: string[] = [];
  const refusals: Failure[] = [];
  const run = await context.store.update((stored) => {
    let next = stored;
    for (const { id, answer } of answers) {
      const words = context.project.redactor.mask(answer);
      try {
        next = words === "--skip" ? withSkipped(next, id) : withAnswer(next, id, words);
        recorded.push(`${id}: ${findQuestion(next, id).answer ?? "-"}`);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        refusals.push(new Failure(error.reason, joinPhrases([`${id}:`, error.text], " ")));
      }
    }
    return next;
  });

  for (const line of recorded) context.emit({ type: "notice", level: "info", message: facts.recorded(line) });
  if (refusals[0]) throw new Failure(refusals[0].reason, joinPhrases(refusals.map(({ text }) => text)));
  if (listOpenQuestions(run).length) return showStatus(context, turn);
  await letModelWork(context, turn, { text: `The user answered:\n${recorded.join("\n")}\nGo on with the run.` });
}

/** A line without `/kd` that is clearly an answer is recorded as one. Anything else goes to the model. */
export async function takeAnswer(context: WorkflowContext, run: Run, line: string, turn: Turn): Promise<boolean> {
  const answers = findAnswersInLine(run, line);
  if (answers.length > 0) await recordAnswers(context, answers, turn);
  return answers.length > 0;
}

function findAnswersInLine(run: Run, line: string): { id: string; answer: string }[] {
  const numbered = parseNumberedAnswers(line).filter(
    ({ id, answer }) => run.questions.some((asked) => asked.id === id) && !/[?？]$/.test(answer),
  );
  if (numbered.length > 0) return numbered;

  const [only, ...others] = listOpenQuestions(run);
  if (!only || others.length > 0) return [];
  const isOption = only.options.some(({ label }) => label === line.trim());
  // To "is it X?", anything but yes or no is talk for the model.
  const isAnswer = only.proposed ? isYes(line) || isNo(line) : isOption || isShortAnswer(line);
  return isAnswer ? [{ id: only.id, answer: line }] : [];
}
