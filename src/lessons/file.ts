// The JSON Lines files that `kcode lessons export` writes and `import` reads.
import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import { parseJson } from "../core/records.ts";
import type { Redactor } from "../core/redact.ts";
import { isRecord } from "../core/schema.ts";
import { readText } from "../core/text.ts";
import { type Lesson, type ValidLessonRecord, validateRecord } from "./lesson.ts";
import { m } from "./messages.ts";

const FORMAT_VERSION = 1;
const MAX_BYTES = 256 * 1024 * 1024;
const MOST_PROBLEMS = 10;

/** Reads JSON Lines of lessons, and stops after a few bad lines. */
export async function readLessonFile(path: string, redactor: Redactor) {
  const records: ValidLessonRecord[] = [];
  const problems: Phrase[] = [];
  const lines = (await readText(path, MAX_BYTES)).text.split(/\r\n?|\n/);

  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    try {
      records.push(parseLine(line, redactor));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push(m.badLine(path, index + 1, error.text));
      if (problems.length === MOST_PROBLEMS) break;
    }
  }
  return { records, problems };
}

function parseLine(line: string, redactor: Redactor): ValidLessonRecord {
  const value = parseJson(line.trim());
  if (value === undefined) throw new Failure("invalid_input", m.notJson);
  const isNewer = isRecord(value) && Number(value.formatVersion) > FORMAT_VERSION;
  if (isNewer) throw new Failure("invalid_input", m.newerRecord);
  return validateRecord(value, redactor);
}

/** One line of such a file. Whether a lesson is confirmed is for each store's own people to say, so that is left out. */
export function toExportRecord(lesson: Lesson): object {
  const { imported: _imported, confirmed: _confirmed, twinOf: _twin, ...record } = lesson;
  return { formatVersion: FORMAT_VERSION, ...record };
}
