// Puts a question in the best way that the editor has: its permission dialog, a form, or the chat.
import type * as acp from "@agentclientprotocol/sdk";
import type { Question } from "../core/ask.ts";
import { createId } from "../core/hash.ts";
import { type Language, localize } from "../core/language.ts";
import { escapeControls } from "../terminal/escape.ts";
import { toDiffContent, toMarkdown, toSafeCodeBlock, toTextContent } from "./content.ts";
import type { EditorClient } from "./editor-client.ts";
import { m } from "./messages.ts";
import type { SessionUpdates } from "./updates.ts";

interface QuestionContext {
  editor: EditorClient;
  updates: SessionUpdates;
  language: Language;
  /** Ends the turn, and gives the user's next message. */
  awaitMessage(): Promise<string | undefined>;
}

type LocalizedQuestion = Question<string>;
type Option = LocalizedQuestion["options"][number];
type Answer = Promise<string[] | undefined>;

const FENCE_LANGUAGES = { diff: "diff", command: "sh", text: "" };

export async function askInEditor(question: LocalizedQuestion, context: QuestionContext, signal: AbortSignal): Answer {
  if (question.secret) {
    // An editor stores its chats, and the protocol forbids secrets in forms.
    context.updates.tell(localize(m.noSecrets, context.language));
    return undefined;
  }
  if (context.editor.hasForms && !isApproval(question)) return askInForm(question, context, signal);
  if (question.options.length > 0) return askInDialog(question, context, signal);
  return askInChat(question, context);
}

const isApproval = ({ options, multiple }: LocalizedQuestion) =>
  !multiple && options.some(({ value }) => value === "no");

const describeOption = ({ label, description }: Option) =>
  escapeControls(description ? `${label} (${description})` : label);

function listDialogOptions(question: LocalizedQuestion, language: Language): acp.PermissionOption[] {
  const choices = question.options.map(
    (option, index): acp.PermissionOption => ({
      optionId: String(index),
      name: describeOption(option),
      kind: toOptionKind(option),
    }),
  );
  const skip = { optionId: "skip", name: localize(m.skip, language), kind: "reject_once" } as const;
  const type = { optionId: "type", name: localize(m.typeAnswer, language), kind: "reject_once" } as const;
  const canType = question.custom && !question.call;
  if (isApproval(question)) return canType ? [...choices, type] : choices;

  // An editor that approves everything takes the first option that allows. That must not answer in the user's name.
  if (canType) return [{ ...type, kind: "allow_once" }, ...choices, skip];
  return [{ ...skip, kind: "allow_once" }, ...choices];
}

async function askInDialog(question: LocalizedQuestion, context: QuestionContext, signal: AbortSignal): Answer {
  const { editor, updates, language } = context;
  const options = listDialogOptions(question, language);

  // The dialog always belongs to a call, so a question that has none is shown as a call of its own.
  const running = updates.calls.find(question.call);
  const shown = {
    title: escapeControls(question.title),
    status: "pending",
    content: showBody(question, context),
  } as const;
  const call = { ...(running ?? { toolCallId: createId(), kind: "other" as const }), ...shown };
  if (!running) editor.update({ sessionUpdate: "tool_call", ...call });
  const id = await editor.choose(call, options, signal);
  const chosen = question.options.find((_, index) => String(index) === id);

  const update = { sessionUpdate: "tool_call_update", toolCallId: call.toolCallId } as const;
  if (running) editor.update({ ...update, title: running.title, status: "in_progress" });
  else editor.update({ ...update, status: chosen || id === "type" ? "completed" : "failed" });
  if (id === "type" && question.custom) return askInChat({ ...question, body: undefined }, context);
  return chosen && [chosen.value];
}

function toOptionKind({ value, standing }: Option): acp.PermissionOptionKind {
  if (value === "no") return "reject_once";
  return standing ? "allow_always" : "allow_once";
}

function showBody({ body, call }: LocalizedQuestion, { updates }: QuestionContext): acp.ToolCallContent[] {
  if (!body) return [];
  // A call's diff holds nothing but changes. Any other has words between the files, which the editor's view would drop.
  if (body.format === "diff" && call) return toDiffContent(body.text, updates.dir);
  const isProse = body.format === "text";
  return [toTextContent(isProse ? toMarkdown(body.text) : toSafeCodeBlock(body.text, FENCE_LANGUAGES[body.format]))];
}

async function askInForm(
  question: LocalizedQuestion,
  { editor, updates, language }: QuestionContext,
  signal: AbortSignal,
): Answer {
  const { title, body, options, multiple, custom } = question;
  const choices = options.map((option) => ({ const: option.value, title: describeOption(option) }));
  const properties: Record<string, acp.ElicitationPropertySchema> = {};
  if (choices.length > 0) {
    const field = multiple ? { type: "array", items: { anyOf: choices } } : { type: "string", oneOf: choices };
    properties.choice = { ...field, title: localize(m.choice, language) };
  }
  if (custom) properties.text = { type: "string", title: localize(m.ownAnswer, language) };
  if (body) updates.tell(body.text);

  const entered = await editor.fillForm(escapeControls(title), { type: "object", properties }, signal);
  const picked = [entered?.choice].flat();
  const values = options.map(({ value }) => value).filter((value) => picked.includes(value));
  const typed = custom && typeof entered?.text === "string" ? entered.text.trim() : "";
  if (typed) return multiple ? [...values, typed] : [typed];
  return values.length > 0 ? values : undefined;
}

async function askInChat(
  { title, body }: LocalizedQuestion,
  { updates, language, awaitMessage }: QuestionContext,
): Answer {
  for (const text of [title, body?.text ?? "", localize(m.answerInChat, language)]) updates.tell(text);
  const typed = await awaitMessage();
  return typed ? [typed] : undefined;
}
