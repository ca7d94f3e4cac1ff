import type { Question } from "../../core/ask.ts";
import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import { maskData } from "../../core/redact.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import type { Run, RunQuestion } from "../run/record.ts";
import { getOwn, listOpenQuestions, withLogEntry } from "../run/run.ts";
import { withAnswer } from "./answers.ts";
import type { QuestionCall } from "./arguments.ts";
import { requireLabel } from "./labels.ts";
import { m } from "./messages.ts";
import { formatQuestionId, isVague } from "./wording.ts";

/** `kd_ask_user`. What the user does not answer at once stays open, and blocks the gate. */
export async function askUser(
  context: WorkflowContext,
  asked: readonly QuestionCall[],
  { signal }: Caller,
): Promise<ToolResult> {
  const ids: string[] = [];
  const known: string[] = [];
  await context.store.update((stored) => {
    const waiting = listOpenQuestions(stored).map(({ id }) => id);
    if (waiting.length) throw new Failure("invalid_input", m.stillOpen(waiting));
    let run = stored;
    for (const item of maskData(context.project.redactor, asked)) {
      const question = toQuestion(context, item, formatQuestionId(run.questions.length + 1));
      const earlier = findEarlierAnswer(run, question);
      if (earlier) {
        known.push(earlier);
        continue;
      }

      ids.push(question.id);
      const questions = [...run.questions, question];
      run = withLogEntry({ ...run, questions }, "model", `${question.id} ${question.question}`);
    }
    if (ids.length === 0) throw new Failure("invalid_input", m.alreadyKnown(known));
    return run;
  });

  const run = await askOpenQuestions(context, signal);
  const questions = run.questions.filter(({ id }) => ids.includes(id));
  const open = questions.filter((question) => question.open).map(({ id }) => id);
  const text = joinPhrases([
    ...questions.map(m.questionRow),
    known.length > 0 && m.alreadyKnown(known),
    open.length > 0 && m.waitFor(open),
  ]);
  return { text, summary: open.length ? m.waiting(open) : m.answered(ids), data: { questions } };
}

/** Shows each open question in the picker, until the user dismisses one. */
export async function askOpenQuestions(context: WorkflowContext, signal: AbortSignal): Promise<Run> {
  let run = await requireCurrentRun(context);
  for (const question of listOpenQuestions(run)) {
    const values = await context.ask?.(toPicker(question), signal);
    if (!values?.length) break;
    try {
      run = await context.store.update((stored) =>
        withAnswer(stored, question.id, context.project.redactor.mask(values.join(", "))),
      );
    } catch (error) {
      if (!(error instanceof Failure) || error.reason !== "invalid_input") throw error;
      context.emit({ type: "notice", level: "warning", message: error.text });
    }
  }
  return run;
}

/** The picker has its own way to type another answer, so an option that only says "other" is dropped. */
const OTHER = /^(?:其[他它]|自行输入|自定义|其他\/自行输入|other|custom)$/i;

function toQuestion({ products }: WorkflowContext, asked: QuestionCall, id: string): RunQuestion {
  const { header, question, options = [], multiple = false, custom = true, sourceRefs: sources = [] } = asked;
  const proposed = asked.proposedFactValue?.trim() || undefined;
  if (!question.trim() || !asked.contextSummary.trim()) throw new Failure("invalid_input", m.needsContext);
  if (proposed && (!asked.factLabel || isVague(proposed))) throw new Failure("invalid_input", m.badProposal);

  const choices = options.filter(({ label }) => !(custom && OTHER.test(label.trim())));
  return {
    id,
    header,
    question,
    options: proposed ? [] : choices.map(({ label, description }) => ({ label, description })),
    multiple,
    custom,
    label: asked.factLabel ? requireLabel(products.labels, asked.factLabel) : undefined,
    proposed,
    context: asked.contextSummary,
    sources,
    at: Date.now(),
    open: true,
  };
}

function findEarlierAnswer(run: Run, { label, question, proposed }: RunQuestion): string | undefined {
  const fact = label && getOwn(run.facts, label);
  if (fact) return `${label} = ${fact.value}`;

  // Case, spaces and punctuation do not count. A mark inside a name or a number does: 1.5 is not 15.
  const normalise = (text: string) => text.toLowerCase().replace(/\s|(?![-%])\p{P}(?!\w)/gu, "");
  const asksForSameFact = (old: RunQuestion) => old.open && label !== undefined && old.label === label;
  const hasSameWords = (old: RunQuestion) =>
    normalise(old.question) === normalise(question) && old.proposed === proposed;
  const same = run.questions.find((old) => asksForSameFact(old) || hasSameWords(old));
  return same && `${same.id} ${same.question} = ${same.answer ?? "-"}`;
}

function toPicker({
  id,
  header,
  question,
  context,
  sources,
  options,
  proposed,
  multiple,
  custom,
}: RunQuestion): Question {
  const title = `${id} ${header}: ${question}`;
  const body = { format: "text", text: joinPhrases([context, sources.length > 0 && m.sources(sources)]) } as const;
  if (proposed) {
    return {
      title,
      body,
      options: [
        { value: "yes", label: m.yes(proposed) },
        { value: "no", label: m.no },
      ],
    };
  }
  const choices = options.map((option) => ({ ...option, value: option.label }));
  return { title, body, options: choices, multiple, custom: custom || choices.length === 0 };
}
