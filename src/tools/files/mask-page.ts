/** The most characters that any page holds. */
export const MAX_PAGE_CHARS = 200_000;
/** However long a line is, it takes at least a mask's length of a page. */
const SHORTEST_MASKED_LINE = 20;

/** Masks the lines that a page can show and those near it, so that a huge file costs no more than a large one. */
export function maskAround(text: string, firstLine: number, mask: (part: string) => string): string {
  const findNextLine = (offset: number) => text.indexOf("\n", offset) + 1 || text.length;

  let pageStart = 0;
  for (let line = 1; line < firstLine && pageStart < text.length; line++) pageStart = findNextLine(pageStart);

  let pageEnd = pageStart;
  // Long lines are shortened, so a page may reach further than its characters.
  for (let room = MAX_PAGE_CHARS; room > 0 && pageEnd < text.length; ) {
    const next = findNextLine(pageEnd);
    room -= Math.min(next - pageEnd - 1, SHORTEST_MASKED_LINE);
    pageEnd = next;
  }

  // What makes a line secret may stand above the page, so a page's length before it is masked too.
  const from = Math.min(text.lastIndexOf("\n", pageStart - MAX_PAGE_CHARS) + 1, pageStart);
  const masked = mask(text.slice(from, pageEnd));
  return masked === text.slice(from, pageEnd) ? text : text.slice(0, from) + masked + text.slice(pageEnd);
}
