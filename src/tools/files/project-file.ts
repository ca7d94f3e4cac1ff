// Reads a file as the model may see it. A tool that takes a file's path uses this, and not `fs`:
//
//   const file = await findProjectFile(state, path);
//   const { text } = await file.readText(signal);
//
// It judges nothing: the guards have done that by then, provided that the path is in the tool's `needs`.
import { existsSync } from "node:fs";
import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { m as core } from "../../core/messages.ts";
import { toProjectPath } from "../../core/paths.ts";
import { locate } from "../../workspace/locate.ts";
import { recoverInterruptedWrites } from "../../workspace/replace-file.ts";
import { m } from "../messages.ts";
import { suggestPaths } from "../near-path.ts";
import type { ToolState } from "../state.ts";
import { readAmongSiblings } from "./convention.ts";
import { findUnsavedText } from "./unsaved.ts";

export interface ProjectFile {
  /** The absolute path, with links resolved. */
  real: string;
  /** Decodes the file, or takes the unsaved text in the user's editor. It throws a `Failure` where the file is no text. */
  readText(signal: AbortSignal): Promise<ProjectText>;
  /**
   * Masks the secrets in the file's text. Every result is masked anyway, but half a secret would not be recognised, so
   * a tool that shows a part of the text masks it before it cuts.
   */
  mask(text: string): string;
}

interface ProjectText {
  text: string;
  /** Tells this version of the file from any other. */
  hash: string;
  /** What the model should be told with the text: that it is not saved, or that it mixes encodings. */
  note?: Phrase;
}

/** `path` is as the caller spelt it. Where it is misspelt, the `Failure` names the nearest paths. */
export async function findProjectFile(state: ToolState, path: string): Promise<ProjectFile> {
  const { project } = state;
  // A write that a kill cut short may have left the file half written.
  await recoverInterruptedWrites(project);
  const { real } = await locate(project.dir, path);
  const nearest = existsSync(real) ? [] : suggestPaths(project.dir, real);
  if (nearest.length > 0)
    throw new Failure("not_found", joinPhrases([core.noSuchPath(path), m.nearestPaths(nearest)], " "));

  return {
    real,
    async readText(signal) {
      const saved = await readAmongSiblings(project, real);
      const unsaved = await findUnsavedText(state, real, saved, signal);
      if (unsaved !== undefined) return { text: unsaved, hash: sha256(unsaved), note: m.unsavedNote };
      const { text, bytes, encoding, mixed } = saved;
      return { text, hash: sha256(bytes), note: mixed && m.mixedNote({ path, encoding, ...mixed }) };
    },
    // The file's real name chooses the rules for masking, since a link may have any name.
    mask: (text) => project.redactor.maskNumbered(text, toProjectPath(project.dir, real)),
  };
}
