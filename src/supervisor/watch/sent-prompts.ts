// Several agents may work in one folder. This one's transcript is the one that holds the prompts sent in this terminal.
import { stripVTControlCharacters } from "node:util";

const KEPT_CHARACTERS = 32 * 1024;
const KEPT_SENDINGS = 8;
/** A prompt is recognised by this many letters of its start or of its end. */
const SAMPLE_LETTERS = 24;
/** Enter, plain and in the extended keyboard protocol. */
const ENTER_KEY = /[\r\n]|\[13(?:;[\d:]+)?u/;

/** The screen wraps, frames and colours a prompt, so only its letters and digits are compared. */
const keepLetters = (text: string) => stripVTControlCharacters(text).replace(/[^\p{L}\p{N}]+/gu, "");

/** `args` are the program's arguments, which may hold its first prompt. */
export function trackSentPrompts(args: readonly string[]) {
  /**
   * One text for each Enter that no prompt has matched yet: what was typed, and the screen before and after.
   * A prompt that was edited or recalled from the history is whole only on the screen.
   */
  let sendings = [args.join(" ")];
  let typed = "";
  let recentScreen = "";
  /** How much more of the screen's output still belongs to the last sending. */
  let screenToAppend = 0;
  let lastSentAt = Date.now();

  return {
    /** With `isPiped`, all input is a prompt, with or without a line end. */
    onInput(text: string, isPiped: boolean): void {
      typed = (typed + text).slice(0, KEPT_CHARACTERS);
      if (!isPiped && !ENTER_KEY.test(text)) return;

      lastSentAt = Date.now();
      sendings = [...sendings.slice(-KEPT_SENDINGS), `${typed}\n${recentScreen}`];
      typed = "";
      screenToAppend = KEPT_CHARACTERS;
    },
    onOutput(text: string): void {
      recentScreen = (recentScreen + text).slice(-KEPT_CHARACTERS / 4);
      if (screenToAppend > 0) {
        const last = sendings.pop() ?? "";
        sendings.push(last + text.slice(0, screenToAppend));
      }
      screenToAppend -= text.length;
    },
    /** The time of the last Enter, or else of the program's start. */
    getLastSentAt: () => lastSentAt,
    /** Whether this prompt was sent here. A sending matches only once, and the ones before it are then dropped. */
    takeMatch(prompt: string): boolean {
      const letters = keepLetters(prompt.slice(0, KEPT_CHARACTERS));
      if (!letters) return false;
      const samples = [letters.slice(0, SAMPLE_LETTERS), letters.slice(-SAMPLE_LETTERS)];
      const index = sendings.map(keepLetters).findLastIndex((text) => samples.some((sample) => text.includes(sample)));
      if (index < 0) return false;

      sendings = sendings.slice(index + 1);
      if (sendings.length === 0) screenToAppend = 0;
      return true;
    },
  };
}
