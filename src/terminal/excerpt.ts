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
const KEPT_OUTPUT = 256 * 1024;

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

/** The first lines that mention an error, each with what follows it, and then the last lines. */
export function pickErrorLines(output: string): string[] {
  const lines = splitLines(output);
  if (lines.length <= ERROR_LINES + CLOSING_LINES) return lines;

  const errorIndexes = findErrorIndexes(lines);
  const closingStart = lines.length - (errorIndexes.size > 0 ? CLOSING_LINES : ERROR_LINES);
  const isShown = (index: number) => index < 0 || index >= closingStart || errorIndexes.has(index);
  return lines.flatMap((line, index) => {
    if (isShown(index)) return line;
    if (!isShown(index - 1)) return [];
    // A gap of one line would take as much room as the line itself.
    return isShown(index + 1) ? line : GAP;
  });
}

function findErrorIndexes(lines: string[]): Set<number> {
  const indexes = new Set<number>();
  // A runner repeats each failure in its summary.
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (indexes.size >= ERROR_LINES) break;
    const start = line.slice(0, LINE_LENGTH);
    const isError = MENTIONS_AN_ERROR.test(start) && !NOT_AN_ERROR.test(start);
    if (!isError || seen.has(start)) continue;

    seen.add(start);
    indexes.add(index);
    for (let next = index + 1; next <= index + FOLLOWING_LINES; next++) {
      if (NOT_AN_ERROR.test(lines[next - 1] ?? "")) break;
      indexes.add(next);
    }
  }
  return indexes;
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
  readonly #texts = new Map<string, string>();

  add({ id, text }: { id: string; text: string }): void {
    const all = this.get(id) + text;
    // Cutting only at twice the size keeps the copying rare.
    const isTooLong = all.length > 2 * KEPT_OUTPUT;
    this.#texts.set(id, isTooLong ? all.slice(all.indexOf("\n", all.length - KEPT_OUTPUT) + 1) : all);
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
