// Bytes to text and back. The detector and the converter are libraries; this file chooses what the detector is shown.
import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

/** Big5 is never detected, since short GBK text looks the same. Only the `encoding` setting names it. */
export type LegacyEncoding = "gb18030" | "big5" | "windows-1252";
export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | LegacyEncoding;

/** How a file's text is stored. Line ends are part of the text itself. */
export interface TextFormat {
  encoding: Encoding;
  bom: boolean;
}

export interface DecodedText extends TextFormat {
  text: string;
  /** Set where some words are UTF-8 and others are in `encoding`: the first line with each, from 1. */
  mixed?: { utf8Line: number; legacyLine: number };
}

// Loading the detector takes longer than a whole turn, so text that is already UTF-8 never loads it.
const load = createRequire(import.meta.url);
const loadConverter = () => load("iconv-lite") as typeof import("iconv-lite");
const loadDetector = () => (load("jschardet") as typeof import("jschardet")).chardet;

const DETECTED: Record<string, Encoding> = { GB18030: "gb18030", "Windows-1252": "windows-1252", "UTF-16": "utf-16le" };
const HEAD_BYTES = 64 * 1024;
const SAMPLE_WORDS = 500;

/**
 * Finds the words that are not ASCII, in bytes that were read as Latin-1. In "le café noir" it finds "fé ".
 * The ASCII character after a run is taken along, because it may be the second byte of a GBK character.
 */
const FOREIGN_WORD = /[a-z]?(?:[\x80-\xff]+[ -~]?){1,1000}/gi;

/** What legacy bytes almost never spell by chance when they are read as UTF-8. */
const SURELY_UTF8 = { chinese: /[\u2000-\uffef]{2}/, western: /[\u00a0-\u00ff]|[\u2000-\uffef]{2}/ };

export const isLegacy = (encoding: Encoding): encoding is LegacyEncoding => !encoding.startsWith("utf");

/** Bytes as text, without the BOM; undefined for binary data. `legacy` is taken for text that is not Unicode. */
export function decodeText(bytes: Buffer, legacy?: LegacyEncoding): DecodedText | undefined {
  if (isUtf8(bytes) && !bytes.includes(0)) return decodeAs(bytes, "utf-8");

  const head = bytes.subarray(0, HEAD_BYTES);
  const mayHaveUtf16Bom = head.readUInt8() >= 0xfe;
  const mayBeBinary = bytes.includes(0) || head.some((byte) => byte < 8);
  if (mayHaveUtf16Bom || mayBeBinary) {
    const nearFirstZero = Math.max(0, bytes.indexOf(0) - HEAD_BYTES / 2);
    const found = detect(mayHaveUtf16Bom ? head : bytes.subarray(nearFirstZero, nearFirstZero + HEAD_BYTES));
    if (!found) return undefined;
    if (found === "utf-16le") return decodeAs(bytes, bytes[0] === 0xfe ? "utf-16be" : "utf-16le");
  }
  return decodeByWords(bytes, legacy);
}

/**
 * The detector is shown only the distinct words that are not UTF-8. Shown a whole source file, it goes by the English
 * of the code, and takes one with a few Chinese comments for Windows-1252.
 */
function decodeByWords(bytes: Buffer, legacy: LegacyEncoding | undefined): DecodedText | undefined {
  const raw = bytes.toString("latin1");
  const sample = new Set<string>();
  const utf8Words: { text: string; index: number }[] = [];
  let firstLegacy: number | undefined;
  for (const { 0: word, index } of raw.matchAll(FOREIGN_WORD)) {
    const text = readAsUtf8(word);
    if (text === undefined) {
      firstLegacy ??= index;
      if (sample.size < SAMPLE_WORDS) sample.add(word);
    } else if (SURELY_UTF8.western.test(text)) {
      utf8Words.push({ text, index });
    }
  }
  if (firstLegacy === undefined) return decodeAs(bytes, "utf-8");

  const encoding = legacy ?? detectFromWords([...sample]);
  if (!encoding) return undefined;

  const surelyUtf8 = encoding === "windows-1252" ? SURELY_UTF8.western : SURELY_UTF8.chinese;
  const firstUtf8 = utf8Words.find(({ text }) => surelyUtf8.test(text));
  if (!firstUtf8 || !isLegacy(encoding)) return decodeAs(bytes, encoding);

  // The file mixes UTF-8 with the legacy encoding, so each word is decoded by itself.
  const text = raw.replace(FOREIGN_WORD, (word) => readAsUtf8(word) ?? decodeAs(toBytes(word), encoding).text);
  const lineAt = (index: number) => raw.slice(0, index).split("\n").length;
  const mixed = { utf8Line: lineAt(firstUtf8.index), legacyLine: lineAt(firstLegacy) };
  return { ...splitBom(text), encoding, mixed };
}

/** One broken character rules GBK out for the detector. So where most of the text is whole, that part decides. */
function detectFromWords(words: string[]): Encoding | undefined {
  const toSample = (chosen: string[]) => toBytes(` ${chosen.join(" ")}`);
  const encoding = detect(toSample(words));
  if (encoding !== "windows-1252") return encoding;
  const whole = words.filter((word) => !decodeAs(toBytes(`${word} `), "gb18030").text.includes("\ufffd"));
  const isMostlyWhole = whole.length < words.length && toSample(whole).length > 0.7 * toSample(words).length;
  return isMostlyWhole ? detect(toSample(whole)) : encoding;
}

const toBytes = (raw: string) => Buffer.from(raw, "latin1");

function readAsUtf8(raw: string): string | undefined {
  const bytes = toBytes(raw);
  return isUtf8(bytes) ? bytes.toString() : undefined;
}

function detect(sample: Buffer): Encoding | undefined {
  const { encoding } = loadDetector().detect(sample, { includeEncodings: ["utf-8", "utf-16", "gb18030", "cp1252"] });
  return encoding ? (DETECTED[encoding] ?? "utf-8") : undefined;
}

export function decodeAs(bytes: Buffer, encoding: Encoding): DecodedText {
  const text = encoding === "utf-8" ? bytes.toString() : loadConverter().decode(bytes, encoding, { stripBOM: false });
  return { ...splitBom(text), encoding };
}

function splitBom(text: string) {
  const bom = text.startsWith("\ufeff");
  return { text: bom ? text.slice(1) : text, bom };
}

/** Plain ASCII is valid as both UTF-8 and GBK, and so are some GBK words, such as 系统. Only their setting can tell. */
export const fitsUtf8AndGbk = (bytes: Buffer): boolean =>
  isAscii(bytes) || (isUtf8(bytes) && bytes.every((byte) => byte < 0xe0));

export function encodeText(text: string, { encoding, bom }: TextFormat): Buffer {
  const whole = bom ? `\ufeff${text}` : text;
  return encoding === "utf-8" ? Buffer.from(whole) : Buffer.from(loadConverter().encode(whole, encoding));
}

/** The first character that an encoding has no bytes for. The converter would write a question mark in its place. */
export function findUnencodable(text: string, encoding: Encoding): string | undefined {
  if (encoding !== "big5" && encoding !== "windows-1252") return undefined;
  const survives = (character: string) =>
    decodeAs(encodeText(character, { encoding, bom: false }), encoding).text === character;
  return [...new Set(text.match(/\P{ASCII}/gu))].find((character) => !survives(character));
}
