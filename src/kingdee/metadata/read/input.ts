import { Failure } from "../../../core/failure.ts";
import type { Project } from "../../../core/project.ts";
import { decodeText, MAX_FILE_BYTES, readBytes } from "../../../core/text.ts";
import type { UncheckedFile } from "../../findings/report.ts";
import { readEach } from "../../inputs/each.ts";
import { type InputFile, listInputFiles, readFileStamp } from "../../inputs/files.ts";
import { parseEditedJson } from "../../inputs/json.ts";
import { readDelimited } from "../../inputs/sheets.ts";
import { isZip, listZip, MAX_ZIP_BYTES } from "../../inputs/zip.ts";
import type { Design, DesignSource } from "../design.ts";
import { isDesignColumn, isXml, mentionsMetadata, readXmlDesigns } from "./document.ts";
import { m } from "./messages.ts";
import { extractJson, readResultDesigns } from "./query.ts";

const EXTENSIONS = [".dym", ".dymx", ".xml", ".json", ".jsonl", ".txt", ".csv", ".tsv"];
const PACKED = new RegExp(`(?:${EXTENSIONS.join("|").replaceAll(".", "\\.")})$`, "i");

/** The designs in a file, folder or package. In a folder or package, a file that is refused is listed beside them. */
export async function readMetadata(
  project: Pick<Project, "dir" | "setup">,
  spelt: string,
  signal: AbortSignal,
): Promise<{ designs: Design[]; unread: UncheckedFile[]; stamps: Map<string, string>; folder?: string }> {
  const extensions = [...EXTENSIONS, ".zip"];
  const { folder, files } = await listInputFiles(project, spelt, { signal, extensions, ignored: true });
  const found: Design[][] = [];
  const stamps = new Map<string, string>();
  // A design's strings are slices of its file, and without a copy would keep all of that in memory.
  const keep = (designs: Design[]) => found.push(structuredClone(designs));
  const refused: UncheckedFile[][] = [];

  async function read({ path, label }: InputFile): Promise<void> {
    const stamp = readFileStamp(path) ?? "";
    const bytes = await readBytes(path, /\.zip$/i.test(path) ? MAX_ZIP_BYTES : MAX_FILE_BYTES);
    if (!isZip(bytes) && !/\.zip$/i.test(path)) {
      keep(await readFileDesigns(bytes, { label, file: path }, !folder));
      stamps.set(path, stamp);
      return;
    }
    const unread = await readEach(await listZip(bytes, label, PACKED), signal, async (packed) => {
      keep(await readFileDesigns(await packed.read(), { label: packed.label, file: path }, false));
    });
    refused.push(unread);
    if (!unread.length) stamps.set(path, stamp);
  }

  if (folder) refused.push(await readEach(files, signal, read));
  else for (const file of files) await read(file);
  const [designs, unread] = [found.flat(), refused.flat()];
  if (!designs.length && !unread.length) throw new Failure("not_found", m.noMetadata(spelt));
  return { designs, unread, stamps, folder };
}

/** A key that only Enterprise's lookup rows, list rows and QueryBusinessInfo replies have. None of these holds XML. */
const ENTERPRISE_JSON_KEY = /"(?:fformid|fcaption|entrys)\\?"/i;
/** A bracket or a comment comes first. */
const STARTS_AS_JSON = /^\s*(?:[[{]|\/[/*])/;

/** Folders and packages hold many other XML and JSON files, so only a file that the caller named must be metadata. */
async function readFileDesigns(bytes: Buffer, source: DesignSource, isNamed: boolean): Promise<Design[]> {
  const text = decodeText(bytes)?.text ?? "";
  const isDesignFile = /\.dymx?$/i.test(source.label);
  const isWorthReading = isNamed || isDesignFile || mentionsMetadata(text) || ENTERPRISE_JSON_KEY.test(text);
  if (!isWorthReading) return [];
  if (isXml(text) || isDesignFile) return readXmlDesigns(text, {}, source);

  const result = STARTS_AS_JSON.test(text)
    ? (extractJson(text) ?? (await parseEditedJson(text, source.label)))
    : ((await readDelimited(text, source.label, (cells) => cells.some(isDesignColumn))) ?? extractJson(text));
  return readResultDesigns(result, source);
}
