import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { extractText } from "../../workspace/documents/extract.ts";
import { type Download, followRedirects, parseAddress } from "../../workspace/web/download.ts";
import { m } from "./messages.ts";

const MAX_DOWNLOAD_BYTES = 10 * 2 ** 20;
const MAX_RESULT_BYTES = 40_000;
/** Room for the lines round the text. */
const FRAME_BYTES = 300;

export async function fetchPage(
  project: Project,
  { url, offset = 0 }: { url: string; offset?: number },
  { signal, clearance, maxResultBytes = MAX_RESULT_BYTES }: ToolContext,
): Promise<ToolResult> {
  const { env, redactor } = project;
  const rules = findRulesInForce(project);
  const options = { env, signal, maxBytes: MAX_DOWNLOAD_BYTES, typed: clearance?.typedAddress ?? false };
  const first = parseAddress(url);
  const isRestricted = ({ href }: URL) => ["deny", "ask"].includes(rules?.decide("webfetch", href)?.action ?? "");
  const page = await followRedirects(first, options, (next) => next.host === first.host && !isRestricted(next));
  // As a call of its own, the new address passes every guard.
  if (page instanceof URL) return { text: m.moved(page.href), summary: `→ ${page.host}` };

  const address = page.url.origin + page.url.pathname;
  const extracted = await extractText(applyCharset(page), page.kind, address);
  // Masked before it is cut, so that no secret is split between two parts.
  const text = redactor.mask(extracted.text.trim());
  if (!text) return { text: m.noText(address), failed: true };
  if (offset >= text.length) throw new Failure("invalid_input", m.pastTheEnd(text.length));

  const room = Math.max(FRAME_BYTES, Math.min(maxResultBytes, MAX_RESULT_BYTES) - FRAME_BYTES - address.length);
  const end = offset + new TextEncoder().encodeInto(text.slice(offset), new Uint8Array(room)).read;
  const part = text.slice(offset, end).replace(/<(?=\s*\/?\s*web_page)/gi, "&lt;");
  return {
    text: joinPhrases([
      m.isData,
      `<web_page url=${JSON.stringify(address)}>\n${part}\n</web_page>`,
      end < text.length && m.more(end, text.length),
    ]),
    summary: m.characters(end - offset),
  };
}

/** Text in the charset that it declares, as UTF-8. Servers say Latin-1 by default, so that is left to the detector. */
function applyCharset({ bytes, kind, charset }: Download): Buffer {
  if (isUtf8(bytes) || /^\.(?:pdf|doc[xm]|xls[xm])$/.test(kind)) return bytes;
  const inMarkup = bytes.toString("latin1", 0, 1024).match(/<meta[^>]+charset=["']?([\w-]+)/i)?.[1];
  const declared = [charset, inMarkup].find((name) => name && !/^(?:iso-8859-1|utf-?8)$/i.test(name));
  return declared && iconv.encodingExists(declared) ? Buffer.from(iconv.decode(bytes, declared)) : bytes;
}
