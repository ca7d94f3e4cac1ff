import type { UncheckedFile } from "../findings/report.ts";
import { type FileInspection, inspect } from "./inspect.ts";
import type { CodeLanguage } from "./languages.ts";
import { m } from "./messages.ts";
import { type ParsedFile, parseSource } from "./model/parse.ts";
import type { Stored } from "./model/stored.ts";
import type { Setting } from "./setting.ts";

/** One file to check. */
export interface CheckJob {
  path: string;
  language: CodeLanguage;
  isSnippet?: boolean;
  /** Undefined where the file is not plugin code after all. */
  read(): Promise<Content | undefined>;
}

interface Content {
  text: string;
  /** With it, only what is new since then counts. */
  before?: string;
  stored?: Stored;
}

/** A file that has been read. */
export type Loaded = CheckJob & Content;

export interface Unchecked extends UncheckedFile {
  /** It failed in the same way before the change. */
  isOld?: boolean;
}

export interface CheckOutcome extends Partial<FileInspection> {
  unchecked?: Unchecked;
  /** The path of a file that turned out not to be plugin code. */
  skipped?: string;
}

export async function checkOne(
  { path, language, text, before }: Loaded,
  parsed: ParsedFile,
  { rules, context }: Setting,
): Promise<CheckOutcome> {
  const { faultLine } = parsed;
  const unchecked = faultLine ? { path, reason: m.syntaxError(faultLine) } : undefined;
  if (!before) return { ...(await inspect(parsed, rules, context)), unchecked };

  const kept = (await import("./changed-lines.ts")).keptLines(before, text);
  const old = await parseSource({ path, language, text: before }, false);
  const isOld = Boolean(faultLine && old.faultLine && kept.has(faultLine));
  return {
    ...(await inspect(parsed, rules, context, { parsed: old, kept })),
    unchecked: unchecked && { ...unchecked, isOld },
  };
}
