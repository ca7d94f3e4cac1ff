import { stripVTControlCharacters } from "node:util";
import { createId } from "../../core/hash.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import { formatConversationId } from "../agents/sessions.ts";
import { looksFailed } from "../detect/output.ts";
import type { SupervisedEvent } from "../event.ts";
import { parseReviewRequest } from "../requests.ts";
import type { WatchedScreen } from "./screen.ts";
import type { ConversationListener, ConversationSource } from "./source.ts";

const EXITED =
  /\b(?:failed|exited) with (?:exit )?(?:code|status):? *[1-9]|\bexit (?:code|status):? *[1-9]|退出码[:： ]*[1-9]/i;
const COMMAND = /^\W{0,4}(?:\$|Running:?|Ran) (.+)/;
/** A flood of output is sampled, so that reading it never slows the program down. */
const MOST_A_POLL = 64 * 1024;
const MOST_LINES = 40;
const QUIET_MS = 1500;

/** For a program with no known transcript: typed lines are prompts, and the lines up to a failure are a failed step. */
export async function followOutput(
  name: string,
  screen: WatchedScreen,
  listener: ConversationListener,
): Promise<ConversationSource> {
  await listener.begin(formatConversationId(name, createId()), []);
  const events: SupervisedEvent[] = [];
  const drawn = new Set<string>();
  const prompts: string[] = [];
  let [typing, unread, command] = ["", "", name];
  let lines: string[] = [];
  let shownAt = 0;
  let inTurn = false;

  function flush(failed = looksFailed(lines.join("\n"))) {
    const output = lines.join("\n");
    if (failed) events.push({ type: "step", step: { tool: "bash", input: command, output, failed } });
    else if (output) events.push({ type: "answer", text: output });
    lines = [];
  }

  function prompted(text: string) {
    flush();
    drawn.clear();
    inTurn = true;
    events.push({ type: "user", text });
  }

  function read(line: string) {
    // A typed line counts once it is echoed, so a password never does.
    const prompt = prompts.findIndex((typed) => line.endsWith(typed));
    if (prompt >= 0) return prompted(prompts.splice(0, prompt + 1).at(-1) ?? "");
    // A program that redraws shows the same line many times.
    if (!line || (screen.draws() && drawn.has(line))) return;
    if (drawn.size < 5000) drawn.add(line);
    const started = COMMAND.exec(line)?.[1];
    // The same error again, with no exit status between, is another attempt.
    if (started || (lines.includes(line) && looksFailed(line))) flush();
    command = started ?? command;
    if (!started && lines.push(line) > MOST_LINES) lines.shift();
    if (EXITED.test(line)) flush(true);
  }

  function readLines(all: boolean) {
    const cut = all ? unread.length : unread.lastIndexOf("\n") + 1;
    for (const line of stripVTControlCharacters(unread.slice(0, cut)).split("\n"))
      read(shortenMiddle(line.trim().split("\r").at(-1) ?? "", 500, 500));
    unread = unread.slice(cut);
  }

  return {
    typed(text) {
      for (const key of stripVTControlCharacters(text.slice(0, 4096))) {
        if (key === "\r" || key === "\n") {
          const line = typing.trim();
          if (parseReviewRequest(line) !== undefined || (line && !process.stdin.isTTY)) {
            readLines(true);
            prompted(line);
          } else if (line && prompts.push(line) > 8) prompts.shift();
          typing = "";
        } else if (key === "\x7f" || key === "\b") typing = typing.replace(/.$/u, "");
        else if (key === "\x15" || key === "\x03") typing = "";
        else if (key >= " " && typing.length < 4096) typing += key;
      }
    },
    shown(text) {
      shownAt = Date.now();
      unread += text;
      if (unread.length > 2 * MOST_A_POLL) unread = unread.slice(-MOST_A_POLL);
    },
    async poll(last) {
      readLines(last);
      if (lines.length && (last || Date.now() - shownAt >= QUIET_MS)) {
        flush();
        if (inTurn) events.push({ type: "end" });
        inTurn = false;
      }
      for (const happening of events.splice(0)) await listener.hear(happening);
    },
  };
}
