// A change, sorted into code, tests and the rest, with the files that put each part back as it was.
import { decodeText, encodeText } from "../core/text.ts";
import type { SnapshotStore } from "../workspace/snapshots/store.ts";
import type { FileChange, FileVersion } from "../workspace/snapshots/version.ts";
import { isSource } from "../workspace/tree/source.ts";
import { findCheckScripts } from "./check-scripts.ts";
import type { FileContents } from "./copy/copy.ts";
import { classifyPath, type FileRole } from "./kinds.ts";
import { findMixedFile, type MixedFile } from "./mixed-files.ts";

/** One part of the change. A file that holds both tests and something else gives two. */
export interface ChangedPart {
  path: string;
  kind: FileRole;
  /** The file as it was, and as it is. Null means that there is no such file. */
  before: FileContents | null;
  after: FileContents | null;
  /** The file with only this part put back. */
  reverted: FileContents | null;
  /** The file holds both tests and something else, and this part is one of the two. */
  isMixed: boolean;
}

export interface SortedChange {
  code: ChangedPart[];
  tests: ChangedPart[];
  other: ChangedPart[];
  /** Changed files whose bytes the store does not hold, so that no experiment can put them back. */
  unknown: { path: string; kind: FileRole }[];
  /** Gives the kind of any path. The scripts that the check goes through count as tests. */
  classify(path: string): FileRole;
}

export interface ChangeSource {
  snapshots: SnapshotStore;
  /** The files as they are now. */
  snapshot: string;
  changes: readonly FileChange[];
  command: string;
}

export const decodeContents = (contents: FileContents | null | undefined): string | undefined =>
  contents && contents.kind !== "link" ? decodeText(contents.bytes)?.text : undefined;

/** The same file with other text, in the encoding that it had. */
export function withText(contents: FileContents, text: string): FileContents {
  const format = decodeText(contents.bytes) ?? { encoding: "utf-8", bom: false };
  return { ...contents, bytes: encodeText(text, format) };
}

export const readCurrentFile = ({ snapshots, snapshot }: ChangeSource, path: string): FileContents | null | undefined =>
  readVersion(snapshots, path, snapshots.findVersion(snapshot, path));

/** Null where there is no such file, and undefined where its bytes were not kept. */
function readVersion(snapshots: SnapshotStore, path: string, version: FileVersion | null) {
  if (!version) return null;
  const { bytes } = snapshots.read(path, version);
  return bytes && { bytes, kind: version.kind };
}

export function sortChange(source: ChangeSource): SortedChange {
  const isCheckScript = findCheckScripts(source.command, (path) => decodeContents(readCurrentFile(source, path)));
  const classify = (path: string, contents = readCurrentFile(source, path)): FileRole => {
    const kind = isCheckScript(path) ? "test" : classifyPath(path, contents?.bytes);
    const isBinary = contents && contents.kind !== "link" && decodeContents(contents) === undefined;
    // A source file can hold a NUL, in a string.
    return kind === "code" && isBinary && !isSource(path) ? "other" : kind;
  };

  const parts: ChangedPart[] = [];
  const unknown: SortedChange["unknown"] = [];
  for (const { path, ...versions } of source.changes) {
    const before = readVersion(source.snapshots, path, versions.before);
    const after = readVersion(source.snapshots, path, versions.after);
    const kind = classify(path, after ?? before);
    if (before === undefined || after === undefined) {
      unknown.push({ path, kind });
      continue;
    }

    const whole = { path, kind, before, after, reverted: before, isMixed: false };
    const mixed = kind === "test" ? undefined : findMixedFile(path);
    parts.push(...(mixed ? splitMixedFile(whole, mixed) : [whole]));
  }

  const select = (kind: FileRole) => parts.filter((part) => part.kind === kind);
  return { code: select("code"), tests: select("test"), other: select("other"), unknown, classify };
}

/** One part where only the tests or only the rest changed, and otherwise two. */
function splitMixedFile(whole: ChangedPart, { combine }: MixedFile): ChangedPart[] {
  const { after } = whole;
  const oldText = decodeContents(whole.before);
  const newText = decodeContents(after);
  if (!after || oldText === undefined || newText === undefined) return [whole];

  // Combining adds blank lines, and respaces JSON. Any other spacing may have a meaning, as in Python.
  const spacing = whole.path.endsWith(".json") ? /\s/g : /\s+$/gm;
  const differs = (text: string) => text.replace(spacing, "").trim() !== newText.replace(spacing, "").trim();
  const withOldTests = combine(newText, oldText);
  if (!differs(withOldTests)) return [whole];

  const withOldRest = combine(oldText, newText);
  const tests: ChangedPart = { ...whole, kind: "test", reverted: withText(after, withOldTests), isMixed: true };
  const rest: ChangedPart = { ...whole, reverted: withText(after, withOldRest), isMixed: true };
  return differs(withOldRest) ? [rest, tests] : [tests];
}

/** Puts these parts back. A file whose two parts both go back is as it was. */
export function revertParts(parts: readonly ChangedPart[]): Map<string, FileContents | null> {
  const files = new Map<string, FileContents | null>();
  for (const { path, before, reverted } of parts) files.set(path, files.has(path) ? before : reverted);
  return files;
}

/** No language and no data format accepts this. */
const GARBAGE = Buffer.from(")]} kcode filled this file with garbage '\" ((( \n");

/** If the check passes with these files too, it does not read them. */
export function fillWithGarbage(parts: readonly ChangedPart[]): Map<string, FileContents> {
  return new Map(
    parts.map(({ path, before, after }) => {
      const isExecutable = (after ?? before)?.kind === "executable";
      return [path, { bytes: GARBAGE, kind: isExecutable ? "executable" : "file" }];
    }),
  );
}
