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

// Their compilers, shells or parsers take a BOM for part of the text.
const BREAKS_ON_BOM =
  /\.(?:java|groovy|gradle|kts?|scala|properties|json[cl]?|ya?ml|toml|(?:ba|z)?sh|bat|cmd|php|env|mf)$|[\\/]\.?[^.\\/]+$/i;
const ALWAYS_UTF8 = /\.(?:json[cl]?|ya?ml|toml|md|[cm]?[jt]sx?|py|go|rs|kts?|xml|config|\w+proj)$/i;
const DECLARATION = /^(?:.*\n)?.{0,200}?(?:<\?xml[^>\n]{0,80}encoding|#.{0,40}coding)\s?[:=]\s?["']?([\w-]+)/i;
const DECLARED_NAMES: [RegExp, Encoding][] = [
  [/^utf-?8/i, "utf-8"],
  [/^(?:gb|cp936)/i, "gb18030"],
  [/^(?:big5|cp950)/i, "big5"],
  [/^(?:iso-8859-1|latin-?1|windows-1252|cp1252)$/i, "windows-1252"],
];
const LONE_HIGH_BYTE = /(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])/;

/** How a new file is stored: like the nearest files of its type, or else like the others in its folder. */
export async function findConvention({ dir, settings }: Project, real: string, content: string): Promise<Convention> {
  const { files, sameType } = await findSiblings(dir, real);
  const reads = files.map((file) => readText(file, MAX_SAMPLE_BYTES, settings.encoding));
  const samples = (await Promise.allSettled(reads)).flatMap((result) =>
    // A binary or large sibling just has no say.
    result.status === "fulfilled" ? result.value : [],
  );
  const script = content.startsWith("#!") || /\.(?:ba|z)?sh$/.test(real);
  const eol = findMostCommon(
    samples.flatMap(({ text }) => /\r?\n/.exec(text)?.[0] ?? []),
    String,
  );
  const telling = samples.filter(
    ({ bytes, encoding, mixed }) => !mixed && !fitsUtf8AndGbk(bytes) && (sameType || !encoding.includes("16")),
  );
  const { encoding, bom } = findMostCommon(telling, (sample) => `${sample.encoding}${sample.bom}`) ?? UTF8;
  const unfit =
    (bom && (script || BREAKS_ON_BOM.test(real))) ||
    (encoding !== "utf-8" && !sameType && ALWAYS_UTF8.test(real)) ||
    findUnencodable(content, encoding) !== undefined;
  const usual = unfit ? UTF8 : { encoding, bom };
  const declared = findDeclaredEncoding(content);
  const format = declared && declared !== usual.encoding ? { encoding: declared, bom: false } : usual;
  return { ...format, eol: script ? "\n" : (eol ?? (content.includes("\r\n") ? "\r\n" : "\n")) };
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

function findMostCommon<T>(items: readonly T[], keyOf: (item: T) => string): T | undefined {
  const count = (item: T) => items.filter((other) => keyOf(other) === keyOf(item)).length;
  return [...items].sort((a, b) => count(b) - count(a))[0];
}
