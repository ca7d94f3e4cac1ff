import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { joinPhrases } from "../../core/language.ts";
import { shortenWithCount } from "../../core/shorten.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import { replaceFile } from "../../workspace/replace-file.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { type Change, draftChange } from "./draft.ts";

const MAX_DIFF_CHARS = 8000;

export const previewChange = async (state: ToolState, request: Change, caller: Caller): Promise<string> =>
  (await draftChange(state, request, caller)).diff;

/** `write` and `edit`. Once it has begun it is not cancelled, so its result is always known. */
export async function applyChange(state: ToolState, request: Change, caller: Caller): Promise<ToolResult> {
  const { target, before, bytes, diff, added, removed, notes, unseen } = await draftChange(state, request, caller);
  const { real, path } = target;
  if (before?.equals(bytes)) return { text: joinPhrases([m.unchanged(path), ...notes]), summary: m.unchanged(path) };

  // The user, or another kcode, may have saved the file since it was read for the draft.
  if (!(await replaceFile(state.project, real, before, bytes))) throw new Failure("stale_read", m.staleRead(path));
  state.fileReads.noteWrite(caller, real, { hash: sha256(bytes), unseen });

  // The model knows a change that it spelt out. It is shown one that was placed by anchors, fitted or repeated.
  const mayBeUnexpected = "edits" in request && (notes.length > 0 || request.edits.some(({ from }) => from));
  return {
    text: joinPhrases([
      m.written(path, added, removed),
      ...notes,
      mayBeUnexpected && shortenWithCount(diff, MAX_DIFF_CHARS),
    ]),
    summary: `+${added} -${removed}`,
    diff,
    changed: [path],
  };
}
