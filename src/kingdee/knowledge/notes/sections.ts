import { parse } from "node:path";
import type { Family } from "../../product.ts";

export interface NoteSection {
  title: string;
  text: string;
  line: number;
}

const MAX_LENGTH = 1500;
const HEADING = /^(#{1,6}) +(.{1,200})/;

/** A note in parts short enough to show: one for each Markdown heading, and more where that is too long. */
export function splitIntoSections(path: string, text: string): NoteSection[] {
  const sections: NoteSection[] = [];
  const headings: string[] = [];
  const name = parse(path).name;
  let open: NoteSection | undefined;
  let inCode = false;
  for (const [at, line] of text.split(/\r\n|[\r\n]/).entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) inCode = !inCode;
    const [, marks, heading] = HEADING.exec(line) ?? [];
    if (marks && heading && !inCode) {
      headings.length = marks.length - 1;
      headings.push(heading.trim());
      open = undefined;
      continue;
    }

    // An empty line is one piece too, so that paragraphs stay apart.
    for (let from = 0; from === 0 || from < line.length; from += MAX_LENGTH) {
      const piece = line.slice(from, from + MAX_LENGTH);
      if (open && open.text.length + piece.length < MAX_LENGTH) open.text += `\n${piece}`;
      else if (piece.trim()) {
        open = { title: [...new Set([name, ...headings])].filter(Boolean).join(" › "), text: piece, line: at + 1 };
        sections.push(open);
      }
    }
  }
  return sections;
}

/** The platform that a note is plainly about, by its path or its code. Any other note is for both. */
export function detectNoteFamily(path: string, text: string): Family | undefined {
  const cosmic = /苍穹|星瀚|旗舰版|cosmic|cangqiong|xinghan/i.test(path) || /\bkd[./]bos[./]/.test(text);
  const enterprise = /企业版|enterprise|k3cloud/i.test(path) || /\bKingdee\.BOS\b/.test(text);
  if (cosmic === enterprise) return undefined;
  return cosmic ? "cosmic" : "enterprise";
}
