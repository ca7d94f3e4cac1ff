import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import { parseJson } from "../core/records.ts";
import type { Redactor } from "../core/redact.ts";
import { isRecord } from "../core/schema.ts";
import { readText } from "../core/text.ts";
import { type Lesson, validateRecord } from "./lesson.ts";
import { m } from "./messages.ts";

const FORMAT_VERSION = 1;
const MAX_BYTES = 256 * 1024 * 1024;
const MOST_PROBLEMS = 10;

/** Reads JSON Lines of lessons, and stops after a few bad lines. */
export async function readLessonFile(path: string, redactor: Redactor) {
  const records: ReturnType<typeof validateRecord>[] = [];
  const problems: Phrase[] = [];
  for (const [index, line] of (await readText(path, MAX_BYTES)).text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    try {
      const value = parseJson(line.trim());
      if (value === undefined) throw new Failure("invalid_input", m.notJson);
      if (isRecord(value) && Number(value.formatVersion) > FORMAT_VERSION)
        throw new Failure("invalid_input", m.newerRecord);
      records.push(validateRecord(value, redactor));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (problems.push(m.badLine(path, index + 1, error.text)) === MOST_PROBLEMS) break;
    }
  }
  return { records, problems };
}

/** One line of such a file. Whether it was confirmed is for each store's own people to say. */
export const toExportRecord = ({
  imported: _imported,
  confirmed: _confirmed,
  twinOf: _twinOf,
  ...record
}: Lesson): object => ({
  formatVersion: FORMAT_VERSION,
  ...record,
});
