// Reads a Word file as text. The element names are ECMA-376's: `p` is a paragraph, `r` a run of text in one style, `t`
// its text, `tr` a table's row, and a name that ends in `Pr` holds the properties of its parent.
import type { Extracted } from "./extracted.ts";
import { findCommonMark, formatRow, formatSpans, type Mark, type MarkedText } from "./marks.ts";
import {
  findChild,
  findChildren,
  findPart,
  type OfficeElement,
  type OfficeFile,
  type Relationship,
  readSwitch,
  readValue,
} from "./office.ts";
import { createCounter } from "./word-numbering.ts";

interface Context {
  styles: Map<string | undefined, OfficeElement>;
  counter: ReturnType<typeof createCounter>;
  links: Map<string, Relationship>;
  /** The styles of the paragraph that is being read, the nearest first. */
  paragraphStyles: OfficeElement[];
  /** Set within a tracked deletion. */
  mark?: Mark;
}

const CHARACTERS = new Map(Object.entries({ tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** Without these, the fraction a/b of an equation would read as ab. */
const FORMULA_PARTS = new Map(Object.entries({ num: "(", den: "/(", sup: "^(", sub: "_(", d: "(", rad: "√(" }));
const NOTES = ["footnote", "endnote", "comment"];
/** Properties, a second drawing of the same thing for older programs, and text that now stands elsewhere. */
const NOT_CONTENT = /Pr$|^(?:Fallback|moveFrom)$/;
const MAX_STYLE_DEPTH = 20;

export function readWord(file: OfficeFile): Extracted {
  const main = findPart(file.relationships(""), "officeDocument") ?? "word/document.xml";
  const links = file.relationships(main);
  const parsePart = (kind: string) => file.parse(findPart(links, kind) ?? `word/${kind}.xml`);
  const body = findChild(file.parse(main), "body");
  if (!body) throw new Error("The file has no Word document in it.");
  const context: Context = {
    styles: new Map(findChildren(parsePart("styles"), "style").map((style) => [style.attributes.styleId, style])),
    counter: createCounter(parsePart("numbering")),
    links,
    paragraphStyles: [],
  };
  const text = formatLines(readContent(body, context));
  const notes = NOTES.flatMap((kind) =>
    findChildren(parsePart(`${kind}s`), kind).flatMap((note) => {
      const words = formatLines(readContent(note, { ...context, links: new Map() })).trim();
      return words ? `[${kind} ${note.attributes.id}] ${words}` : [];
    }),
  );
  return { text: [text, ...notes].join("\n"), pictures: file.pictures };
}

const formatLines = (spans: MarkedText[]) =>
  formatSpans(spans)
    .split("\n")
    .filter((line) => line.trim())
    .join("\n");

function readContent(parent: OfficeElement, context: Context): MarkedText[] {
  return parent.children.flatMap((element) => (NOT_CONTENT.test(element.name) ? [] : readElement(element, context)));
}

function readElement(element: OfficeElement, context: Context): MarkedText[] {
  const { name, text, attributes } = element;
  const { mark } = context;
  switch (name) {
    case "t":
    case "delText":
      return [{ text, mark }];
    case "p":
      return readParagraph(element, context);
    case "r":
      return readContent(element, { ...context, mark: mark ?? findRunMark(findChild(element, "rPr"), context) });
    case "del":
      return readContent(element, { ...context, mark: "deleted" });
    case "tr":
      return readRow(element, context);
    case "txbxContent":
      return [{ text: "\n" }, ...readContent(element, context)];
    case "checkBox":
      return [{ text: (readSwitch(element, "checked") ?? readSwitch(element, "default")) ? "☑" : "☐", mark }];
    case "sym":
      return [{ text: readSymbol(attributes), mark }];
    case "hyperlink": {
      const address = context.links.get(attributes.id ?? "")?.target;
      const spans = readContent(element, context);
      return address ? [...spans, { text: ` (${address})`, mark: findCommonMark(spans) }] : spans;
    }
  }

  const opening = FORMULA_PARTS.get(name);
  if (opening) {
    const part = readContent(element, context);
    return part.length > 0 ? [{ text: opening, mark }, ...part, { text: ")", mark }] : [];
  }

  const note = NOTES.find((kind) => name === `${kind}Reference`);
  if (note) return [{ text: `[${note} ${attributes.id}]`, mark }];
  const character = CHARACTERS.get(name);
  return character ? [{ text: character, mark }] : readContent(element, context);
}

/** Forms tick their boxes with characters of the Wingdings fonts. */
const SYMBOLS = new Map(
  Object.entries({
    "Wingdings FE": "☑",
    "Wingdings FD": "☒",
    "Wingdings FC": "✓",
    "Wingdings FB": "✗",
    "Wingdings A8": "☐",
    "Wingdings 6F": "☐",
    "Wingdings 2 52": "☑",
    "Wingdings 2 A3": "☐",
  }),
);

const readSymbol = ({ font, char = "" }: OfficeElement["attributes"]) =>
  SYMBOLS.get(`${font} ${char.slice(-2).toUpperCase()}`) ?? "[symbol]";

/** A style, and those that it is based on. */
function listStyles(id: string | undefined, { styles }: Context): OfficeElement[] {
  const chain: OfficeElement[] = [];
  let style = id === undefined ? undefined : styles.get(id);
  while (style && chain.length < MAX_STYLE_DEPTH) {
    chain.push(style);
    style = styles.get(readValue(style, "basedOn") ?? "");
  }
  return chain;
}

function findRunMark(own: OfficeElement | undefined, context: Context): Mark | undefined {
  const styles = [...listStyles(readValue(own, "rStyle"), context), ...context.paragraphStyles];
  const layers = [own, ...styles.map((style) => findChild(style, "rPr"))];
  const isOn = (name: string) => layers.map((layer) => readSwitch(layer, name)).find((on) => on !== undefined);
  if (isOn("strike") || isOn("dstrike")) return "struck out";
  return isOn("vanish") ? "hidden" : undefined;
}

function readParagraph(paragraph: OfficeElement, context: Context): MarkedText[] {
  const styleId = readValue(paragraph, "pPr", "pStyle");
  const paragraphStyles = listStyles(styleId, context);
  const inherit = (...path: string[]) =>
    [paragraph, ...paragraphStyles].map((layer) => readValue(layer, "pPr", ...path)).find(Boolean);
  const listId = inherit("numPr", "numId");
  // An item whose deletion is tracked has given its number to the next.
  const isGone = ["del", "moveFrom"].some((change) => findChild(paragraph, "pPr", "rPr", change));
  const label = listId && !isGone ? context.counter.next(listId, inherit("numPr", "ilvl"), styleId) : undefined;
  const spans = readContent(paragraph, { ...context, paragraphStyles });

  const outlineLevel = Number(inherit("outlineLvl"));
  const isHeading = outlineLevel < 9 && outlineLevel >= 0 && spans.length > 0;
  const lead = isHeading ? ["#".repeat(outlineLevel + 1), label?.trim()] : [label];
  const prefix = lead.flatMap((part) => (part ? `${part} ` : [])).join("");
  return [{ text: prefix, mark: findCommonMark(spans) }, ...spans, { text: "\n" }];
}

function readRow(row: OfficeElement, context: Context): MarkedText[] {
  const isDeleted = findChild(row, "trPr", "del") !== undefined;
  const isHidden = readSwitch(findChild(row, "trPr"), "hidden");
  const inner = { ...context };
  if (isDeleted || isHidden) inner.mark = isDeleted ? "deleted" : "hidden";
  const cells = row.children
    .filter(({ name }) => name === "tc" || name === "sdt")
    .flatMap((cell) => {
      // A cell that spans columns is followed by empty ones, so that the next stands under its own heading.
      const columns = Math.min(Number(readValue(cell, "tcPr", "gridSpan")) || 1, 63);
      return [readContent(cell, inner), ...Array.from({ length: columns - 1 }, () => [])];
    });
  return [{ text: `${formatRow(cells)}\n` }];
}
