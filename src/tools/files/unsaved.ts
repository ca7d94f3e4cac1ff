// What the user has typed in their editor and not yet saved. The model reads it, and no write goes over it.
import { Failure, ifMissing } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { TextFile } from "../../core/text.ts";
import type { Location } from "../../workspace/locate.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { readAmongSiblings } from "./convention.ts";

/** Editors drop a BOM, and have line ends of their own. */
const identify = (real: string, text: string) => sha256(`${real}\0${text.replace(/^\ufeff|\r(?=\n)/g, "")}`);

/**
 * The editor's text, where it is none that the file is known to have had on disk. An editor takes a moment to notice
 * a write, and until then shows the earlier text, which is nobody's work.
 */
export async function findUnsavedText(state: ToolState, real: string, file: TextFile, signal: AbortSignal) {
  if (!state.readBuffer) return undefined;
  // An editor that knows no GBK reads the same bytes as UTF-8.
  for (const text of [file.text, file.bytes.toString()]) state.savedTexts.add(identify(real, text));
  const buffer = await state.readBuffer(real, signal);
  signal.throwIfAborted();
  return buffer === undefined || state.savedTexts.has(identify(real, buffer)) ? undefined : buffer;
}

/** Checks, proofs and undo all work on the disk, so the user saves first. No flag or standing yes covers this. */
export async function protectUnsavedText(
  state: ToolState,
  { real, path }: Location,
  signal: AbortSignal,
): Promise<void> {
  const file = state.readBuffer && (await readAmongSiblings(state.project, real).catch(ifMissing));
  const unsaved = file && (await findUnsavedText(state, real, file, signal));
  if (unsaved === undefined) return;
  const options = [
    { value: "no", label: m.leaveFile },
    { value: "disk", label: m.goOnFromDisk },
  ];
  const [answer] = (await state.ask?.({ title: m.askToSave(path), options }, signal)) ?? [];
  signal.throwIfAborted();
  if (answer !== "disk") throw new Failure("not_allowed", m.notSaved(path));
  state.savedTexts.add(identify(real, unsaved));
}
