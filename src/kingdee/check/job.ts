import type { UncheckedFile } from "../findings/report.ts";
import { type FileInspection, inspectFile } from "./inspect.ts";
import type { CodeLanguage } from "./languages.ts";
import { m } from "./messages.ts";
import { parseSource } from "./parser/parse.ts";
import type { ParserPool } from "./parser/pool.ts";
import type { RuleSet } from "./rule-sets.ts";

/** One file to check. */
export interface CheckJob {
  path: string;
  language: CodeLanguage;
  isSnippet?: boolean;
  /**
   * Gives undefined if the file turns out not to be plugin code. `before` is its text before a change, and with it
   * only the findings that are new since then count.
   */
  read(): Promise<{ text: string; before?: string } | undefined>;
}

export interface UncheckedSource extends UncheckedFile {
  /** The file had the same syntax error before the change. */
  isOld?: boolean;
}

export interface CheckOutcome extends Partial<FileInspection> {
  unchecked?: UncheckedSource;
  /** The path of a file that turned out not to be plugin code. */
  skipped?: string;
}

/** Reads a file, parses it and runs its language's rules on it. */
export async function checkFile(
  { path, language, isSnippet, read }: CheckJob,
  ruleSets: Promise<Map<CodeLanguage, RuleSet>>,
  pool: ParserPool,
): Promise<CheckOutcome> {
  const content = await read();
  if (!content) return { skipped: path };

  const { text, before } = content;
  const parsed = await parseSource({ path, language, text }, { isSnippet, pool });
  const { rules, context } = (await ruleSets).get(language) as RuleSet;
  const { errorLine } = parsed;
  const unchecked = errorLine ? { path, reason: m.syntaxError(errorLine) } : undefined;
  if (!before) return { ...inspectFile(parsed, rules, context), unchecked };

  const keptLines = (await import("./changed-lines.ts")).mapKeptLines(before, text);
  const old = await parseSource({ path, language, text: before }, { pool });
  const isOld = Boolean(errorLine && old.errorLine && keptLines.has(errorLine));
  return {
    ...inspectFile(parsed, rules, context, { parsed: old, keptLines }),
    unchecked: unchecked && { ...unchecked, isOld },
  };
}
