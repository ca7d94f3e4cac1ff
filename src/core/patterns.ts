/** One pattern that matches whatever any of these does, so that a long one can be written a line at a time. */
export function joinPatterns(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}
