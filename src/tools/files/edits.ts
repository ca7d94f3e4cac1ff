import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { hasMask } from "../../core/redact.ts";
import { m } from "../messages.ts";
import { resolveAnchor } from "./anchors.ts";
import { findLineNumber } from "./lines.ts";
import { type MaskedFile, toLf } from "./masked-file.ts";
import { findNearMisses } from "./near-miss.ts";
import { findNearestText } from "./nearest-text.ts";
import type { Replacement } from "./replacements.ts";
import { transferEdit } from "./transfer-edit.ts";

export interface RequestedEdit {
  oldText?: string;
  from?: string;
  to?: string;
  newText: string;
  replaceAll?: boolean;
}

interface Placed {
  replacements: Replacement[];
  /** Tells the model of anything that was done which it did not spell out. */
  note?: Phrase;
}

const MAX_MATCHES = 10_000;

/** Finds every edit in the file as it is now, in the file's order. It throws unless all of them can be made. */
export function placeEdits(
  view: MaskedFile,
  edits: readonly RequestedEdit[],
  fileHash: string,
  mask: (text: string) => string,
) {
  let starts: number[] | undefined;
  const placed = edits.map((edit, index): Placed => {
    const number = index + 1;
    if (Boolean(edit.oldText) === Boolean(edit.from)) throw new Failure("invalid_input", m.editNeedsPlace(number));
    if (edit.oldText) {
      const oldText = maskKnownValues(view, toLf(edit.oldText), mask);
      return placeByText(view.text, { ...edit, oldText, newText: toLf(edit.newText) }, number);
    }
    starts ??= [0, ...Array.from(view.text.matchAll(/\n/g), ({ index }) => index + 1)];
    return { replacements: [placeByAnchors(view.text, starts, edit, fileHash, number)] };
  });

  const replacements = placed
    .flatMap((edit, index) => edit.replacements.map((replacement) => ({ ...replacement, number: index + 1 })))
    .sort((a, b) => a.start - b.start);
  for (const [index, edit] of replacements.entries()) {
    const next = replacements[index + 1];
    if (next && next.start < edit.end) throw new Failure("invalid_input", m.editsOverlap(edit.number, next.number));
  }
  return { replacements, notes: placed.flatMap(({ note }) => note ?? []) };
}

/** A model may know a value that the view masks, because it wrote it or the user typed it. */
function maskKnownValues(view: MaskedFile, oldText: string, mask: (text: string) => string): string {
  const known = view.text.includes(oldText) ? undefined : mask(oldText);
  return known && hasMask(known) && toLf(view.stored).includes(oldText) ? known : oldText;
}

function placeByText(text: string, edit: RequestedEdit & { oldText: string }, number: number): Placed {
  const { oldText, newText } = edit;
  const replaceAt = (start: number) => ({ start, end: start + oldText.length, text: newText });
  const first = text.indexOf(oldText);
  if (first < 0) return placeNearMiss(text, edit, number);

  if (edit.replaceAll) {
    const replacements: Replacement[] = [];
    for (let at = first; at >= 0; at = text.indexOf(oldText, at + oldText.length)) {
      if (replacements.length === MAX_MATCHES) {
        throw new Failure("invalid_input", m.tooManyMatches(number, MAX_MATCHES));
      }
      replacements.push(replaceAt(at));
    }
    return { replacements, note: m.replacedAll(number, replacements.length) };
  }

  const second = text.indexOf(oldText, first + 1);
  if (second < 0) return { replacements: [replaceAt(first)] };
  throw new Failure(
    "invalid_input",
    m.textAmbiguous(number, findLineNumber(text, first), findLineNumber(text, second)),
  );
}

function placeNearMiss(text: string, edit: RequestedEdit & { oldText: string }, number: number): Placed {
  const [place, other] = findNearMisses(text, edit.oldText);
  const fitted = place && !other ? transferEdit(text, place, edit) : undefined;
  if (place && fitted) {
    const note = m.nearMiss(number, findLineNumber(text, place.start), fitted.mismatches);
    return { replacements: [{ ...place, text: fitted.text }], note };
  }

  const nearest = findNearestText(text, edit.oldText);
  const places = place && other && ([findLineNumber(text, place.start), findLineNumber(text, other.start)] as const);
  throw new Failure("invalid_input", m.textNotFound(number, nearest, places));
}

function placeByAnchors(
  text: string,
  starts: number[],
  edit: RequestedEdit,
  fileHash: string,
  number: number,
): Replacement {
  const first = resolveAnchor(edit.from ?? "", fileHash);
  const last = edit.to ? resolveAnchor(edit.to, fileHash) : first;
  if (last < first) throw new Failure("invalid_input", m.anchorsReversed(number));

  // The new text gets exactly one line end, unless it is empty or replaces a last line that had none.
  const end = starts[last] ?? text.length;
  const ending = edit.newText && text[end - 1] === "\n" ? "\n" : "";
  return { start: starts[first - 1] ?? 0, end, text: toLf(edit.newText).replace(/\n$/, "") + ending };
}
