/**
 * `*` stands for any text and `?` for one character, so `git * --force` matches `git push --force`.
 * It uses no regular expression, since a pattern from a cloned project could make one run for ever.
 */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern.length === text.length && matchesAt(pattern, text, 0);

  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop() ?? "";
  if (!matchesAt(first, text, 0)) return false;

  // Taking each middle part as early as it fits leaves the most room for the rest.
  let offset = first.length;
  for (const part of middle) {
    while (offset < text.length && !matchesAt(part, text, offset)) offset++;
    offset += part.length;
  }

  const lastStart = text.length - last.length;
  return offset <= lastStart && matchesAt(last, text, lastStart);
}

function matchesAt(part: string, text: string, offset: number): boolean {
  if (offset + part.length > text.length) return false;
  for (let index = 0; index < part.length; index++) {
    if (part[index] !== "?" && part[index] !== text[offset + index]) return false;
  }
  return true;
}
