import type { WatchedScreen } from "./screen.ts";

const SAVE_TITLE = "\x1b[22;0t";
const RESTORE_TITLE = "\x1b[23;0t";
const BELL = "\x07";
const setTitle = (title: string) => `\x1b]2;${title}\x07`;
const notifyDesktop = (text: string) => `\x1b]9;${text}\x07`;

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
  let hasSetTitle = false;
  let hasFinished = false;

  const printHeld = () => {
    for (const text of held.splice(0)) out.write(`[kcode] ${text}\n`.replaceAll("\n", out.isTTY ? "\r\n" : "\n"));
  };

  /** Call it after each piece of the program's output. */
  function flush() {
    if (held.length === 0) return;
    const sharesScreen = out.isTTY && !hasFinished;
    if (sharesScreen && !screen.isBetweenSequences()) return;

    const hasRoomForLine = !screen.isDrawing() && screen.isAtLineStart();
    if (!sharesScreen || hasRoomForLine) {
      printHeld();
    } else if (title) {
      const saveTitle = hasSetTitle ? "" : SAVE_TITLE;
      out.write(saveTitle + setTitle(title) + notifyDesktop(title) + BELL);
      hasSetTitle = true;
    }
    title = undefined;
  }

  return {
    flush,
    show(text: string): void {
      if (held.includes(text)) return;
      held.push(text);
      if (held.length > MOST_HELD) {
        held.shift();
        dropped++;
      }
      title = `kcode: ${text.replace(/\s+/g, " ").slice(0, 200)}`;
      flush();
    },
    /** Gives the number of notices that were too many to hold. */
    finish(): number {
      hasFinished = true;
      if (hasSetTitle) out.write(RESTORE_TITLE);
      if (held.length && !screen.isAtLineStart()) out.write("\r\n");
      printHeld();
      return dropped;
    },
  };
}
