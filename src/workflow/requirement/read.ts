import { extname, isAbsolute, resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { expandHome } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { shorten } from "../../core/shorten.ts";
import { readBytes } from "../../core/text.ts";
import { m as rules } from "../../tools/rules/messages.ts";
import { judgePath } from "../../tools/rules/paths.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import { m } from "./messages.ts";

export interface Requirement {
  text: string;
  source?: string;
  /** The absolute path of the document that it came from. */
  path?: string;
  notice?: Phrase;
}

const MAX_DOCUMENT_BYTES = 20 * 1024 * 1024;
/** The requirement is sent with every request of the run. */
export const MAX_REQUIREMENT_CHARACTERS = 60_000;

/** A document's name at the start of the text: `spec.md`, `"需求 说明.docx"`, or `& 'a.pdf'` as PowerShell pastes it. */
const DOCUMENT =
  /^(?:& )?@?(["'“]?)([^\n]{1,500}?\.(?:md|markdown|txt|csv|html?|docx?|xlsx?|pdf|wps|et|pptx?))["'”]?(?=\s|$)/i;
const OFFICE = /\.(?:docx?|xlsx?|pdf)$/i;

/** What was typed after `/kd`: the requirement itself, a document with an optional remark, or an address. */
export async function readRequirement(project: Project, typed: string, signal: AbortSignal): Promise<Requirement> {
  const address = typed.match(/^["'<]?(https?:\/\/[^\s"'>]+)["'>]?$/i)?.[1];
  if (address) {
    const { downloadRequirement } = await import("./download.ts");
    const { bytes, kind } = await downloadRequirement(project, address, MAX_DOCUMENT_BYTES, signal);
    // A login or a query may hold a secret, and the source is stored and shown.
    const source = address.replace(/(?<=\/\/)[^/]*@|[?#].*/g, "");
    return extractRequirement(project, { bytes, kind, source });
  }

  const file = findNamedDocument(project, typed);
  if (!file) return { text: checkLengthAndMask(project, typed, shorten(typed, 30)) };
  const { path, named, remark } = file;
  const denial = await judgePath(project, "read", path);
  if (denial?.action === "deny") throw new Failure("not_allowed", rules.denied(denial));
  const bytes = await readBytes(path, MAX_DOCUMENT_BYTES);
  return extractRequirement(project, { bytes, kind: extname(path), source: named, path, remark });
}

interface RequirementDocument {
  bytes: Buffer;
  /** Its extension, such as ".docx". */
  kind: string;
  source: string;
  /** Only a local file has these. */
  path?: string;
  remark?: string;
}

async function extractRequirement(project: Project, document: RequirementDocument): Promise<Requirement> {
  const { bytes, kind, source, path, remark } = document;
  const { extractText } = await import("../../workspace/documents/extract.ts");
  const encoding = path ? project.settings.encoding : undefined;
  const { text, pictures } = await extractText(bytes, kind.toLowerCase(), source, encoding);
  if (!text.trim()) throw new Failure("invalid_input", m.noText(source, pictures));

  const parts = [remark, text.trim(), pictures && `[${pictures} picture(s) in the document were left out]`];
  return {
    text: checkLengthAndMask(project, parts.filter(Boolean).join("\n\n"), source),
    source,
    path,
    notice: pictures ? m.picturesLeftOut(source, pictures) : undefined,
  };
}

function checkLengthAndMask({ redactor }: Project, text: string, source: string): string {
  if (text.length > MAX_REQUIREMENT_CHARACTERS) {
    throw new Failure("invalid_input", m.tooLong(source, MAX_REQUIREMENT_CHARACTERS));
  }
  return redactor.mask(text.replaceAll("\r\n", "\n"));
}

/**
 * "README.md has a typo" is a requirement about a file, while "spec.docx only section 2" is a document and a remark.
 */
function findNamedDocument({ dir }: Project, typed: string) {
  const [matched, quote, named] = typed.match(DOCUMENT) ?? [];
  if (!matched || !named) return undefined;
  const remark = typed.slice(matched.length).trim();
  const hasRoot = isAbsolute(named) || /^(?:[a-z]:|~|\.{1,2}|\\)[\\/]/i.test(named);
  const isClearlyDocument = Boolean(quote) || hasRoot || OFFICE.test(named);
  if (remark && !isClearlyDocument) return undefined;

  const spellings = [named, named.replaceAll("\\ ", " "), named.replaceAll("\\", "/")];
  const path = spellings.map((spelt) => resolve(dir, expandHome(spelt))).find((place) => tryStat(place));
  if (path) return { path, named, remark };

  // There is no such file. That is an error only where the text cannot be a sentence, as "更新README.md" can.
  const isOneName = /^[\w.-]+(?:[\\/]\S+)?$/.test(named) || (OFFICE.test(named) && !/\s/.test(named));
  const isOnlyAName = !remark && (Boolean(quote) || isOneName);
  if (hasRoot || isOnlyAName) throw new Failure("not_found", m.noSuchDocument(named));
  return undefined;
}
