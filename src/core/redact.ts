// The one way to mask secrets. It finds them by how they are written (secrets/rules/) and by their known values.
import { followSecretsFiles } from "./secrets/files.ts";
import { KnownValues } from "./secrets/known.ts";
import { createNumbering } from "./secrets/numbers.ts";
import { MASK_START, scanOutput, scanText } from "./secrets/scan.ts";
import { describeSource } from "./secrets/source.ts";
import { mergeSpans, replaceSpans, type TextSpan } from "./secrets/spans.ts";
import { createStream, type MaskingStream } from "./secrets/stream.ts";
import { isDistinctive, looksRandom } from "./secrets/values.ts";
import { findSecretsInVariable } from "./secrets/variables.ts";

/** Stands for a secret wherever text is shown, sent or stored. It is never written into a user's file. */
export const MASK = `${MASK_START}]`;

/** Any mask: the plain one, or one with the number by which a file's value is put back. */
export const ANY_MASK = /\[kcode:masked(?::\d+)?\]/g;

export const hasMask = (text: string): boolean => text.includes(MASK_START);

/** Masking keeps the number of lines, and leaves masked text as it is. */
export interface Redactor {
  /** Registers a credential that kcode holds. */
  add(secret: string | undefined): void;
  /** Whether the text contains a registered credential. */
  hasCredential(text: string): boolean;
  /** Masks only registered credentials, for text that must otherwise be shown exactly, as a command to approve. */
  maskCredentials(text: string): string;
  /** `source` says where the text came from (a path, a command). In a settings file, more is masked. */
  mask(text: string, source?: string): string;
  /** Masks text that arrives in pieces, as `mask` does the whole. */
  stream(source?: string): MaskingStream;
  /** Masks a file's text for the model, with numbers that a write can put back. */
  maskNumbered(text: string, path: string): string;
  /** The stretches of a file's text that `maskNumbered` hides, in order. */
  findSecrets(text: string, path: string): TextSpan[];
  numberedMask(value: string): string;
  /** Learns the values of the project's secrets files, and of those that a path or a command names. */
  readSecretsFiles(mentioned?: string): void;
}

// Shorter values, such as the "ollama" or "EMPTY" that local servers take as a key, are ordinary words.
const MIN_CREDENTIAL_LENGTH = 8;

/** Without `folders` it reads no file, and its masks' numbers hold for this redactor alone. */
export function createRedactor(folders?: { dir: string; home: string; env: NodeJS.ProcessEnv }): Redactor {
  /** The keys that kcode itself holds, the longest first. */
  let credentials: string[] = [];
  const known = new KnownValues();
  const getNumber = createNumbering(folders?.home);
  let readChangedFiles: ReturnType<typeof followSecretsFiles> | undefined;

  function remember(value: string): void {
    if (isDistinctive(value)) known.add(value);
  }

  /** `from` and `final` are for a stream, whose text may be cut off in the middle of a value at either end. */
  function search(text: string, source: string | undefined, applyRules: typeof scanText, from = 0, final = true) {
    // The secrets files are first read here, so that a start that shows no file and runs no command reads none.
    if (source && !readChangedFiles) readSecretsFiles();

    const { found, unsettled, openTrigger } = applyRules(text, describeSource(source));
    for (const { start, end, value } of found) {
      const isWholeValue = start >= from && (final || end <= unsettled);
      if (isWholeValue) remember(value);
    }

    const byValue = known.find(text);
    const spans = mergeSpans([...found, ...byValue.spans]);
    return { spans, unsettled: Math.min(unsettled, byValue.unsettled), openTrigger };
  }

  function readSecretsFiles(mentioned = ""): void {
    if (!folders) return;
    if (!readChangedFiles) {
      readChangedFiles = followSecretsFiles(folders.dir);
      rememberSecretVariables(folders.env);
    }

    for (const { path, text } of readChangedFiles(mentioned)) {
      for (const { value } of scanText(text, describeSource(path)).found) remember(value);
      // Such a file may hold a secret under any name, or under none.
      for (const word of text.split(/[\s"'=:,@]+/)) {
        if (looksRandom(word)) remember(word);
      }
    }
  }

  function rememberSecretVariables(env: NodeJS.ProcessEnv): void {
    for (const [name, value = ""] of Object.entries(env)) {
      for (const { start, end } of findSecretsInVariable(name, value)) remember(value.slice(start, end));
    }
  }

  const findSecrets = (text: string, path: string) => search(text, path, scanText).spans;
  const numberedMask = (value: string) => `${MASK_START}:${getNumber(value)}]`;

  return {
    add(secret) {
      const lines = (secret ?? "").split("\n").map((line) => line.trim());
      const added = lines.filter((line) => line.length >= MIN_CREDENTIAL_LENGTH);
      for (const line of added) known.add(line);
      credentials = [...new Set([...credentials, ...added])].sort((a, b) => b.length - a.length);
    },
    hasCredential: (text) => credentials.some((credential) => text.includes(credential)),
    maskCredentials: (text) => credentials.reduce((masked, credential) => masked.replaceAll(credential, MASK), text),
    mask: (text, source) => replaceSpans(text, search(text, source, scanOutput).spans, () => MASK),
    stream: (source) => createStream((text, from, final) => search(text, source, scanOutput, from, final), MASK),
    maskNumbered: (text, path) => replaceSpans(text, findSecrets(text, path), numberedMask),
    findSecrets,
    numberedMask,
    readSecretsFiles,
  };
}

/** A JSON value with every string in it masked. */
export function maskData<T>(redactor: Redactor, data: T): T {
  if (data === undefined) return data;

  // A report repeats the same few strings thousands of times. Masking one may teach the redactor a new secret, so
  // what was clean before that is looked at again.
  const clean = new Set<string>();
  function maskValue(_key: string, value: unknown) {
    if (typeof value !== "string" || clean.has(value)) return value;
    const masked = redactor.mask(value);
    if (masked === value) clean.add(value);
    else clean.clear();
    return masked;
  }
  return JSON.parse(JSON.stringify(data, maskValue));
}
