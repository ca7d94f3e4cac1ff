/**
 * How many items two lists, or characters two texts, share at their start and at their end. No item counts twice.
 * "abXc" and "abYYc" give a head of 2 and a tail of 1.
 */
export function countCommonEnds(before: string | readonly string[], after: string | readonly string[]) {
  const shorter = Math.min(before.length, after.length);

  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;

  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  return { head, tail };
}
