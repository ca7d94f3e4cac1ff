import { stripVTControlCharacters } from "node:util";
import { createId } from "../../core/hash.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import { formatConversationId } from "../agents/sessions.ts";
import { looksFailed } from "../detect/output.ts";
import type { SupervisedEvent } from "../event.ts";
import { parseReviewRequest } from "../requests.ts";
import type { WatchedScreen } from "./screen.ts";
import type { ConversationListener, ConversationSource } from "./source.ts";

/** "exited with code 1", "exit status: 2" or "退出码：1". */
const FAILED_EXIT =
  /\b(?:failed|exited) with (?:exit )?(?:code|status):? *[1-9]|\bexit (?:code|status):? *[1-9]|退出码[:： ]*[1-9]/i;
/** "$ make" or "Running: make" gives `make`. */
const COMMAND_LINE = /^\W{0,4}(?:\$|Running:?|Ran) (.+)/;
/** A flood of output is sampled, so that reading it never slows the program down. */
const MOST_PER_POLL = 64 * 1024;
const MOST_LINES = 40;
const MOST_SEEN_LINES = 5000;
const MOST_UNECHOED_LINES = 8;
const LONGEST_TYPED_LINE = 4096;
/** A program that has printed nothing for this long has ended its turn. */
const QUIET_MS = 1500;

const ENTER_KEYS = ["\r", "\n"];
const BACKSPACE_KEYS = ["\x7f", "\b"];
/** Ctrl+U and Ctrl+C. */
const CLEAR_LINE_KEYS = ["\x15", "\x03"];

/** For a program with no known transcript: typed lines are prompts, and the lines up to a failure are a failed step. */
export async function followOutput(
  name: string,
  screen: WatchedScreen,
  listener: ConversationListener,
): Promise<ConversationSource> {
  await listener.begin(formatConversationId(name, createId()), []);
  const events: SupervisedEvent[] = [];
  const seenLines = new Set<string>();
  const unechoedLines: string[] = [];
  let typing = "";
  let unread = "";
  let command = name;
  let lines: string[] = [];
  let shownAt = 0;
  let isInTurn = false;

  /** The lines since the last block become a failed step, or else something that the program said. */
  function endBlock(failed = looksFailed(lines.join("\n"))) {
    const output = lines.join("\n");
    if (failed) events.push({ type: "step", step: { tool: "bash", input: command, output, failed } });
    else if (output) events.push({ type: "answer", text: output });
    lines = [];
  }

  function addPrompt(text: string) {
    endBlock();
    seenLines.clear();
    isInTurn = true;
    events.push({ type: "user", text });
  }

  function readLine(line: string) {
    // A typed line counts once it is echoed, so a password never does.
    const echoed = unechoedLines.findIndex((typed) => line.endsWith(typed));
    if (echoed >= 0) return addPrompt(unechoedLines.splice(0, echoed + 1).at(-1) ?? "");

    // A program that redraws shows the same line many times.
    if (!line || (screen.isDrawing() && seenLines.has(line))) return;
    if (seenLines.size < MOST_SEEN_LINES) seenLines.add(line);

    const startedCommand = COMMAND_LINE.exec(line)?.[1];
    if (startedCommand) {
      endBlock();
      command = startedCommand;
    } else {
      // The same error again, with no exit status between, is another attempt.
      if (lines.includes(line) && looksFailed(line)) endBlock();
      lines.push(line);
      if (lines.length > MOST_LINES) lines.shift();
    }
    if (FAILED_EXIT.test(line)) endBlock(true);
  }

  function readLines(includesUnfinished: boolean) {
    const end = includesUnfinished ? unread.length : unread.lastIndexOf("\n") + 1;
    for (const line of stripVTControlCharacters(unread.slice(0, end)).split("\n")) {
      // A progress bar overwrites its line, and only the last version stays on the screen.
      const visible = line.trim().split("\r").at(-1) ?? "";
      readLine(shortenMiddle(visible, 500, 500));
    }
    unread = unread.slice(end);
  }

  function submitLine() {
    const line = typing.trim();
    typing = "";
    if (!line) return;

    // Piped input is never echoed, and `@check` is no password.
    const needsNoEcho = !process.stdin.isTTY || parseReviewRequest(line) !== undefined;
    if (needsNoEcho) {
      readLines(true);
      return addPrompt(line);
    }
    unechoedLines.push(line);
    if (unechoedLines.length > MOST_UNECHOED_LINES) unechoedLines.shift();
  }

  return {
    onInput(text) {
      for (const key of stripVTControlCharacters(text.slice(0, LONGEST_TYPED_LINE))) {
        if (ENTER_KEYS.includes(key)) submitLine();
        else if (BACKSPACE_KEYS.includes(key)) typing = typing.replace(/.$/u, "");
        else if (CLEAR_LINE_KEYS.includes(key)) typing = "";
        else if (key >= " " && typing.length < LONGEST_TYPED_LINE) typing += key;
      }
    },
    onOutput(text) {
      shownAt = Date.now();
      unread += text;
      if (unread.length > 2 * MOST_PER_POLL) unread = unread.slice(-MOST_PER_POLL);
    },
    async poll(isLast) {
      readLines(isLast);
      const isQuiet = isLast || Date.now() - shownAt >= QUIET_MS;
      if (isQuiet && lines.length > 0) {
        endBlock();
        if (isInTurn) events.push({ type: "end" });
        isInTurn = false;
      }
      for (const event of events.splice(0)) await listener.onEvent(event);
    },
  };
}
