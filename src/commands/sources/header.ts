import { isRecord } from "../../core/schema.ts";

export interface MarkdownDocument {
  /** Every scalar is a string. */
  header: Record<string, unknown>;
  body: string;
  /** The first line of each part of the header that could not be understood. */
  unreadable: string[];
}

const HEADER = /^\s*---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)/s;
const ENTRY = /^([\w-]+)[ \t]*:(.*)$/s;
const WORDS = /^[\p{L}\p{N}][^#\n]*$/u;
const QUOTED = /^"([^"\\\n]*)"$/;
const MAX_HEADER_LENGTH = 64 * 1024;

/**
 * Splits a Markdown file into its header and body. Real headers are often not quite YAML, so each key stands alone.
 * Only the `wanted` keys are parsed: the others are most of a real header, and YAML is slow.
 */
export async function parseDocument(text: string, wanted: readonly string[]): Promise<MarkdownDocument> {
  const [whole = "", source = ""] = text.match(HEADER) ?? [];
  const body = text.slice(whole.length).trim();
  if (!whole && /^\s*---[ \t]*\n[\w-]+:/.test(text)) return { header: {}, body, unreadable: ["---"] };
  if (source.length > MAX_HEADER_LENGTH) return { header: {}, body, unreadable: [firstLine(source)] };
  const header: MarkdownDocument["header"] = {};
  const unreadable: string[] = [];
  for (const entry of source.trim() ? source.split(/\n(?=[\w-]+[ \t]*:)/) : []) {
    const [, key, rest = ""] = entry.match(ENTRY) ?? [];
    // A value that starts on the next line keeps that line break, and so is never taken for plain words.
    const value = rest.trimEnd().replace(/^[ \t]+/, "");
    const plain = key && (!wanted.includes(key) || isText(key, value) ? value : value.match(QUOTED)?.[1]);
    const parsed = key && plain !== undefined ? { [key]: plain } : await parseYaml(key ? `${key}: ${rest}` : entry);
    Object.assign(header, parsed ?? (key && { [key]: value }));
    if (!parsed && (!key || value.includes("\n") || !isClosed(value))) unreadable.push(firstLine(entry));
  }
  // With no key at all, the dashes may be rules around part of the prompt.
  const isHeader = unreadable.length === 0 || Object.keys(header).length > 0;
  return { header, body: isHeader ? body : text.trim(), unreadable };
}

/** `description: Step: two` and `argument-hint: [file]` mean those very words, whatever YAML would make of them. */
const isText = (key: string, value: string) =>
  WORDS.test(value) || (["argument-hint", "description"].includes(key) && /^[[{].*$/.test(value) && isClosed(value));

async function parseYaml(source: string): Promise<Record<string, unknown> | undefined> {
  const { parse } = await import("yaml");
  try {
    const value: unknown = parse(source, {
      schema: "failsafe",
      uniqueKeys: false,
      logLevel: "error",
      prettyErrors: false,
    });
    return isRecord(value) ? value : value ? undefined : {};
  } catch {
    return undefined;
  }
}

const CLOSERS: Record<string, string> = { "[": "]", "{": "}", '"': '"' };
const isClosed = (value: string) => value.includes(CLOSERS[value.charAt(0)] ?? "", 1);

const firstLine = (text: string) => text.trim().slice(0, 60).split("\n")[0] ?? "";

export const parseText = (value: unknown): string | undefined =>
  (typeof value === "string" && value.trim()) || undefined;

const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
export const parseFlag = (value: unknown): boolean | undefined => FLAGS[String(value).toLowerCase()];

/** A YAML list, or words apart by commas or spaces. `Bash(git add:*)` is one word. */
export const parseList = (value: unknown): unknown =>
  typeof value === "string" ? (value.match(/[^\s,([\]]+(?:\([^)]*\))?/g) ?? []) : value;
