import { isRecord } from "../../core/schema.ts";

export interface MarkdownDocument {
  /** Every scalar is a string. */
  header: Record<string, unknown>;
  body: string;
  /** The first line of each part of the header that could not be understood. */
  unreadable: string[];
}

/** The lines between two `---` at the start of a file. There may be none. */
const HEADER = /^\s*---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)/s;
const HEADER_START = /^\s*---[ \t]*\n[\w-]+:/;
const BEFORE_A_KEY = /\n(?=[\w-]+[ \t]*:)/;
const KEY_AND_VALUE = /^([\w-]+)[ \t]*:(.*)$/s;

/** One line that starts with a letter or a digit, and has no comment. */
const PLAIN_WORDS = /^[\p{L}\p{N}][^#\n]*$/u;
const SIMPLE_QUOTATION = /^"([^"\\\n]*)"$/;
const MAX_HEADER_LENGTH = 64 * 1024;

/**
 * Splits a Markdown file into its header and body. Real headers are often not quite YAML, so each key stands alone.
 * Only the `wanted` keys are parsed: the others are most of a real header, and YAML is slow.
 */
export async function parseDocument(text: string, wanted: readonly string[]): Promise<MarkdownDocument> {
  const [whole = "", source = ""] = text.match(HEADER) ?? [];
  const body = text.slice(whole.length).trim();
  const isUnclosed = !whole && HEADER_START.test(text);
  if (isUnclosed) return { header: {}, body, unreadable: ["---"] };
  if (source.length > MAX_HEADER_LENGTH) return { header: {}, body, unreadable: [takeFirstLine(source)] };

  const header: MarkdownDocument["header"] = {};
  const unreadable: string[] = [];
  const entries = source.trim() ? source.split(BEFORE_A_KEY) : [];
  for (const entry of entries) {
    const { fields, isUnderstood } = await parseEntry(entry, wanted);
    Object.assign(header, fields);
    if (!isUnderstood) unreadable.push(takeFirstLine(entry));
  }

  // With no key at all, the dashes may be horizontal rules around part of the prompt.
  const isHeader = unreadable.length === 0 || Object.keys(header).length > 0;
  return { header, body: isHeader ? body : text.trim(), unreadable };
}

/** `entry` is a key with all the lines of its value, or whatever stands before the first key. */
async function parseEntry(entry: string, wanted: readonly string[]) {
  const [, key, rest = ""] = entry.match(KEY_AND_VALUE) ?? [];
  if (!key) {
    const fields = await parseYaml(entry);
    return { fields, isUnderstood: fields !== undefined };
  }

  // A value that starts on the next line keeps that line break, and so is never taken for plain words.
  const value = rest.trimEnd().replace(/^[ \t]+/, "");
  const plain = !wanted.includes(key) || isLiteralText(key, value) ? value : value.match(SIMPLE_QUOTATION)?.[1];
  if (plain !== undefined) return { fields: { [key]: plain }, isUnderstood: true };

  const fields = await parseYaml(`${key}: ${rest}`);
  if (fields) return { fields, isUnderstood: true };
  // One complete line that is no YAML, such as `description: @file helper`, still means its own words.
  return { fields: { [key]: value }, isUnderstood: !value.includes("\n") && isClosed(value) };
}

/** `description: Step: two` and `argument-hint: [file]` mean those very words, whatever YAML would make of them. */
function isLiteralText(key: string, value: string): boolean {
  if (PLAIN_WORDS.test(value)) return true;
  const isProse = key === "argument-hint" || key === "description";
  return isProse && /^[[{].*$/.test(value) && isClosed(value);
}

async function parseYaml(source: string): Promise<Record<string, unknown> | undefined> {
  const { parse } = await import("yaml");
  try {
    const value: unknown = parse(source, {
      schema: "failsafe",
      uniqueKeys: false,
      logLevel: "error",
      prettyErrors: false,
    });
    // A comment alone gives nothing, and is no fault.
    if (!value) return {};
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const CLOSERS: Record<string, string> = { "[": "]", "{": "}", '"': '"' };

/** Whether a bracket or a quote that the value starts with is closed again. */
const isClosed = (value: string) => value.includes(CLOSERS[value.charAt(0)] ?? "", 1);

const takeFirstLine = (text: string) => text.trim().slice(0, 60).split("\n")[0] ?? "";

export const parseText = (value: unknown): string | undefined =>
  (typeof value === "string" && value.trim()) || undefined;

const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
export const parseFlag = (value: unknown): boolean | undefined => FLAGS[String(value).toLowerCase()];

/** A YAML list, or words apart by commas or spaces. `Bash(git add:*)` is one word. */
export const parseList = (value: unknown): unknown =>
  typeof value === "string" ? (value.match(/[^\s,([\]]+(?:\([^)]*\))?/g) ?? []) : value;
