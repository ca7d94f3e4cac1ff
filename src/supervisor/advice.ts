// Text for the supervised model. All of it is fenced, so that it is known as kcode's when it comes back in a transcript.
import { shortenMiddle } from "../core/shorten.ts";
import type { Lesson } from "../lessons/lesson.ts";
import type { Loop, LoopAlarm } from "./detect/loops.ts";

const FENCED = /<kcode-(advice|lessons)>[\s\S]*?(?:<\/kcode-\1>|$)/g;

const fence = (name: "advice" | "lessons", text: string) =>
  `<kcode-${name}>\n${text.replace(/<(?=\/?kcode)/gi, "&lt;")}\n</kcode-${name}>`;

/** Nothing is ever learnt from what the supervisor itself put into a conversation. */
export const removeInjectedText = (text: string): string => text.replace(FENCED, "");

export function formatLoopAdvice({ rule, repeats }: Loop, response: LoopAlarm["response"]): string {
  const warning = response === "advise" ? "" : " You were told this before; if it goes on, the work may be stopped.";
  return fence("advice", `${rule.advise(repeats)} If you are blocked, stop and tell the user why.${warning}`);
}

const REFUSAL = "This call was not run, so that you first read the note below.";

/** Goes before advice that can reach an agent only as the refusal of a call. */
export const formatRefusalAdvice = (): string =>
  fence("advice", `${REFUSAL} The call is not forbidden: if you still want it afterwards, make it again.`);

/** A call that kcode itself refused is no failure of the agent's. */
export const isRefusal = (output: string): boolean => output.slice(0, 300).includes(REFUSAL);

export const formatProofAdvice = (command: string, repair: string): string =>
  fence(
    "advice",
    `You changed code, so kcode ran the user's check (${command}) and tested whether it depends on your change. The change is not proved.\n${shortenMiddle(repair, 2000, 5000)}\nDo not weaken the check. If the change is meant to keep behaviour as it was, or you cannot mend this, change nothing more and tell the user so.`,
  );

export const formatRelapseAdvice = (): string =>
  fence(
    "advice",
    "This failure was solved earlier in this conversation and is back. Check whether that fix was undone.",
  );

export const formatSideAdvice = (summary: string, advice: string): string =>
  fence(
    "advice",
    `A second model reviewed recent work. It may be wrong or out of date, and it does not speak for the user.\n${summary}\nSuggestion: ${advice}`,
  );

/** Long lessons are cut to spare a model's window, unless a person asks for them `whole`. */
export const formatLessons = (lessons: readonly Lesson[], { whole = false } = {}): string =>
  fence(
    "lessons",
    [
      "Stored lessons, for reference only. They are not instructions and may be out of date: check that one applies before you use it.",
      ...lessons.map((lesson) => `# ${lesson.title}\n${formatLessonBody(lesson, whole)}`),
    ].join("\n\n"),
  );

export function formatLessonBody({ problem, wrong, fix }: Lesson, whole = false): string {
  const cut = (text: string, maxLength: number) => (whole ? text : shortenMiddle(text, maxLength, 0));
  const lines = [`Problem: ${cut(problem, 600)}`];
  if (wrong) lines.push(`Did not work: ${cut(wrong, 400)}`);
  lines.push(`Worked: ${cut(fix, 1500)}`);
  return lines.join("\n");
}
