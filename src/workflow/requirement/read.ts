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

export const MAX_DOCUMENT_BYTES = 20 * 1024 * 1024;
/** It is sent with every request of the run. */
export const MAX_REQUIREMENT_CHARACTERS = 60_000;

const DOCUMENT =
  /^(?:& )?@?(["'“]?)([^\n]{1,500}?\.(?:md|markdown|txt|csv|html?|docx?|xlsx?|pdf|wps|et|pptx?))["'”]?(?=\s|$)/i;
const OFFICE = /\.(?:docx?|xlsx?|pdf)$/i;

/** What was typed after `/kd`: the requirement itself, a document with an optional remark, or an address. */
export async function readRequirement(project: Project, typed: string, signal: AbortSignal): Promise<Requirement> {
  const address = typed.match(/^["'<]?(https?:\/\/[^\s"'>]+)["'>]?$/i)?.[1];
  const file = address ? undefined : findNamedDocument(project, typed);
  const source = address?.replace(/(?<=\/\/)[^/]*@|[?#].*/g, "") ?? file?.named;
  if (source === undefined) return { text: checkLengthAndMask(project, typed, shorten(typed, 30)) };
  const denial = file && (await judgePath(project, "read", file.path));
  if (denial?.action === "deny") throw new Failure("not_allowed", rules.denied(denial));
  const { bytes, kind } = file
    ? { bytes: await readBytes(file.path, MAX_DOCUMENT_BYTES), kind: extname(file.path) }
    : await (await import("./download.ts")).downloadRequirement(project, address ?? "", signal);
  const { extractText } = await import("../../workspace/documents/extract.ts");
  const { text, pictures } = await extractText(bytes, kind.toLowerCase(), source, file && project.settings.encoding);
  if (!text.trim()) throw new Failure("invalid_input", m.noText(source, pictures));
  const parts = [file?.remark, text.trim(), pictures && `[${pictures} picture(s) in the document were left out]`];
  return {
    text: checkLengthAndMask(project, parts.filter(Boolean).join("\n\n"), source),
    source,
    path: file?.path,
    notice: pictures ? m.picturesLeftOut(source, pictures) : undefined,
  };
}

function checkLengthAndMask({ redactor }: Project, text: string, source: string): string {
  if (text.length > MAX_REQUIREMENT_CHARACTERS)
    throw new Failure("invalid_input", m.tooLong(source, MAX_REQUIREMENT_CHARACTERS));
  return redactor.mask(text.replaceAll("\r\n", "\n"));
}

/** "README.md has a typo" is about a file, while "spec.docx only section 2" is one with a remark. */
function findNamedDocument({ dir }: Project, typed: string) {
  const [matched, quote, named] = typed.match(DOCUMENT) ?? [];
  if (!matched || !named) return undefined;
  const remark = typed.slice(matched.length).trim();
  const rooted = isAbsolute(named) || /^(?:[a-z]:|~|\.{1,2}|\\)[\\/]/i.test(named);
  if (remark && !quote && !rooted && !OFFICE.test(named)) return undefined;
  const spellings = [named, named.replaceAll("\\ ", " "), named.replaceAll("\\", "/")];
  const path = spellings.map((spelt) => resolve(dir, expandHome(spelt))).find((place) => tryStat(place));
  if (path) return { path, named, remark };
  // Chinese has no spaces, so "更新README.md" is a sentence unless there is such a file.
  const oneName = /^[\w.-]+(?:[\\/]\S+)?$/.test(named) || (OFFICE.test(named) && !/\s/.test(named));
  if (rooted || (!remark && (quote || oneName))) throw new Failure("not_found", m.noSuchDocument(named));
  return undefined;
}
