import { isAscii, isUtf8 } from "node:buffer";
import { stat } from "node:fs/promises";
import { Failure, ifMissing } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { Project } from "../../core/project.ts";
import { isShortened } from "../../core/shorten.ts";
import { encodeText, isLegacy, type TextFile, type TextFormat } from "../../core/text.ts";
import type { Caller } from "../../core/tool.ts";
import type { Location } from "../../workspace/locate.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { findConvention, readAmongSiblings } from "./convention.ts";
import { buildUnifiedDiff } from "./diff.ts";
import { DOCUMENT_NAME } from "./document.ts";
import { placeEdits, type RequestedEdit } from "./edits.ts";
import type { LineRange } from "./file-reads.ts";
import { type MaskedFile, maskFile, toLf } from "./masked-file.ts";
import { findCommentInPlaceOfCode, findOmission } from "./omission.ts";
import { protectSecrets } from "./protect-secrets.ts";
import { applyReplacements, type Replacement } from "./replacements.ts";
import { locateWritable } from "./target.ts";
import { refuseUnencodable } from "./unencodable.ts";
import { protectUnsavedText } from "./unsaved.ts";
import { refuseUnseenLoss, shiftRanges } from "./unseen.ts";

export type Change = { path: string; content: string } | { path: string; edits: readonly RequestedEdit[] };

/** Works out the bytes that a change would write, and writes nothing. It throws where the change cannot be made. */
export async function draftChange(state: ToolState, change: Change, caller: Caller) {
  const { project } = state;
  if (/[\\/]$/.test(change.path)) throw new Failure("invalid_input", m.namesAFolder(change.path));
  const target = await locateWritable(project, change.path);
  await protectUnsavedText(state, target, caller.signal);
  const file = await loadEditableFile(state, target, caller);
  if (!file && "edits" in change) throw new Failure("not_found", m.nothingToEdit(change.path));

  // The change is placed in the text as the model sees it, and then carried over to the text as it is stored.
  const view = maskFile(file?.text ?? "", project.redactor, target.path);
  const mask = (text: string) => project.redactor.maskNumbered(text, target.path);
  const { replacements, notes } =
    "edits" in change
      ? placeEdits(view, change.edits, file?.hash ?? "", mask)
      : placeWhole(view, change, file?.unseen ?? []);
  const stored = file ?? (await findConvention(project, target.real, "content" in change ? change.content : ""));
  const text = applyReplacements(view, replacements, "eol" in stored ? stored.eol : "\n");
  if (text !== file?.text) refuseBrokenText(target.path, text, replacements);
  if (file) refuseCutLines(view, replacements);

  const after = maskFile(text, project.redactor, target.path);
  const difference = buildUnifiedDiff(target.path, file && view.text, after.text);
  const omission = findOmission(difference.hunks) ?? findCommentInPlaceOfCode(target.path, difference.hunks);
  if (omission) throw new Failure("invalid_input", m.omittedCode(omission));

  const format = file ? await chooseFormat(project, target.real, file, text) : stored;
  refuseUnencodable(project, { path: target.path, encoding: format.encoding, before: view.stored, replacements });

  const quoted = "edits" in change ? change.edits.map(({ oldText = "" }) => oldText) : [];
  await protectSecrets(state, { path: target.path, before: view, after, replacements, quoted }, caller.signal);

  // After a write, every line is one that the model sent.
  const unseen = "edits" in change ? shiftRanges(file?.unseen ?? [], view.text, replacements) : [];
  return { target, before: file?.bytes, bytes: encodeText(text, format), notes, unseen, ...difference };
}

function refuseBrokenText(path: string, text: string, replacements: readonly Replacement[]): void {
  const hasHalfCharacter = /\p{Surrogate}/u.test(text);
  const hasNul = replacements.some((replacement) => replacement.text.includes("\0"));
  if (hasHalfCharacter || hasNul) throw new Failure("invalid_input", m.notText(path));
}

/** `read` cuts a long line short, with a note. A model that copies the line back would lose the rest of it. */
function refuseCutLines(view: MaskedFile, replacements: readonly Replacement[]): void {
  const copiesCutLine = replacements.some(({ text }) => isShortened(text));
  if (copiesCutLine && !isShortened(view.text)) throw new Failure("invalid_input", m.cutLine);
}

function placeWhole(
  view: MaskedFile,
  { path, content }: { path: string; content: string },
  unseen: readonly LineRange[],
) {
  const text = toLf(content.replace(/^\ufeff/, ""));
  refuseUnseenLoss(path, unseen, view.text, text);
  return { replacements: [{ start: 0, end: view.text.length, text }], notes: [] };
}

/** Gives undefined for a new file. It throws unless the caller has seen the file as it is, and it can be saved whole. */
async function loadEditableFile({ project, fileReads }: ToolState, { real, path }: Location, caller: Caller) {
  if (DOCUMENT_NAME.test(real)) throw new Failure("invalid_input", m.documentIsReadOnly(path));
  const file = await readAmongSiblings(project, real).catch(ifMissing);
  if (!file) {
    // Once it has been told that the file has gone, the model may create it again.
    if (fileReads.forget(caller, real)) throw new Failure("stale_read", m.deletedSinceRead(path));
    return undefined;
  }

  const hash = sha256(file.bytes);
  const seen = fileReads.findSeen(caller, real);
  if (seen?.hash !== hash) {
    const wasReadTooLate = fileReads.findLatest(caller, real)?.hash === hash;
    if (wasReadTooLate) throw new Failure("not_read", m.readInSameReply(path));
    throw seen ? new Failure("stale_read", m.staleRead(path)) : new Failure("not_read", m.notRead(path));
  }

  // Root could write a read-only file without complaint.
  const isWritable = (await stat(real)).mode & 0o200;
  if (!isWritable) throw new Failure("invalid_input", m.readOnly(path));

  const { bytes, encoding, mixed } = file;
  if (mixed) throw new Failure("invalid_input", m.mixedRefusal({ path, encoding, ...mixed }));
  const survivesSaving = encoding === "utf-8" ? isUtf8(bytes) : encodeText(file.text, file).equals(bytes);
  if (!survivesSaving) throw new Failure("invalid_input", m.lossy(path, encoding));
  return { ...file, ...seen };
}

/** A plain ASCII file shows no encoding, so its first Chinese takes GBK where its siblings have that. */
async function chooseFormat(project: Project, real: string, file: TextFile, text: string): Promise<TextFormat> {
  if (!isAscii(file.bytes) || !/\P{ASCII}/u.test(text)) return file;
  const siblings = await findConvention(project, real, text);
  return isLegacy(siblings.encoding) ? siblings : file;
}
