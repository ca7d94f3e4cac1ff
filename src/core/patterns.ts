/** One pattern out of several, so that a long one can be written a line at a time. */
export const joinPatterns = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"));
