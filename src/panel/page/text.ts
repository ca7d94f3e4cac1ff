// Stored text on the page. It only ever becomes text nodes, and a link is shown as its words.

import type { MarkedToken, Token, Tokens } from "marked";
import { joinPatterns } from "../../core/patterns.ts";
import { h } from "./dom.ts";

const FENCE = /^```.*\n([\s\S]*?)\n?```$\n?/m;

/** Code that is not fenced. */
const CODE = [
  /`[^`\n]+`/, // `mvn -U`
  /^(?: {2,}|\t)\S.*$/, // an indented line
  /^[ -~]*[;{}]$/, // int total = 0;
  /\b[A-Za-z][\w.]{0,200}\([ -'*-~]{0,200}\)/, // model.getValue("qty")
  /\b[A-Za-z][a-z\d]{1,40}(?:[A-Z][a-z\d]{1,40})+\b/, // onPreparePropertys
  /\b[A-Za-z]\w{0,80}(?:[_./\\=][\w-]{2,80})+/, // lib/cus, HALF_UP, web.config
];
const ANY_CODE = new RegExp(`(${joinPatterns(CODE).source})`, "m");

/** Prose as it was typed, with its code in a fixed-width font. */
export function drawTextWithCode(text: string): (Node | string)[] {
  return text.split(FENCE).flatMap((block, index) => (isCaptured(index) ? [h("pre", {}, block)] : drawProse(block)));
}

function drawProse(text: string): (Node | string)[] {
  const drawCode = (code: string) => h("code", {}, code.replace(/^`(.*)`$/, "$1"));
  return text.split(ANY_CODE).map((part, index) => (isCaptured(index) ? drawCode(part) : part));
}

/** Splitting a text on a pattern with one group puts what the group captured at the odd places. */
const isCaptured = (index: number) => index % 2 === 1;

export const drawMarkdown = (tokens: readonly Token[] = []): (Node | string)[] =>
  tokens.flatMap((token) => drawToken(token as MarkedToken));

function drawToken(token: MarkedToken): Node | string | (Node | string)[] {
  const inner = () => drawMarkdown("tokens" in token ? token.tokens : []);
  switch (token.type) {
    case "heading":
      return h(token.depth > 2 ? "h4" : "h3", {}, ...inner());
    case "paragraph":
      return h("p", {}, ...inner());
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, {}, ...inner());
    case "br":
    case "hr":
      return h(token.type);
    case "code":
      return h("pre", {}, token.text);
    case "codespan":
      return h("code", {}, token.text);
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        {},
        ...token.items.map((item) => h("li", {}, ...drawMarkdown(item.tokens))),
      );
    case "table":
      return h("table", {}, drawRow("th", token.header), ...token.rows.map((row) => drawRow("td", row)));
    case "link":
      return inner();
    case "text":
      return token.tokens ? inner() : token.text;
    case "escape":
      return token.text;
    case "space":
      return [];
    default:
      return token.raw;
  }
}

const drawRow = (tag: "th" | "td", cells: Tokens.TableCell[]) =>
  h("tr", {}, ...cells.map(({ tokens }) => h(tag, {}, ...drawMarkdown(tokens))));
