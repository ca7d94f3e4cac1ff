import { runInNewContext } from "node:vm";
import { Failure } from "../../core/failure.ts";
import { decodeText, type LegacyEncoding } from "../../core/text.ts";
import type { Extracted } from "./extracted.ts";
import { m } from "./messages.ts";

const MAX_HTML_DEPTH = 200;
const MAX_HTML_MS = 20_000;
/** The converter makes a cell for each row and column that one spans. */
const HUGE_SPAN = /\b(?:col|row)span\s*=(?!["']?\d{1,2}["'\s>])(?=[^<>]{0,500}>)/gi;

/** A document's text. `kind` is a file ending, with its dot. */
export async function extractText(
  bytes: Buffer,
  kind: string,
  source: string,
  legacy?: LegacyEncoding,
): Promise<Extracted> {
  if (/^\.(?:doc|xls|wps|et|pptx?)$/.test(kind)) throw new Failure("invalid_input", m.otherFormat(source));
  try {
    if (/^\.(?:doc|xls)[xm]$/.test(kind)) {
      const file = await (await import("./office.ts")).openOfficeFile(bytes, source);
      if (kind.startsWith(".doc")) return (await import("./word.ts")).readWord(file);
      return (await import("./excel.ts")).readExcel(file, source);
    }
    if (kind === ".pdf") return await (await import("./pdf.ts")).readPdf(bytes, source);
  } catch (cause) {
    throw cause instanceof Failure ? cause : new Failure("invalid_input", m.unreadable(source), { cause });
  }
  const text = decodeText(bytes, legacy)?.text;
  if (text === undefined) throw new Failure("invalid_input", m.otherFormat(source));
  const pictures = (text.match(/!\[[^\]\n]{0,200}\]\(|<img\b/gi) ?? []).length;
  return { text: kind.startsWith(".htm") ? await readHtml(text, source) : text, pictures };
}

async function readHtml(html: string, source: string): Promise<string> {
  const { convert } = await import("html-to-text");
  const work = () =>
    convert(html.replace(HUGE_SPAN, "data-$&"), {
      wordwrap: false,
      limits: { maxDepth: MAX_HTML_DEPTH },
      selectors: [
        ...["img", "nav"].map((selector) => ({ selector, format: "skip" })),
        // Field keys are case-sensitive, and by default headings are put in capitals.
        ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
        { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 500 } },
        ...["s", "strike", "del"].map((selector) => ({
          selector,
          format: "inlineSurround",
          options: { prefix: "[struck out: ", suffix: "]" },
        })),
        { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
      ],
    });
  try {
    // Some markup takes the parser minutes, and only a script's time-out can stop code that never waits.
    return runInNewContext("work()", { work }, { timeout: MAX_HTML_MS });
  } catch (cause) {
    throw new Failure("invalid_input", m.unreadable(source), { cause });
  }
}
