import { isAbsolute, relative } from "node:path";
import type { Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import { ripgrepFiles } from "../../workspace/ripgrep.ts";
import { removeSpacesBesideChinese } from "../near-path.ts";
import { m } from "./messages.ts";

/**
 * The files that a glob matches. Brackets are first taken as part of a name, as in `[id]/page.tsx` or `{id}/`, and
 * then as a set. To ripgrep a glob outranks .gitignore, so the caller holds these against a list of its own.
 */
export async function matchGlob(pattern: string, cwd: string, signal: AbortSignal) {
  for (const spelling of new Set([pattern, removeSpacesBesideChinese(pattern)])) {
    const asNames = escapeBrackets(toGlob(spelling, cwd, /[*?{/]/));
    const asSets = toGlob(spelling, cwd, /[*?[{/]/);
    const note: Phrase | undefined = spelling === pattern ? undefined : m.patternCorrected(spelling);

    for (const glob of new Set([asNames, asSets])) {
      const files = await ripgrepFiles(["--files", `--iglob=${glob}`], cwd, signal);
      if (files.length > 0) return { files, note };
    }
  }
  return { files: [], note: undefined };
}

/** `[id]` becomes `[[]id[]]`, and `{id}` becomes `[{]id[}]`. Braces round a list, as in `{java,xml}`, stay as they are. */
function escapeBrackets(glob: string): string {
  return glob.replace(/[[\]]/g, "[$&]").replace(/\{+[^,{}]*\}+/g, (name) => name.replace(/[{}]/g, "[$&]"));
}

/** A pattern matches at any depth, and one with no `wildcard` matches any name that holds it. `!` excludes. */
function toGlob(pattern: string, folder: string, wildcard: RegExp): string {
  if (pattern.startsWith("!")) return `!${toGlob(pattern.replace(/^!+/, ""), folder, wildcard)}`;
  const glob = (isAbsolute(pattern) && isInside(folder, pattern) ? relative(folder, pattern) : pattern)
    .replaceAll("\\", "/")
    .replace(/^\.?\/|^\.$/, "")
    .replace(/\/$/, "/**");
  if (glob === "") return "**/*";
  return wildcard.test(glob) ? `**/${glob}` : `**/*${glob}*`;
}
