import { Conversation } from "../../app/conversation.ts";
import { loadInputHistory } from "../../app/input-history/index.ts";
import type { Ask } from "../../core/ask.ts";
import type { Project } from "../../core/project.ts";
import { showLines } from "../lines.ts";
import { createLook } from "../look.ts";
import { m } from "../messages.ts";
import { outputKey } from "../output-key.ts";
import { joinRows } from "../rows.ts";
import { sendQueuedNow } from "../send-now.ts";
import { banner, firstInput, isCommand, type View, type ViewOptions } from "../view.ts";
import { Keyboard } from "./keyboard.ts";
import { questionRows, readAnswer, unansweredRows } from "./question.ts";

/** Line mode for a person at a terminal. */
export function converse(project: Project, { allowed, json, resume }: ViewOptions): View {
  const screen = json || !process.stdout.isTTY ? process.stderr : process.stdout;
  /** Takes a line while a question is open. False leaves it to the conversation. */
  let answer: ((line: string) => boolean) | undefined;

  const ask: Ask = (question, signal) =>
    new Promise((resolve) => {
      const restore = keyboard.borrow("? ", question.secret);
      const finish = (values?: string[]) => {
        answer = undefined;
        signal.removeEventListener("abort", dismiss);
        restore();
        resolve(values);
      };
      const dismiss = () => finish();
      signal.addEventListener("abort", dismiss);
      answer = (line) => {
        if (isCommand(line, question)) return false;
        const values = line.trim() ? readAnswer(question, line) : undefined;
        if (values?.length === 0) keyboard.print(joinRows(unansweredRows(question, line, look)));
        else finish(values);
        return true;
      };
      keyboard.print(joinRows(questionRows(question, look)));
    });

  const conversation = new Conversation(project, { allowed, resume, ask });
  const { interrupt, quit } = conversation;
  const look = createLook(() => conversation.project, screen);
  const submit = (text: string) => void conversation.submit({ text }).then(() => setImmediate(() => keyboard.offer()));
  const nextOutput = outputKey(conversation);
  const keyboard = new Keyboard(screen, {
    interrupt,
    quit,
    showOutput: () => submit(nextOutput()),
    sendQueuedNow: () => sendQueuedNow(conversation),
    isBusy: () => conversation.status().busy,
    wanted: () => answer !== undefined || !conversation.status().busy,
    onLine(line) {
      if (answer?.(line) || !line.trim()) keyboard.offer();
      else submit(line);
    },
  });

  showLines(conversation, { json, write: (text) => keyboard.print(text, process.stdout) });
  const loadHistory = async () => keyboard.replaceHistory(await loadInputHistory(conversation.project));
  void loadHistory();
  conversation.subscribe((event) => event.type === "project" && loadHistory());
  keyboard.print(joinRows(banner(project.dir, look.t(m.plainTips), look)));
  conversation.announce();
  const first = !json && firstInput(conversation);
  if (first) submit(first);
  return { conversation, closed: conversation.closed.finally(() => keyboard.close()) };
}
