// Asks the side model whether a stretch of conversation is worth a lesson, and has it write one.
import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { arr, bool, num, obj, opt, str } from "../../core/schema.ts";
import { LESSON_KINDS, type Lesson, type LessonDraft, validateContent } from "../../lessons/lesson.ts";
import { haveAlikeFixes, normaliseLesson } from "../../lessons/likeness.ts";
import type { SupervisedEvent } from "../event.ts";
import { m } from "../messages.ts";
import type { SideModel } from "./model.ts";
import { describeConversation } from "./stretch.ts";

const LEAST_CONFIDENCE = 0.5;
const DEFAULT_CONFIDENCE = 0.7;

const VERDICT = obj({
  worth: bool(),
  kind: opt(str()),
  title: opt(str()),
  problem: opt(str()),
  wrong: opt(str()),
  fix: opt(str()),
  tags: opt(arr(str())),
  confidence: opt(num()),
});

export interface LessonJudgeOptions {
  project: Project;
  model: SideModel;
  signal: AbortSignal;
  /** The user asked for a lesson. */
  requested: boolean;
  prompt?: "judge" | "frustration";
  /** Lessons that the agent was shown. Its repeating one of them teaches nothing. */
  recalled?: readonly Lesson[];
}

/** A stretch as the judge reads it: bounded and masked, with the language that its lesson is to be written in. */
export function prepareForJudge(stretch: readonly SupervisedEvent[], { redactor }: Project) {
  return { conversation: describeConversation(stretch, redactor), language: nameLanguage(stretch) };
}

/** Only each prompt's first line counts, since pasted code and errors are English whoever pastes them. */
function nameLanguage(stretch: readonly SupervisedEvent[]): string {
  const firstLines = stretch.flatMap((each) => (each.type === "user" ? each.text.trim().split("\n", 1) : []));
  const count = (pattern: RegExp) => firstLines.join(" ").match(pattern)?.length ?? 0;
  const chineseCharacters = count(/\p{Script=Han}/gu);
  const englishWords = count(/[a-z]+/gi);
  const hasOtherLetters = count(/(?![a-z\p{Script=Han}])\p{L}/giu) > 0;
  if (hasOtherLetters || chineseCharacters + englishWords === 0) return "the language of the conversation";
  // Chinese prompts are full of English names, so a character weighs as much as two words.
  return chineseCharacters * 2 >= englishWords ? "Chinese" : "English";
}

/** Is this conversation worth a lesson? Nothing is stored. It throws a Failure where the side model cannot answer. */
export async function judgeForLesson(
  { conversation, language }: ReturnType<typeof prepareForJudge>,
  judging: LessonJudgeOptions,
): Promise<Required<LessonDraft> | undefined> {
  const { project, model, signal, requested, prompt = "judge", recalled = [] } = judging;
  const question = [conversation];
  const knownTitles = recalled.slice(-5).map(({ title }) => title);
  if (knownTitles.length > 0) question.push(`Lessons that are already known: ${knownTitles.join("; ")}`);
  if (requested) question.push("The user asked for this to be kept.");

  const verdict = await model.ask(prompt, question.join("\n\n"), VERDICT, signal, language);
  const { worth, kind, confidence: stated = DEFAULT_CONFIDENCE, ...text } = verdict;
  const confidence = Math.min(1, Math.max(0, stated));

  // What the user asked for is kept whenever the model has written it.
  const isKept = requested ? worth || Boolean(text.fix) : worth && confidence >= LEAST_CONFIDENCE;
  if (!isKept) return undefined;

  try {
    const knownKind = LESSON_KINDS.find((known) => known === kind);
    const draft = validateContent({ ...text, kind: knownKind, confidence }, project.redactor);
    const repeatsALesson = recalled.some((known) => haveAlikeFixes(normaliseLesson(known), normaliseLesson(draft)));
    return repeatsALesson ? undefined : draft;
  } catch (cause) {
    throw new Failure("provider_invalid_response", m.sideNonsense, { cause });
  }
}
