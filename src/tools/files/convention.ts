// Works out the encoding and line ends of a file from those of its neighbours, where the file itself cannot tell.
import { isAscii } from "node:buffer";
import { readdir } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import {
  decodeAs,
  type Encoding,
  findUnencodable,
  fitsUtf8AndGbk,
  MAX_FILE_BYTES,
  readText,
  type TextFile,
  type TextFormat,
} from "../../core/text.ts";

export interface Convention extends TextFormat {
  eol: string;
}

const SAMPLES = 12;
const MAX_SAMPLE_BYTES = 512 * 1024;
const UTF8: TextFormat = { encoding: "utf-8", bom: false };

/** The compilers, shells or parsers of these files take a BOM for part of the text. A name with no ending counts too. */
const BREAKS_ON_BOM =
  /\.(?:java|groovy|gradle|kts?|scala|properties|json[cl]?|ya?ml|toml|(?:ba|z)?sh|bat|cmd|php|env|mf)$|[\\/]\.?[^.\\/]+$/i;
/** These are UTF-8, unless other files of the same type show that the project does otherwise. */
const ALWAYS_UTF8 = /\.(?:json[cl]?|ya?ml|toml|md|[cm]?[jt]sx?|py|go|rs|kts?|xml|config|\w+proj)$/i;
/** Finds "GBK" in `<?xml version="1.0" encoding="GBK"?>` or `# coding: GBK`, within the first two lines. */
const DECLARATION = /^(?:.*\n)?.{0,200}?(?:<\?xml[^>\n]{0,80}encoding|#.{0,40}coding)\s?[:=]\s?["']?([\w-]+)/i;
const DECLARED_NAMES: [RegExp, Encoding][] = [
  [/^utf-?8/i, "utf-8"],
  [/^(?:gb|cp936)/i, "gb18030"],
  [/^(?:big5|cp950)/i, "big5"],
  [/^(?:iso-8859-1|latin-?1|windows-1252|cp1252)$/i, "windows-1252"],
];
const LONE_HIGH_BYTE = /(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])/;

/** How a new file is stored: like the nearest files of its type, or else like the others in its folder. */
export async function findConvention(project: Project, real: string, content: string): Promise<Convention> {
  const { files, sameType } = await findSiblings(project.dir, real);
  const samples = await readSamples(project, files);
  const isScript = content.startsWith("#!") || /\.(?:ba|z)?sh$/.test(real);

  // Plain ASCII says nothing about the encoding, and UTF-16 holds only for files of its own type.
  const telling = samples.filter(
    ({ bytes, encoding, mixed }) => !mixed && !fitsUtf8AndGbk(bytes) && (sameType || !encoding.includes("16")),
  );
  const { encoding, bom } = findMostCommon(telling, (sample) => `${sample.encoding}${sample.bom}`) ?? UTF8;

  const bomWouldBreakIt = bom && (isScript || BREAKS_ON_BOM.test(real));
  const mustBeUtf8 = encoding !== "utf-8" && !sameType && ALWAYS_UTF8.test(real);
  const lacksCharacter = findUnencodable(content, encoding) !== undefined;
  const usual = bomWouldBreakIt || mustBeUtf8 || lacksCharacter ? UTF8 : { encoding, bom };

  const declared = findDeclaredEncoding(content);
  const format = declared && declared !== usual.encoding ? { encoding: declared, bom: false } : usual;
  return { ...format, eol: isScript ? "\n" : chooseLineEnd(samples, content) };
}

/** A file that is binary or too large is left out. */
async function readSamples({ settings }: Project, files: readonly string[]): Promise<TextFile[]> {
  const results = await Promise.allSettled(files.map((file) => readText(file, MAX_SAMPLE_BYTES, settings.encoding)));
  return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

function chooseLineEnd(samples: readonly TextFile[], content: string): string {
  const firstLineEnds = samples.flatMap(({ text }) => /\r?\n/.exec(text)?.[0] ?? []);
  return findMostCommon(firstLineEnds, String) ?? (content.includes("\r\n") ? "\r\n" : "\n");
}

function findDeclaredEncoding(content: string): Encoding | undefined {
  const name = DECLARATION.exec(content.slice(0, 500))?.[1] ?? "";
  return DECLARED_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** A file's text. Where its bytes could be Chinese in GBK or Big5 as well as what they seem, its siblings decide. */
export async function readAmongSiblings(project: Project, real: string): Promise<TextFile> {
  const file = await readText(real, MAX_FILE_BYTES, project.settings.encoding);
  if (!couldBeChinese(file, project)) return file;
  const { encoding } = await findConvention(project, real, "");
  return encoding === "gb18030" || encoding === "big5" ? { ...file, ...decodeAs(file.bytes, encoding) } : file;
}

function couldBeChinese({ bytes, encoding, mixed }: TextFile, { settings }: Project): boolean {
  if (encoding !== "windows-1252") return !isAscii(bytes) && fitsUtf8AndGbk(bytes);
  // A word or two is too little for the detector. Western text soon has an accented letter that stands alone.
  return !mixed && !settings.encoding && !LONE_HIGH_BYTE.test(bytes.toString("latin1"));
}

/** The files of the same type in the nearest folder that has any, or else the files of the nearest folder. */
async function findSiblings(dir: string, real: string): Promise<{ files: string[]; sameType: boolean }> {
  const type = extname(real).toLowerCase();
  let others: string[] | undefined;
  for (let folder = dirname(real); isInside(dir, folder); folder = dirname(folder)) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(ifMissing);
    const names = entries?.filter((entry) => entry.isFile() && !entry.name.startsWith("."));
    const files = names?.map(({ name }) => join(folder, name)).filter((file) => file !== real);
    const alike = files?.filter((file) => extname(file).toLowerCase() === type) ?? [];
    if (alike.length) return { files: alike.slice(0, SAMPLES), sameType: true };
    if (files?.length) others ??= files;
    if (folder === dirname(folder)) break;
  }
  return { files: others?.slice(0, SAMPLES) ?? [], sameType: false };
}

function findMostCommon<T>(items: readonly T[], getKey: (item: T) => string): T | undefined {
  const count = (item: T) => items.filter((other) => getKey(other) === getKey(item)).length;
  return [...items].sort((a, b) => count(b) - count(a))[0];
}
