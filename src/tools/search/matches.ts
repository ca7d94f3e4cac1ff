// The lines that ripgrep finds in given files, each file searched in its own encoding.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ifMissing } from "../../core/failure.ts";
import { groupBy } from "../../core/groups.ts";
import { decodeText, fitsUtf8AndGbk, isLegacy, type LegacyEncoding } from "../../core/text.ts";
import { ripgrep } from "../../workspace/ripgrep.ts";

/** With `auto`, ripgrep reads UTF-8, and UTF-16 by its BOM. */
export type SearchEncoding = "auto" | LegacyEncoding;

export interface FoundLine {
  file: string;
  number: number;
  text: string;
  /** Where the match begins. Undefined for a line of context. */
  bytesBefore: number | undefined;
}

export interface LineSearch {
  options: string[];
  cwd: string;
  signal: AbortSignal;
  /** The project's `encoding` setting. */
  legacy: LegacyEncoding | undefined;
  /** The encoding in which each file was first found to match. */
  foundAs: ReadonlyMap<string, SearchEncoding>;
}

const MAX_LINE_BYTES = 1_000_000;
const SAMPLE_BYTES = 256 * 1024;

/** In the order of the files, and of their lines. */
export async function findLines(files: string[], search: LineSearch): Promise<FoundLine[]> {
  const jobs = await Promise.all(
    files.map(async (file) => (await chooseEncodings(file, search)).map((encoding) => ({ file, encoding }))),
  );
  const searches = [...groupBy(jobs.flat(), ({ encoding }) => encoding)].map(async ([encoding, group]) => {
    const lines = await runSearch(
      group.map(({ file }) => file),
      encoding,
      search,
    );
    return lines.map((line) => ({ ...line, encoding }));
  });
  const found = (await Promise.all(searches)).flat();

  // A file that mixes encodings is searched in both. Where both find a line, the better reading is kept.
  const readings = groupBy(found, ({ file, number }) => `${file}\0${number}`);
  return [...readings.values()]
    .flatMap((lines) => lines.toSorted((a, b) => rank(b) - rank(a)).slice(0, 1))
    .sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.number - b.number);
}

/** A match outranks context. Then UTF-8 is best where it is valid, and worst where it is not. */
function rank({ bytesBefore, encoding, text }: FoundLine & { encoding: SearchEncoding }): number {
  const asMatch = bytesBefore === undefined ? 0 : 3;
  if (encoding !== "auto") return asMatch + 1;
  return text.includes("\ufffd") ? asMatch : asMatch + 2;
}

/** Detects the encoding from the file's start. Where that could be either, it takes the one in which the file matched. */
async function chooseEncodings(file: string, { cwd, legacy, foundAs }: LineSearch): Promise<SearchEncoding[]> {
  const start = await buffer(createReadStream(join(cwd, file), { end: SAMPLE_BYTES - 1 })).catch(ifMissing);
  if (!start) return [];

  // The sample ends at a line end, so that no character is cut in two.
  const sample = start.length < SAMPLE_BYTES ? start : start.subarray(0, start.lastIndexOf(10) + 1 || undefined);
  const matched = foundAs.get(file) ?? "auto";
  if (fitsUtf8AndGbk(sample)) return [matched];
  const { encoding = "utf-8", mixed } = decodeText(sample, legacy) ?? {};
  if (!isLegacy(encoding)) return ["auto"];
  return mixed ? ["auto", encoding] : [encoding];
}

async function runSearch(files: string[], encoding: SearchEncoding, search: LineSearch): Promise<FoundLine[]> {
  const shape = ["-nH", "--column", "--null", "--path-separator=/", `--encoding=${encoding}`];
  const limits = [`--max-columns=${MAX_LINE_BYTES}`, "--max-columns-preview"];
  const paths = files.map((file) => `./${file}`);
  const output = await ripgrep([...search.options, ...shape, ...limits, "--", ...paths], search.cwd, search.signal);
  // A match is "12:5:text", and a line of context "11-text".
  return Array.from(
    output.toString().matchAll(/^\.\/([^\0\n]+)\0(\d+)(?::(\d+):|-)([^\n]*)/gm),
    ([, file = "", number, column, text = ""]) => ({
      file,
      number: Number(number),
      bytesBefore: column === undefined ? undefined : Number(column) - 1,
      text,
    }),
  );
}
