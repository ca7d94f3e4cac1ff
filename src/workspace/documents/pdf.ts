// PDF.js is written for Node 22. These give Node 20 what it uses, and do nothing on a later one.
import "core-js/actual/array-buffer/transfer-to-fixed-length.js";
import "core-js/actual/iterator/index.js";
import "core-js/actual/set/intersection.js";
import { extractText, getDocumentProxy, inspectPages } from "unpdf";
import { Failure } from "../../core/failure.ts";
import { resolvePackageFile } from "../../core/package.ts";
import type { Extracted } from "./extracted.ts";
import { m } from "./messages.ts";

const MAX_PAGES = 300;

export async function readPdf(bytes: Buffer, source: string): Promise<Extracted> {
  // Without the character maps, Chinese in a font that is not embedded would be dropped in silence.
  const cMapUrl = `${resolvePackageFile("dist/cmaps")}/`;
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, cMapUrl, cMapPacked: true });
  try {
    if (pdf.numPages > MAX_PAGES) throw new Failure("invalid_input", m.tooManyPages(source, MAX_PAGES));
    const [{ text }, { pages }] = [await extractText(pdf), await inspectPages(pdf)];
    // Some fonts map a character to the radical that looks the same, which no search would match.
    const words = text.join("\n\n").replace(/[\u2f00-\u2fd5]/g, (radical) => radical.normalize("NFKC"));
    return { text: words, pictures: pages.reduce((sum, page) => sum + page.imageCount, 0) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
