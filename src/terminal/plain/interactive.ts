import { Conversation } from "../../app/conversation.ts";
import { loadInputHistory } from "../../app/input-history/index.ts";
import type { Ask } from "../../core/ask.ts";
import type { Project } from "../../core/project.ts";
import { m } from "../messages.ts";
import { createOutputKey } from "../output-key.ts";
import { printEvents } from "../print-events.ts";
import { joinRows } from "../rows.ts";
import { sendQueuedNow } from "../send-now.ts";
import { createTheme } from "../theme.ts";
import { chooseFirstInput, drawBanner, isCommandNotAnswer, type View, type ViewOptions } from "../view.ts";
import { Keyboard } from "./keyboard.ts";
import { drawQuestion, drawUnanswered, parseTypedAnswer } from "./question.ts";

/** Line mode for a person at a terminal. */
export function startInteractivePlainView(project: Project, { allowed, json, resume }: ViewOptions): View {
  const screen = json || !process.stdout.isTTY ? process.stderr : process.stdout;
  /** Takes a line while a question is open. False leaves it to the conversation. */
  let answer: ((line: string) => boolean) | undefined;

  const ask: Ask = (question, signal) =>
    new Promise((resolve) => {
      const restore = keyboard.suspendDraft("? ", question.secret);
      const finish = (values?: string[]) => {
        answer = undefined;
        signal.removeEventListener("abort", dismiss);
        restore();
        resolve(values);
      };
      const dismiss = () => finish();
      signal.addEventListener("abort", dismiss);
      answer = (line) => {
        if (isCommandNotAnswer(line, question)) return false;
        // An empty line declines. One that gives no value leaves the question open.
        const values = line.trim() ? parseTypedAnswer(question, line) : undefined;
        if (values?.length === 0) keyboard.print(joinRows(drawUnanswered(question, line, theme)));
        else finish(values);
        return true;
      };
      keyboard.print(joinRows(drawQuestion(question, theme)));
    });

  const conversation = new Conversation(project, { allowed, resume, ask });
  const { interrupt, quit } = conversation;
  const theme = createTheme(() => conversation.project, screen);
  const submit = (text: string) =>
    void conversation.submit({ text }).then(() => setImmediate(() => keyboard.showPromptIfWanted()));
  const nextOutput = createOutputKey(conversation);
  const keyboard = new Keyboard(screen, {
    interrupt,
    quit,
    showOutput: () => submit(nextOutput()),
    sendQueuedNow: () => sendQueuedNow(conversation),
    isBusy: () => conversation.status().busy,
    wantsPrompt: () => answer !== undefined || !conversation.status().busy,
    onLine(line) {
      if (answer?.(line) || !line.trim()) keyboard.showPromptIfWanted();
      else submit(line);
    },
  });

  printEvents(conversation, { json, write: (text) => keyboard.print(text, process.stdout) });
  const loadHistory = async () => keyboard.replaceHistory(await loadInputHistory(conversation.project));
  void loadHistory();
  conversation.subscribe((event) => {
    if (event.type === "project") void loadHistory();
  });

  keyboard.print(joinRows(drawBanner(project.dir, theme.t(m.plainTips), theme)));
  conversation.announce();

  const first = json ? undefined : chooseFirstInput(conversation);
  if (first) submit(first);
  return { conversation, closed: conversation.closed.finally(() => keyboard.close()) };
}
