import { stripVTControlCharacters } from "node:util";

const KEPT = 32 * 1024;
const PROBE = 24;

const letters = (text: string) => stripVTControlCharacters(text).replace(/[^\p{L}\p{N}]+/gu, "");

/** Knows which prompts were sent in this terminal, and so which of a folder's transcripts is this agent's. */
export function trackSentPrompts(args: readonly string[]) {
  /** What was typed or on the screen around each Enter that no prompt accounts for yet. Editing shows only there. */
  let sent = [args.join(" ")];
  let typed = "";
  let shown = "";
  let room = 0;
  let sentAt = Date.now();

  return {
    /** With `piped`, all input is a prompt, with or without a line end. */
    typed(text: string, piped: boolean): void {
      typed = (typed + text).slice(0, KEPT);
      if (!piped && !/[\r\n]|\[13(?:;[\d:]+)?u/.test(text)) return;
      sentAt = Date.now();
      sent = [...sent.slice(-8), `${typed}\n${shown}`];
      [typed, room] = ["", KEPT];
    },
    shown(text: string): void {
      shown = (shown + text).slice(-KEPT / 4);
      if (room > 0) sent.push(`${sent.pop() ?? ""}${text.slice(0, room)}`);
      room -= text.length;
    },
    /** The last Enter, or else the program's start. */
    sentAt: () => sentAt,
    /** Whether this prompt was sent here. Each sending accounts for one prompt. */
    accountsFor(prompt: string): boolean {
      const whole = letters(prompt.slice(0, KEPT));
      const probes = [whole.slice(0, PROBE), whole.slice(-PROBE)];
      const index = sent.map(letters).findLastIndex((text) => whole && probes.some((probe) => text.includes(probe)));
      sent = sent.slice(index + 1);
      if (index >= 0 && sent.length === 0) room = 0;
      return index >= 0;
    },
  };
}
