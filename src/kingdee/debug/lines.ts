// Undoes what loggers and chat windows do to a trace: colours, JSON strings, and many lines joined into one.

import { stripVTControlCharacters } from "node:util";
import { shorten } from "../../core/shorten.ts";
import { findExceptionStart } from "./trace-lines.ts";

const MAX_NESTING = 3;
const MAX_KEPT = 600;

/** A trace inside a JSON string, or Chinese written as \uXXXX. */
const ESCAPED = /\\(?:tat |n *(?:at|在|File|Caused by:) |u[4-9][\da-f]{3})|"\s+(?:at|在) \w/i;
/** An escape, a key or a quote. Keys are dropped, except for an error code's, whose value means nothing without it. */
const JSON_PART = /\\(u[\da-f]{4}|.)|"(\w{0,20}code)"\s*:\s*"?|"[\w@.-]{1,40}"\s*:|"/gi;
/** The level, stream or time of a JSON record, which would otherwise seem part of a message. */
const LABEL = /^(?:[\w.-]+|\d{4}-\S+)$/;
const JSON_RECORD = /^\s*\[*\{\s*"/;

/** One frame follows another on the same line, as in "B.java:12) at c.D.e(". Syslog writes a line end as #012. */
const FLATTENED = /[)\d](?:\s|#01[125]){1,12}(?:at|在) [\w$/]{1,60}\.[\w$./<>`]{1,300}\(/;
/** The space before a frame or a "Caused by", which stands where a line end was. */
const BEFORE_FRAME = /\s(?=(?:at|在) [\w$/]{1,60}\.[\w$./<>`]{1,300}\(|Caused by: |Suppressed: |--- \S)/;
/** A logger's prefix that ends with the thread, as "ERROR [stderr] (task-1) " does. Its bracket ends no frame. */
const THREAD_PREFIX = / \([A-Za-z][^()]{0,80}\)\s*$/;

const CONTROLS: Record<string, string> = { n: "\n", r: "", t: "\t" };

/** The lines that one line of a log stands for: itself without colours, or the lines of the JSON strings in it. */
export function unfoldLine(raw: string, depth = 0): string[] {
  const line = raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw;
  if (depth === MAX_NESTING || !holdsJson(line)) return splitFlattenedTrace(line);
  return line
    .replace(JSON_PART, replaceJsonPart)
    .split("\n")
    .filter(isWorthReading)
    .flatMap((part) => unfoldLine(part, depth + 1));
}

function holdsJson(line: string): boolean {
  const mayBeJson = line.includes("\\") || line.includes('":');
  return mayBeJson && (ESCAPED.test(line) || JSON_RECORD.test(line));
}

/** Each JSON value gets a line of its own: `"errorCode":"E1"` becomes the line `errorCode: E1`. */
function replaceJsonPart(_: string, escaped?: string, codeKey?: string): string {
  if (escaped) return decodeEscape(escaped);
  return codeKey ? `\n${codeKey}: ` : "\n";
}

function isWorthReading(value: string): boolean {
  if (!/\p{L}/u.test(value)) return false;
  return !LABEL.test(value) || /Exception|Error$/.test(value);
}

/** A chat window or syslog puts a whole trace on one line. */
function splitFlattenedTrace(line: string): string[] {
  if (!line.includes("(") || !FLATTENED.test(line)) return [line];
  const parts = line.replace(/#01[125]/g, " ").split(BEFORE_FRAME);
  const [start = ""] = parts;
  const isPrefixedFrame = parts.length === 2 && THREAD_PREFIX.test(start) && findExceptionStart(start) < 0;
  return isPrefixedFrame ? [line] : parts;
}

const decodeEscape = (text: string) =>
  text.length > 1 ? String.fromCharCode(Number.parseInt(text.slice(1), 16)) : (CONTROLS[text] ?? text);

/** Text to remember. It is a copy, since a slice would keep the whole piece of the log in memory. */
export const copyShortened = (text: string, most = MAX_KEPT): string => Buffer.from(shorten(text, most)).toString();
