// pi-tui builds two text segmenters and a pattern of every emoji as it loads. This has each built at its first use.
import { patchPackage } from "./patch.mjs";

/** `lazy("test", () => pattern)` is an object whose `test` builds the pattern once, and then calls its `test`. */
const LAZY = "const lazy = (method, make, made) => ({ [method]: (text) => (made ??= make())[method](text) });\n";

export const lazyTui = patchPackage("@earendil-works/pi-tui", {
  "dist/utils.js": [
    [/^/, LAZY],
    ['new Intl.Segmenter(undefined, { granularity: "grapheme" })', 'lazy("segment", () => $&)'],
    ['new Intl.Segmenter(undefined, { granularity: "word" })', 'lazy("segment", () => $&)'],
    // A literal would still be checked when the file is parsed.
    ["/^\\p{RGI_Emoji}$/v", () => 'lazy("test", () => new RegExp("^\\\\p{RGI_Emoji}$", "v"))'],
  ],
});
