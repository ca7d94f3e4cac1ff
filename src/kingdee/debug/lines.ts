import { stripVTControlCharacters } from "node:util";
import { shorten } from "../../core/shorten.ts";

const MAX_NESTING = 3;
const MAX_KEPT = 600;

/** A trace inside a JSON string, or Chinese written as \uXXXX. */
const ESCAPED = /\\(?:tat |n *(?:at|在|File|Caused by:) |u[4-9][\da-f]{3})|"\s+(?:at|在) \w/i;
/** An escape, a key or a quote. Of the keys only an error code's stays, since its value means nothing without it. */
const JSON_PART = /\\(u[\da-f]{4}|.)|"(\w{0,20}code)"\s*:\s*"?|"[\w@.-]{1,40}"\s*:|"/gi;
/** The level, stream or time of a JSON record, which would otherwise seem part of a message. */
const LABEL = /^(?:[\w.-]+|\d{4}-\S+)$/;
const FLATTENED = /[)\d](?:\s|#01[125]){1,12}(?:at|在) [\w$/]{1,60}\.[\w$./<>`]{1,300}\(/;
const BEFORE_FRAME = /\s(?=(?:at|在) [\w$/]{1,60}\.[\w$./<>`]{1,300}\(|Caused by: |Suppressed: |--- \S)/;
const CONTROLS: Record<string, string> = { n: "\n", r: "", t: "\t" };

/** The lines that one line of a log stands for: itself without colours, or the lines of the JSON strings in it. */
export function unfoldLine(raw: string, depth = 0): string[] {
  const line = raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw;
  const mayBeJson = line.includes("\\") || line.includes('":');
  if (!mayBeJson || depth === MAX_NESTING) return splitFlattenedTrace(line);
  if (!ESCAPED.test(line) && !/^\s*\[*\{\s*"/.test(line)) return splitFlattenedTrace(line);
  return line
    .replace(JSON_PART, (_, escaped?: string, code?: string) =>
      escaped ? decodeEscape(escaped) : code ? `\n${code}: ` : "\n",
    )
    .split("\n")
    .filter((part) => /\p{L}/u.test(part) && (!LABEL.test(part) || /Exception|Error$/.test(part)))
    .flatMap((part) => unfoldLine(part, depth + 1));
}

/** A chat window or syslog puts a whole trace on one line. */
const splitFlattenedTrace = (line: string) =>
  line.includes("(") && FLATTENED.test(line) ? line.replace(/#01[125]/g, " ").split(BEFORE_FRAME) : [line];

const decodeEscape = (text: string) =>
  text.length > 1 ? String.fromCharCode(Number.parseInt(text.slice(1), 16)) : (CONTROLS[text] ?? text);

/** Text to remember. It is a copy, since a slice would keep the whole piece of the log in memory. */
export const copyShortened = (text: string, most = MAX_KEPT): string => Buffer.from(shorten(text, most)).toString();
