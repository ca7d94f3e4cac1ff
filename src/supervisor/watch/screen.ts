// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what it looks for

const CONTROL = /\x1b\[([?<>=]?)([\d;]*)([a-zA-Z])|\x1b([78M])/g;
/** A control sequence, a control string or a UTF-8 character that is still missing its end. */
const UNFINISHED =
  /(?:\x1b(?:\[[0-?]*[ -/]*|[\]P_^][^\x07\x1b]*\x1b?|[ -/]*)|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/;
const MOVES_CURSOR = /[ABEFHJLMSTdfrsu]/;
const ALTERNATE_SCREENS = ["47", "1047", "1049"];
/** Line wrap and the cursor. Every other mode starts off. */
const ON_BY_DEFAULT = ["7", "25"];

export type WatchedScreen = ReturnType<typeof createScreen>;

/** What a program's output has done to the terminal: when kcode may write there too, and what must be undone. */
export function createScreen() {
  const changedModes = new Set<string>();
  let unfinished = "";
  let keyboards = 0;
  const undo = new Map<string, string>();
  let draws = false;
  let atLineStart = true;

  function control(prefix: string, parameters: string, final: string) {
    if (prefix === "?" && /[hl]/.test(final)) {
      for (const mode of parameters.split(";")) {
        if ((final === "h") === ON_BY_DEFAULT.includes(mode)) changedModes.delete(mode);
        else changedModes.add(mode);
        draws ||= ALTERNATE_SCREENS.includes(mode);
      }
    } else if (final === "u" && prefix === ">") keyboards++;
    else if (final === "u" && prefix === "<") keyboards = Math.max(0, keyboards - Number(parameters || 1));
    else if (final === "m" && prefix === ">") undo.set("keys", /^4;[12]/.test(parameters) ? "\x1b[>4;0m" : "");
    else if (final === "m") undo.set("colour", /^0*$/.test(parameters) ? "" : "\x1b[0m");
    else if (!prefix) {
      if (final === "r") undo.set("margins", parameters ? "\x1b7\x1b[r\x1b8" : "");
      draws ||= MOVES_CURSOR.test(final);
    }
  }

  return {
    saw(bytes: Buffer): void {
      const text = unfinished + bytes.toString("latin1");
      for (const [, prefix = "", parameters = "", final = "", short] of text.matchAll(CONTROL)) {
        if (short) draws = true;
        else control(prefix, parameters, final);
      }
      const rest = UNFINISHED.exec(text)?.[0] ?? "";
      // Of a long string, such as an image, only the ends matter.
      unfinished = rest.length > 256 ? rest.slice(0, 2) + rest.slice(-1) : rest;
      const plain = text.slice(-256).replace(CONTROL, "");
      if (plain) atLineStart = plain.endsWith("\n");
    },
    /** It moves the cursor about, so a line that it does not know of would shift all that it draws. */
    draws: () => draws,
    atLineStart: () => atLineStart,
    betweenSequences: () => unfinished === "",
    /** Undoes what a program that was killed has left switched on. Empty after one that cleaned up. */
    restoration: (): string =>
      [
        unfinished.startsWith("\x1b") ? "\x18" : "",
        keyboards ? `\x1b[<${keyboards}u` : "",
        ...[...changedModes].map((mode) => `\x1b[?${mode}${ON_BY_DEFAULT.includes(mode) ? "h" : "l"}`),
        ...undo.values(),
      ].join(""),
  };
}
