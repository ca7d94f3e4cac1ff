const FENCE = /^[ \t>]*(`{3,}|~{3,})/;
const BLOCK_COMMENT_START = /^ {0,3}<!--/;
/**
 * Finds `@docs/style.md`, but not `li@example.com`. Chinese may run on into an `@` with no space.
 * Inline code is matched too, with no path, so that an `@` inside it is passed over.
 */
const IMPORT = /`+[^`]*`+|(?<![\w`/.\\-])@((?:\\ |[^\s`*，。；：、）])+)/g;
/** An anchor, or the punctuation that ends a sentence. */
const AFTER_PATH = /#.*|[.,;:!?)\]"']{1,4}$/;

/** Gives an instruction file's text without its block comments, and the `@` paths that stand outside its code. */
export function parseInstructions(source: string): { text: string; imports: string[] } {
  const kept: string[] = [];
  const imports: string[] = [];
  let openFence: string | undefined;
  let commentEnd = 0;
  let nextLineStart = 0;

  for (const wholeLine of source.split("\n")) {
    const lineStart = nextLineStart;
    nextLineStart += wholeLine.length + 1;

    const startsComment = !openFence && lineStart >= commentEnd && BLOCK_COMMENT_START.test(wholeLine);
    if (startsComment) {
      const end = source.indexOf("-->", lineStart);
      if (end >= 0) commentEnd = end + "-->".length;
    }
    const line = wholeLine.slice(Math.max(0, commentEnd - lineStart));
    const wasOnlyComment = lineStart < commentEnd && !line.trim();
    if (wasOnlyComment) continue;
    kept.push(line);

    const fence = FENCE.exec(line)?.[1];
    if (!openFence && !fence) imports.push(...findImports(line));
    else if (!openFence) openFence = fence;
    else if (fence?.startsWith(openFence)) openFence = undefined;
  }
  return { text: kept.join("\n").trim(), imports };
}

function findImports(line: string): string[] {
  return [...line.matchAll(IMPORT)]
    .map(([, path = ""]) => path.replaceAll("\\ ", " ").replace(AFTER_PATH, ""))
    .filter(Boolean);
}
