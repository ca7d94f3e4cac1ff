const YES = /^(?:y|yes|ok|okay|allow|approve|是的?|好的?|可以|行|同意|允许|批准|确认)$/;
const NO = /^(?:n|no|否|不|不行|不要|不同意|不允许|拒绝)$/;

/** What a typed answer means, where it is a bare yes or no. With any further words it is neither. */
export function parseYesOrNo(typed: string): "yes" | "no" | undefined {
  // An input method may give full-width letters and marks.
  const word = typed
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[.!。]$/, "");
  if (YES.test(word)) return "yes";
  return NO.test(word) ? "no" : undefined;
}
