// Which lines of a command's output are worth a place on the screen.

import { joinPatterns } from "../core/patterns.ts";
import { shorten } from "../core/shorten.ts";
import { escapeControls } from "./escape.ts";
import type { ScreenRow } from "./rows.ts";
import type { Theme } from "./theme.ts";

/** Stands in an excerpt for lines that are left out. */
export const GAP = "…";

const ERROR_LINES = 10;
/** Runners and compilers end with their totals. */
const CLOSING_LINES = 4;
/** The source line, or the values that differed, usually follow the line that names an error. */
const FOLLOWING_LINES = 2;
const LINE_LENGTH = 300;

const MENTIONS_AN_ERROR = joinPatterns([
  /\b(?:[Ee]rror|ERROR|ERR!|FAIL|FAILED|FAILURE|[Ff]ailed|[Ff]atal|FATAL|panic|panicked|not ok)\b/,
  /\w(?:Error|Exception)\b|[✗✖]|^\s*×|^E {3}|错误|失败|异常/,
]);
/** A test that passed, or a frame of a stack, may have "error" in its name. */
const NOT_AN_ERROR = /^\s*(?:ok \d|[✓✔√]|PASS\b|at |# Subtest)|\bPASSED\b|\bErrors: 0\b/;

const splitLines = (output: string) => output.split("\n").filter((line) => line.trim());

/** The end of the output, after a gap where there is more. */
export function pickLastLines(output: string, count: number): string[] {
  const lines = splitLines(output.slice(-64 * 1024));
  return lines.length <= count + 1 ? lines : [GAP, ...lines.slice(-count)];
}

/** The first lines that name a fault, each with what follows it, and then the last lines. */
export function pickErrorLines(output: string): string[] {
  const lines = splitLines(output);
  const chosen = new Set<number>();
  // A runner repeats each failure in its summary.
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (chosen.size >= ERROR_LINES) break;
    const start = line.slice(0, LINE_LENGTH);
    if (!MENTIONS_AN_ERROR.test(start) || NOT_AN_ERROR.test(start) || seen.has(start)) continue;
    seen.add(start);
    chosen.add(index);
    for (let next = index + 1; next <= index + FOLLOWING_LINES; next++) {
      if (NOT_AN_ERROR.test(lines[next - 1] ?? "")) break;
      chosen.add(next);
    }
  }
  if (lines.length <= ERROR_LINES + CLOSING_LINES) return lines;
  const closing = lines.length - (chosen.size ? CLOSING_LINES : ERROR_LINES);
  const isShown = (index: number) => index < 0 || index >= closing || chosen.has(index);
  return lines.flatMap((line, index) => {
    if (isShown(index)) return line;
    if (!isShown(index - 1)) return [];
    return isShown(index + 1) ? line : GAP;
  });
}

/** With `cut`, a line that is wider than the screen is cut off instead of wrapped. */
export function drawOutput(lines: readonly string[], { muted }: Theme, { cut }: { cut: boolean }): ScreenRow[] {
  return lines.map((line) => {
    const text = escapeControls(shorten(line, LINE_LENGTH));
    return { mark: `  ${muted("│")} `, text: cut || line === GAP ? muted(text) : text, cut };
  });
}

/** The latest output of each running command, by the id of its call. */
export class RunningOutput {
  static readonly #KEPT = 256 * 1024;
  readonly #texts = new Map<string, string>();

  add({ id, text }: { id: string; text: string }): void {
    const all = this.get(id) + text;
    const kept = RunningOutput.#KEPT;
    this.#texts.set(id, all.length > 2 * kept ? all.slice(all.indexOf("\n", all.length - kept) + 1) : all);
  }

  get(id: string): string {
    return this.#texts.get(id) ?? "";
  }

  /** Gives a call's output, and forgets it. */
  take(id: string): string {
    const text = this.get(id);
    this.#texts.delete(id);
    return text;
  }
}
