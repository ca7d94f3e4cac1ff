import { joinPhrases, type Phrase, say } from "../../core/language.ts";
import type { RunQuestion } from "../run/record.ts";

export const m = {
  unknownLabel: (name: string, labels: string[]) =>
    say(
      `没有“${name}”这个事实标签。可用的标签：${labels.join("；")}。其他问题不要填 factLabel。`,
      `"${name}" is not a fact label. The labels are: ${labels.join("; ")}. For any other question, leave factLabel out.`,
    ),
  noSuchQuestion: (id: string, open: string[]) =>
    say(
      `没有问题 ${id}。待回答的问题：${open.join("、") || "无"}。`,
      `There is no question ${id}. Open questions: ${open.join(", ") || "none"}.`,
    ),
  vague: (answer: string) =>
    say(
      `“${answer}”不是具体的答案，没有记录。请给出确切的值。`,
      `"${answer}" settles nothing, so it was not recorded. Give the exact value.`,
    ),
  yesOrNo: (id: string, proposed: string) =>
    say(`${id} 在确认“${proposed}”，请回答“是”或“否”。`, `${id} asks to confirm "${proposed}". Answer yes or no.`),
  notAnOption: (id: string, labels: string[]) =>
    say(`${id} 只能从这些选项中选：${labels.join("、")}。`, `${id} takes only these: ${labels.join(", ")}.`),
  tooLong: (most: number) =>
    say(
      `答案超过 ${most} 个字符。请把内容存为文件，回答文件路径。`,
      `The answer is over ${most} characters. Put it in a file, and answer with the path.`,
    ),
  factLog: (label: string, value: string, was: string | undefined, reason: string | undefined) =>
    `${label} = ${was === undefined ? "" : `${was} → `}${value}${reason ? ` (${reason})` : ""}`,
  stillOpen: (ids: string[]) =>
    say(
      `${ids.join("、")} 还没有回答，不能再提问。请停下来等用户回答。`,
      `${ids.join(", ")} is still open, so nothing more can be asked. Stop, and wait for the user's answer.`,
    ),
  alreadyKnown: (known: string[]) =>
    say(
      `已经问过，不再提问：${known.join("；")}。用户更正时使用 kd_answer_user action=revise。`,
      `Already settled, so not asked again: ${known.join("; ")}. If the user corrects it, use kd_answer_user action=revise.`,
    ),
  needsContext: say(
    "每个问题都需要 question 和 contextSummary。",
    "Each question needs its question and contextSummary.",
  ),
  badProposal: say(
    "proposedFactValue 必须是具体的值，并且需要 factLabel。",
    "proposedFactValue must be a definite value, and needs a factLabel.",
  ),
  questionRow: ({ id, question, open, answer }: RunQuestion) =>
    joinPhrases([`${id} ${question} →`, open ? say("待回答", "open") : (answer ?? say("已跳过", "skipped"))], " "),
  waitFor: (ids: string[]) =>
    say(
      `请用 /kd answer ${ids[0]} <答案> 回答。`,
      `Stop here: only the user can answer, with /kd answer ${ids[0]} <answer>.`,
    ),
  waiting: (ids: string[]) => say(`等待回答 ${ids.join("、")}`, `waiting for ${ids.join(", ")}`),
  answered: (ids: string[]) => say(`已回答 ${ids.join("、")}`, `${ids.join(", ")} answered`),
  sources: (sources: string[]) => say(`依据：${sources.join("、")}`, `From: ${sources.join(", ")}`),
  yes: (proposed: string) => say(`是，${proposed}`, `Yes: ${proposed}`),
  no: say("否", "No"),
  nothingYet: say("还没有问题或事实。", "There are no questions or facts yet."),
  answerUsage: say("需要 answer，以及 id 或 factLabel。", "Give the answer, and an id or a factLabel."),
  useRevise: say(
    "这个问题已有答案。要更正请使用 action=revise 并给出 reason。",
    "That is already answered. To correct it, use action=revise with a reason.",
  ),
  needsReason: say("修订需要 reason。", "A revision needs a reason."),
  notTyped: say(
    "用户没有给出这个答案。只能逐字记录用户的话；请等用户回答。",
    "The user has not given this answer. Only their exact words can be recorded; wait for them to answer.",
  ),
  recorded: (what: Phrase) => joinPhrases([say("已记录：", "Recorded: "), what], ""),
};
