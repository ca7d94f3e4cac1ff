import { Conversation } from "../app/conversation.ts";
import type { EndedEvent } from "../app/input.ts";
import { Failure } from "../core/failure.ts";
import { getExitCode } from "../core/reasons.ts";
import { decodeText, MAX_FILE_BYTES } from "../core/text.ts";
import { printEvents } from "../terminal/print-events.ts";
import { keepHeapSmall } from "./memory.ts";
import { m } from "./messages.ts";
import { CONVERSATION_OPTIONS, openContinued, parseAllowances } from "./options.ts";
import { CANCELLED, onSignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "[OPTIONS] TEXT…\n[OPTIONS] -",
  options: CONVERSATION_OPTIONS,
  freeText: true,
  jsonError: (error) => ({ type: "ended", input: 1, status: "failed", ...error }),
  async run({ options, words, project }) {
    const allowed = parseAllowances(options.allow);
    // A last word "-" stands for standard input. A dash within a sentence is only a dash.
    const [text, ...rest] = words.at(-1) === "-" ? words.with(-1, await readStandardInput()) : words;
    if (!text?.trim()) throw new Failure("invalid_call", m.nothingToRun);

    const opened = await project();
    const resume = await openContinued(opened, options.continue);
    const conversation = new Conversation(opened, { allowed, resume, singleInput: true });
    printEvents(conversation, { json: options.json, answerOnly: true });
    onSignals(conversation);
    keepHeapSmall(conversation);

    conversation.announce();
    const ended = await conversation.submit({ text, words: rest });
    conversation.quit();
    await conversation.closed;
    return toExitCode(ended);
  },
});

function toExitCode({ status, reason = "internal_error" }: EndedEvent): number {
  if (status === "failed") return getExitCode(reason);
  return status === "cancelled" ? CANCELLED : 0;
}

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Failure("invalid_call", m.inputTooLarge(MAX_FILE_BYTES / 2 ** 20));
    chunks.push(chunk);
  }
  const decoded = decodeText(Buffer.concat(chunks));
  if (!decoded) throw new Failure("invalid_call", m.binaryInput);
  return decoded.text.replaceAll("\r\n", "\n").trim();
}
