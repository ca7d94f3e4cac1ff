import type { WatchedScreen } from "./screen.ts";

const [SAVE_TITLE, RESTORE_TITLE] = ["\x1b[22;0t", "\x1b[23;0t"];
const MOST_HELD = 20;

/**
 * Tells the user without touching what the program has drawn. Between the lines of plain output a notice is a line.
 * Otherwise it is the window's title, a desktop notification and a bell, and a line once the program has ended.
 * The texts must be harmless to a terminal.
 */
export function createNotices(screen: WatchedScreen, out: NodeJS.WriteStream = process.stderr) {
  const held: string[] = [];
  let dropped = 0;
  let title: string | undefined;
  let titled = false;
  let finished = false;

  const printHeld = () => {
    for (const text of held.splice(0)) out.write(`[kcode] ${text}\n`.replaceAll("\n", out.isTTY ? "\r\n" : "\n"));
  };

  /** Call it after each piece of the program's output. */
  function flush() {
    const free = finished || !out.isTTY;
    if (held.length === 0 || (!free && !screen.betweenSequences())) return;
    if (free || (!screen.draws() && screen.atLineStart())) printHeld();
    else if (title) {
      out.write(`${titled ? "" : SAVE_TITLE}\x1b]2;${title}\x07\x1b]9;${title}\x07\x07`);
      titled = true;
    }
    title = undefined;
  }

  return {
    flush,
    tell(text: string): void {
      if (held.includes(text)) return;
      if (held.push(text) > MOST_HELD) dropped += held.splice(0, 1).length;
      title = `kcode: ${text.replace(/\s+/g, " ").slice(0, 200)}`;
      flush();
    },
    /** Gives the number of notices that were too many to hold. */
    finish(): number {
      finished = true;
      if (titled) out.write(RESTORE_TITLE);
      if (held.length && !screen.atLineStart()) out.write("\r\n");
      printHeld();
      return dropped;
    },
  };
}
