import { Conversation } from "../../app/conversation.ts";
import type { Project } from "../../core/project.ts";
import { printEvents } from "../print-events.ts";
import type { View, ViewOptions } from "../view.ts";
import { readPipedLines } from "./pipe.ts";

/** Line mode. A person at a keyboard is asked questions; a pipe is not. */
export async function startPlainView(project: Project, options: ViewOptions): Promise<View> {
  if (process.stdin.isTTY) return (await import("./interactive.ts")).startInteractivePlainView(project, options);
  const conversation = new Conversation(project, { allowed: options.allowed, resume: options.resume });
  printEvents(conversation, { json: options.json });
  conversation.announce();

  // Input that cannot be read ends the program with an error, but only after the lines before it are dealt with.
  let unreadable: unknown;
  void submitAll(conversation)
    .catch((error) => {
      unreadable = error;
    })
    .then(conversation.drain);
  const closed = conversation.closed.then(() => {
    if (unreadable) throw unreadable;
  });
  return { conversation, closed };
}

async function submitAll(conversation: Conversation): Promise<void> {
  for await (const text of readPipedLines(process.stdin)) if (text.trim()) void conversation.submit({ text });
}
