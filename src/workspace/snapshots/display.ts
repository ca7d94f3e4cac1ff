// Changes as people read them: decoded and masked. Such a diff cannot be applied; for that, use `buildPatch`.
import { localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { decodeText } from "../../core/text.ts";
import { formatHunks } from "./hunks.ts";
import { diffLines, splitLines } from "./line-diff.ts";
import { m } from "./messages.ts";
import type { SnapshotStore } from "./store.ts";
import type { FileChange } from "./version.ts";

export interface ShownChange {
  path: string;
  added: number;
  removed: number;
  /** A unified diff with LF line ends. Where there are no lines to show, a sentence below its header says why. */
  diff: string;
}

export const showChanges = (project: Project, store: SnapshotStore, changes: readonly FileChange[]): ShownChange[] =>
  changes.map((change) => showChange(project, store, change));

/** A file with more than `maxBytes` gets a note that it is too large, in place of its lines. */
export function showChange(
  project: Project,
  store: SnapshotStore,
  change: FileChange,
  maxBytes = Infinity,
): ShownChange {
  const { path, before, after } = change;
  const formatNote = (note: Phrase) => `\\ ${localize(note, project.language)}\n`;
  let header = `--- ${before ? `a/${path}` : "/dev/null"}\n+++ ${after ? `b/${path}` : "/dev/null"}\n`;
  if (after && after.kind !== (before?.kind ?? "file")) header += formatNote(m.isNow[after.kind]);

  const withoutLines = (note?: Phrase) => ({
    path,
    added: 0,
    removed: 0,
    diff: header + (note ? formatNote(note) : ""),
  });
  if (before?.hash === after?.hash) return withoutLines();

  const bytes = store.readChange(change);
  if (bytes.notKept) return withoutLines(m.notKept[bytes.notKept]);
  if (Math.max(bytes.before?.length ?? 0, bytes.after?.length ?? 0) > maxBytes) return withoutLines(m.tooLongToShow);

  const oldText = decodeForDisplay(bytes.before);
  const newText = decodeForDisplay(bytes.after);
  if (oldText === undefined || newText === undefined) return withoutLines(m.binary);
  if (oldText === newText) return withoutLines(before && after ? m.sameText : m.empty);

  const [oldLines, newLines] = [splitLines(oldText), splitLines(newText)];
  const edits = diffLines(oldLines, newLines);
  // Whole texts are masked, since what makes a line secret may stand far above it. The real lines are compared, so that
  // a changed password still shows as a changed line, unless masking has joined lines.
  const oldMasked = splitLines(project.redactor.mask(oldText, path));
  const newMasked = splitLines(project.redactor.mask(newText, path));
  const linesMatch = oldMasked.length === oldLines.length && newMasked.length === newLines.length;
  return {
    path,
    ...sumEdits(edits),
    diff: header + formatHunks(oldMasked, newMasked, linesMatch ? edits : diffLines(oldMasked, newMasked)),
  };
}

/** The counts that `showChange` gives, without the masking that takes most of its time. */
export function countChangedLines(store: SnapshotStore, change: FileChange): { added: number; removed: number } {
  const { before, after } = store.readChange(change);
  const [oldText, newText] = [decodeForDisplay(before), decodeForDisplay(after)];
  const isBinary = oldText === undefined || newText === undefined;
  return sumEdits(isBinary ? [] : diffLines(splitLines(oldText), splitLines(newText)));
}

const sumEdits = (edits: ReturnType<typeof diffLines>) => ({
  added: edits.reduce((sum, edit) => sum + edit.newEnd - edit.newStart, 0),
  removed: edits.reduce((sum, edit) => sum + edit.oldEnd - edit.oldStart, 0),
});

/** Undefined for binary data. */
const decodeForDisplay = (bytes: Buffer | undefined) => (bytes ? decodeText(bytes)?.text.replaceAll("\r\n", "\n") : "");
