// The JSON files in which kcode stores its own state. Each has a `formatVersion`, and is checked when it is read.

import { readFile } from "node:fs/promises";
import { writeAtomic } from "./atomic.ts";
import { Failure, ifMissing } from "./failure.ts";
import { m } from "./messages.ts";
import { compile, isRecord, type Schema, type Validator } from "./schema.ts";
import { describeValidationErrors } from "./validation-errors.ts";

/** A kind of JSON file that kcode stores. A change of shape needs a new version and a migration. */
export interface RecordFormat<T> {
  version: number;
  schema: Schema<T>;
}

/** Compiling a schema takes longer than checking a record, and a listing reads hundreds. */
const validators = new WeakMap<object, Validator<unknown>>();

function findValidator<T>({ schema }: RecordFormat<T>): Validator<T> {
  if (!validators.has(schema)) validators.set(schema, compile(schema));
  return validators.get(schema) as Validator<T>;
}

/** Gives undefined where there is no file. A file that is damaged, or from a newer kcode, is an error and is kept. */
export async function readRecord<T>(path: string, format: RecordFormat<T>): Promise<T | undefined> {
  const source = await readFile(path, "utf8").catch(ifMissing);
  if (source === undefined) return undefined;

  const stored = parseJson(source);
  if (!isRecord(stored)) throw new Failure("damaged_state", m.damaged(path, "JSON"));
  const { formatVersion, ...value } = stored;
  if (Number(formatVersion) > format.version) throw new Failure("damaged_state", m.newerFormat(path));
  if (formatVersion !== format.version) throw new Failure("damaged_state", m.damaged(path, "formatVersion"));

  const result = findValidator(format).validate(value);
  if (!result.ok) throw new Failure("damaged_state", m.damaged(path, describeValidationErrors(result.errors)));
  return result.value;
}

export const writeRecord = <T extends object>(path: string, format: RecordFormat<T>, value: T): Promise<void> =>
  writeAtomic(path, `${JSON.stringify({ formatVersion: format.version, ...value })}\n`, 0o600);

/** Undefined for text that is not JSON. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
