import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { shortenWithCount } from "../../core/shorten.ts";
import { readBytes } from "../../core/text.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { makeAnchor } from "./anchors.ts";
import { isDocument, readDocumentText } from "./document.ts";
import { IMAGE_NAME, MAX_IMAGE_BYTES, toImageResult } from "./image.ts";
import { MAX_PAGE_CHARS, maskAround } from "./mask-page.ts";
import { findProjectFile, type ProjectFile } from "./project-file.ts";
import { removeShownLines } from "./unseen.ts";

const MAX_LINES = 2000;
const MAX_CHARS = 50_000;
const MAX_LINE_CHARS = 2000;
/** Room for the notes that end a page. */
const NOTES_BYTES = 500;

interface Request {
  path: string;
  offset?: number;
  limit?: number;
  maxChars?: number;
}

type PageRequest = Request & { limit: number; maxChars: number };

export async function readForModel(state: ToolState, request: Request, caller: Caller): Promise<ToolResult> {
  const { path } = request;
  const file = await findProjectFile(state, path);
  const { real } = file;
  if (IMAGE_NAME.test(real)) return toImageResult(path, await readBytes(real, MAX_IMAGE_BYTES));

  const wanted = { ...request, limit: Math.min(request.limit || MAX_LINES, MAX_LINES), maxChars: MAX_CHARS };
  if (!(await isDocument(real))) return readPage(state, file, wanted, caller, () => "");
  const text = state.project.redactor.maskNumbered(await readDocumentText(real, path), path);
  return toResult(cutPage(text, wanted, caller, () => ""));
}

export async function readAnchors(state: ToolState, request: Request, caller: Caller): Promise<ToolResult> {
  const file = await findProjectFile(state, request.path);
  const maxChars = Math.min(request.maxChars || MAX_CHARS, MAX_PAGE_CHARS);
  const label = (line: number, hash: string) => `${makeAnchor(line, hash)}|`;
  return readPage(state, file, { ...request, limit: Infinity, maxChars }, caller, label);
}

async function readPage(
  { fileReads }: ToolState,
  file: ProjectFile,
  wanted: PageRequest,
  caller: Caller,
  label: (line: number, hash: string) => string,
): Promise<ToolResult> {
  const { real, mask } = file;
  const { text, hash, note } = await file.readText(caller.signal);
  const masked = maskAround(text, wanted.offset || 1, mask);
  const page = cutPage(masked, wanted, caller, (line) => label(line, hash));

  const earlier = fileReads.findLatest(caller, real);
  const unseen = earlier?.hash === hash ? earlier.unseen : [{ first: 1, last: page.total }];
  fileReads.noteRead(caller, real, { hash, unseen: removeShownLines(unseen, page.shownWhole) });
  return toResult(page, note);
}

/** Takes the wanted lines, as many as fit. `label` gives what goes before a line, such as its anchor. */
function cutPage(text: string, wanted: PageRequest, caller: Caller, label: (line: number) => string) {
  const { path, offset, limit, maxChars } = wanted;
  const first = offset || 1;
  const shown: string[] = [];
  const shownWhole: number[] = [];
  const room = { chars: maxChars, bytes: Math.max(NOTES_BYTES, (caller.maxResultBytes ?? Infinity) - NOTES_BYTES) };
  // A character takes up to three bytes.
  const lineChars = Math.min(limit === 1 ? maxChars : MAX_LINE_CHARS, Math.floor(room.bytes / 3));

  let total = 0;
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    total++;
    const hasRoom = shown.length < limit && room.chars > 0 && room.bytes > 0;
    if (total >= first && hasRoom) {
      const whole = text.slice(start, end).replace(/\r?\n$/, "");
      const line = label(total) + shortenWithCount(whole, lineChars);
      room.chars -= line.length + 1;
      room.bytes -= Buffer.byteLength(line) + 1;

      // The first line is shown even where it does not fit, so that no page is empty.
      const fits = room.chars >= 0 && room.bytes >= 0;
      if (fits || shown.length === 0) {
        shown.push(line);
        if (whole.length <= lineChars) shownWhole.push(total);
      }
    }
    start = end;
  }

  if (first > Math.max(total, 1)) throw new Failure("invalid_input", m.pastTheEnd(path, total));
  return { first, total, shown, shownWhole, canShowMore: limit > 1 && shownWhole.length < shown.length };
}

function toResult({ first, total, shown, canShowMore }: ReturnType<typeof cutPage>, note?: Phrase): ToolResult {
  const last = first + shown.length - 1;
  const page = [shown.join("\n"), note, canShowMore && m.linesCut, last < total && m.goOn(first, last, total)];
  return { text: total ? joinPhrases(page) : m.emptyFile, summary: m.linesRead(shown.length, total) };
}
