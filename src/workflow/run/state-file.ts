// A run's state file, run.json. Its checksum (`seal`) shows an edit by anything else, and a compressed backup undoes
// it.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { deflateSync, inflate } from "node:zlib";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, ifMissing } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { parseJson, type RecordFormat, readRecord } from "../../core/records.ts";
import { compile, isRecord, obj, str } from "../../core/schema.ts";
import { m } from "./messages.ts";
import { RUN, type Run } from "./record.ts";

const FORMAT = { version: 2, schema: obj({ seal: str(), run: RUN }) };

type StateFormat<T> = RecordFormat<{ seal: string; run: T }>;

const computeChecksum = (json: string) => sha256(`kcode run ${json}`);
const locateBackup = (path: string) => join(dirname(path), "last-written.z");
const readIfThere = (path: string) => readFile(path).catch(ifMissing);

/** Every tool call looks at the state several times, so bytes that were just read or written are not checked again. */
export class StateFiles {
  #last: { run: Run; bytes: Buffer } | undefined;

  /** "outdated" is a run that an earlier release stored, and that must be migrated first. */
  async read(path: string): Promise<{ run: Run; edited: boolean } | "outdated" | undefined> {
    const last = this.#last;
    const bytes = await readIfThere(path);
    if (last && bytes?.equals(last.bytes)) return { run: last.run, edited: false };
    const head = bytes?.toString("utf8", 0, 100) ?? (await unpackBackup(path)) ?? "";
    if (/^\s*\{\s*"formatVersion":\s*1\b/.test(head)) return "outdated";
    const found = await readStateFile(path, FORMAT);
    if (found) this.#serialise(found.run);
    return found;
  }

  async write(path: string, run: Run): Promise<void> {
    const bytes = this.#serialise(run);
    await writeAtomic(locateBackup(path), deflateSync(bytes, { level: 1 }), 0o600);
    await writeAtomic(path, bytes, 0o600);
  }

  /** Whether the file holds exactly this run. */
  async holds(path: string, run: Run): Promise<boolean> {
    return (await readIfThere(path))?.equals(this.#serialise(run)) ?? false;
  }

  #serialise(run: Run): Buffer {
    if (this.#last?.run === run) return this.#last.bytes;
    const json = JSON.stringify(run);
    const bytes = Buffer.from(`{"formatVersion":${FORMAT.version},"seal":"${computeChecksum(json)}","run":${json}}\n`);
    this.#last = { run, bytes };
    return bytes;
  }
}

/** `edited` says that the file is not what kcode wrote; the run is then what it did write last. */
export async function readStateFile<T>(path: string, format: StateFormat<T>) {
  const stored = await readRecord(path, format);
  if (stored && isIntact(stored)) return { run: stored.run, edited: false };
  const run = await readBackup(path, format);
  if (stored && !run) throw new Failure("damaged_state", m.edited(path));
  return run && { run, edited: stored !== undefined };
}

const isIntact = ({ seal, run }: { seal: string; run: unknown }) => seal === computeChecksum(JSON.stringify(run));

/** The backup is the state file's own text, so it has the same format and version. */
async function readBackup<T>(path: string, format: StateFormat<T>): Promise<T | undefined> {
  const text = await unpackBackup(path);
  if (text === undefined) return undefined;
  const stored = parseJson(text);
  const { formatVersion, ...record } = isRecord(stored) ? stored : {};
  const checked = compile(format.schema).validate(record);
  if (formatVersion === format.version && checked.ok && isIntact(checked.value)) return checked.value.run;
  throw new Failure("damaged_state", m.edited(locateBackup(path)));
}

async function unpackBackup(path: string): Promise<string | undefined> {
  const packed = await readIfThere(locateBackup(path));
  if (!packed) return undefined;
  try {
    return (await promisify(inflate)(packed)).toString();
  } catch (cause) {
    throw new Failure("damaged_state", m.edited(locateBackup(path)), { cause });
  }
}
