// Writes git's patch format from exact bytes. Nothing is decoded: text is handled as Latin-1, one character a byte.
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { decodeText } from "../../core/text.ts";
import { findAbove } from "../tree/above.ts";
import { CONTEXT_LINES, formatHunks } from "./hunks.ts";
import { diffLines, splitLines } from "./line-diff.ts";
import type { SnapshotStore } from "./store.ts";
import type { FileChange, FileMode, NotKept } from "./version.ts";

/**
 * Takes a patch back, from the project's folder. Plain `git apply -R` does too, except where git is set to convert
 * line ends or to mend white space: it then rewrites whatever file it patches.
 */
export const REVERT_COMMAND = "git -c core.autocrlf=false apply -R --whitespace=nowarn";

export interface GitPatch {
  /** Not masked, so it is for its owner alone. To show the changes, use `showChanges`. */
  bytes: Buffer;
  /** The changed files that the patch lacks, because their bytes were not kept. */
  omitted: { path: string; notKept: NotKept }[];
}

interface Side {
  mode: string;
  bytes: Buffer;
}

const MODES: Record<FileMode, string> = { file: "100644", executable: "100755", link: "120000" };
const NO_BYTES = Buffer.alloc(0);

export function buildPatch(project: Project, store: SnapshotStore, changes: readonly FileChange[]): GitPatch {
  // Git reads a patch's paths from the repository's root, and silently skips those outside the current folder.
  const root = findAbove(project.dir, ".git") ?? project.dir;
  const prefix = root === project.dir ? "" : `${toProjectPath(root, project.dir)}/`;
  const sections: string[] = [];
  const omitted: GitPatch["omitted"] = [];
  for (const change of changes) {
    const { notKept, ...bytes } = store.readChange(change);
    if (notKept) {
      omitted.push({ path: change.path, notKept });
      continue;
    }
    const before = change.before && { mode: MODES[change.before.kind], bytes: bytes.before ?? NO_BYTES };
    const after = change.after && { mode: MODES[change.after.kind], bytes: bytes.after ?? NO_BYTES };
    const path = prefix + change.path;
    // A file that becomes a link, or the reverse, is a deletion and a creation to git.
    const changesType = before && after && (before.mode === MODES.link) !== (after.mode === MODES.link);
    if (changesType) sections.push(formatSection(path, before, null), formatSection(path, null, after));
    else sections.push(formatSection(path, before, after));
  }
  return { bytes: Buffer.concat(sections.map((section) => Buffer.from(section, "latin1"))), omitted };
}

/** Whether the patch of these changes has a line with a secret. Where a file's bytes are gone, it is taken to have one. */
export function showsSecret(
  { redactor }: Project,
  store: SnapshotStore,
  changes: readonly FileChange[],
  patch: Buffer,
): boolean {
  const splitBytes = (bytes: Buffer) => bytes.toString("latin1").split("\n");
  // Each line of a hunk starts with `+`, `-` or a space.
  const patchLines = new Set(splitBytes(patch).map((line) => line.slice(1)));

  return changes.some((change) => {
    const { notKept, before = NO_BYTES, after = NO_BYTES } = store.readChange(change);
    if (notKept) return true;
    return [before, after].some((bytes) => {
      // The whole text is masked, since what makes a line secret may stand far above it.
      const text = decodeText(bytes)?.text ?? "";
      const masked = redactor.mask(text, change.path);
      if (masked === text) return false;
      // A binary patch, which UTF-16 gets too, holds the whole file.
      if (isBinaryChange(before, after)) return true;
      const [lines, maskedLines] = [text.split("\n"), masked.split("\n")];
      return splitBytes(bytes).some((line, at) => lines[at] !== maskedLines[at] && patchLines.has(line));
    });
  });
}

const isBinaryChange = (before: Buffer, after: Buffer) => before.includes(0) || after.includes(0);

function formatSection(path: string, before: Side | null, after: Side | null): string {
  const [oldName, newName] = [quotePath(`a/${path}`), quotePath(`b/${path}`)];
  const header = `diff --git ${oldName} ${newName}\n${formatModes(before, after)}`;
  const [oldBytes, newBytes] = [before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES];
  if (oldBytes.equals(newBytes)) return header;

  const sameMode = before && before.mode === after?.mode ? ` ${before.mode}` : "";
  const index = `index ${hashBlob(before)}..${hashBlob(after)}${sameMode}\n`;
  if (isBinaryChange(oldBytes, newBytes)) {
    return `${header}${index}GIT binary patch\n${formatLiteral(newBytes)}${formatLiteral(oldBytes)}`;
  }
  // As in git, a tab ends a name that has a space.
  const end = path.includes(" ") ? "\t" : "";
  const names = `--- ${before ? oldName + end : "/dev/null"}\n+++ ${after ? newName + end : "/dev/null"}\n`;
  return header + index + names + formatText(oldBytes.toString("latin1"), newBytes.toString("latin1"));
}

function formatModes(before: Side | null, after: Side | null): string {
  if (!before) return `new file mode ${after?.mode}\n`;
  if (!after) return `deleted file mode ${before.mode}\n`;
  return before.mode === after.mode ? "" : `old mode ${before.mode}\nnew mode ${after.mode}\n`;
}

function formatText(oldText: string, newText: string): string {
  const [oldLines, newLines] = [splitLines(oldText), splitLines(newText)];
  // Under core.autocrlf, git makes a file's line ends alike unless it sees a CRLF in the hunks.
  const hasMixedEnds = (text: string) => text.includes("\r\n") && /(?<!\r)\n/.test(text);
  const context = hasMixedEnds(oldText) || hasMixedEnds(newText) ? Number.POSITIVE_INFINITY : CONTEXT_LINES;
  return formatHunks(oldLines, newLines, diffLines(oldLines, newLines), context);
}

/** Git's name for these bytes. It checks a binary patch against them. */
function hashBlob(side: Side | null): string {
  if (!side) return "0".repeat(40);
  return createHash("sha1").update(`blob ${side.bytes.length}\0`).update(side.bytes).digest("hex");
}

/** In UTF-8, with octal escapes inside quotes where a name has a control character, a quote or a backslash. */
function quotePath(path: string): string {
  const raw = Buffer.from(path).toString("latin1");
  const escaped = raw.replace(
    /[^ -~\x80-\xff]|["\\]/g,
    (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === raw ? raw : `"${escaped}"`;
}

const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/** A line starts with its count of bytes: A to Z for 1 to 26, a to z for 27 to 52. */
const LINE_LENGTHS = BASE_85.slice(10, 62);

/** A whole file, deflated, in git's base 85. */
function formatLiteral(bytes: Buffer): string {
  const deflated = deflateSync(bytes);
  const padded = Buffer.concat([deflated, Buffer.alloc(3)]);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < deflated.length; start += LINE_LENGTHS.length) {
    const length = Math.min(LINE_LENGTHS.length, deflated.length - start);
    const line = [LINE_LENGTHS.charAt(length - 1)];
    for (let at = start; at < start + length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (const place of [85 ** 4, 85 ** 3, 85 ** 2, 85, 1]) line.push(BASE_85.charAt(Math.floor(word / place) % 85));
    }
    lines.push(line.join(""));
  }
  return `${lines.join("\n")}\n\n`;
}
