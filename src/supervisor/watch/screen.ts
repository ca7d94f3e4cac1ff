// Follows what a program's output does to the terminal: when kcode may write there too, and what must be undone.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what it looks for

/** `ESC [?25l` gives the prefix `?`, the parameters `25` and the final letter `l`. `ESC 7`, `8` and `M` are short. */
const CONTROL_SEQUENCE = /\x1b\[([?<>=]?)([\d;]*)([a-zA-Z])|\x1b([78M])/g;
/** A control sequence, a control string or a UTF-8 character that is still missing its end, such as `ESC [3`. */
const UNFINISHED =
  /(?:\x1b(?:\[[0-?]*[ -/]*|[\]P_^][^\x07\x1b]*\x1b?|[ -/]*)|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/;
/** The final letters of the sequences that move the cursor to another line, scroll or clear the screen. */
const MOVES_CURSOR = /[ABEFHJLMSTdfrsu]/;
const ALTERNATE_SCREEN_MODES = ["47", "1047", "1049"];
/** Line wrap and the cursor. Every other mode starts off. */
const MODES_ON_BY_DEFAULT = ["7", "25"];

const CANCEL_SEQUENCE = "\x18";
const RESET_KEY_REPORTS = "\x1b[>4;0m";
const RESET_COLOUR = "\x1b[0m";
/** Resetting the margins moves the cursor, so it is saved and restored. */
const RESET_MARGINS = "\x1b7\x1b[r\x1b8";

export type WatchedScreen = ReturnType<typeof createScreen>;

export function createScreen() {
  const changedModes = new Set<string>();
  /** For each setting, the sequence that resets it, or "" while it is at its default. */
  const resets = new Map<"keys" | "colour" | "margins", string>();
  /** The extended keyboard protocol keeps a stack of settings. */
  let keyboardDepth = 0;
  let unfinished = "";
  let isDrawing = false;
  let isAtLineStart = true;

  function setMode(mode: string, isOn: boolean): void {
    const isDefault = isOn === MODES_ON_BY_DEFAULT.includes(mode);
    if (isDefault) changedModes.delete(mode);
    else changedModes.add(mode);
    isDrawing ||= ALTERNATE_SCREEN_MODES.includes(mode);
  }

  function applySequence(prefix: string, parameters: string, final: string): void {
    const command = prefix + final;
    if (command === "?h" || command === "?l") {
      for (const mode of parameters.split(";")) setMode(mode, final === "h");
    } else if (command === ">u") {
      keyboardDepth++;
    } else if (command === "<u") {
      keyboardDepth = Math.max(0, keyboardDepth - Number(parameters || 1));
    } else if (command === ">m") {
      resets.set("keys", /^4;[12]/.test(parameters) ? RESET_KEY_REPORTS : "");
    } else if (final === "m") {
      resets.set("colour", /^0*$/.test(parameters) ? "" : RESET_COLOUR);
    } else if (!prefix) {
      if (final === "r") resets.set("margins", parameters ? RESET_MARGINS : "");
      isDrawing ||= MOVES_CURSOR.test(final);
    }
  }

  return {
    onOutput(bytes: Buffer): void {
      const text = unfinished + bytes.toString("latin1");
      for (const [, prefix = "", parameters = "", final = "", short] of text.matchAll(CONTROL_SEQUENCE)) {
        if (short) isDrawing = true;
        else applySequence(prefix, parameters, final);
      }

      const rest = UNFINISHED.exec(text)?.[0] ?? "";
      // Of a long control string, such as an image, only the ends matter.
      unfinished = rest.length > 256 ? rest.slice(0, 2) + rest.slice(-1) : rest;
      const plain = text.slice(-256).replace(CONTROL_SEQUENCE, "");
      if (plain) isAtLineStart = plain.endsWith("\n");
    },
    /** The program moves the cursor about, so a line that it does not know of would shift all that it draws. */
    isDrawing: () => isDrawing,
    isAtLineStart: () => isAtLineStart,
    isBetweenSequences: () => unfinished === "",
    /** Undoes what a program that was killed has left switched on. It is empty after one that cleaned up. */
    buildReset: (): string =>
      [
        unfinished.startsWith("\x1b") ? CANCEL_SEQUENCE : "",
        keyboardDepth > 0 ? `\x1b[<${keyboardDepth}u` : "",
        ...[...changedModes].map((mode) => `\x1b[?${mode}${MODES_ON_BY_DEFAULT.includes(mode) ? "h" : "l"}`),
        ...resets.values(),
      ].join(""),
  };
}
