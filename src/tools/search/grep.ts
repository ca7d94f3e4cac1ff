import { Failure } from "../../core/failure.ts";
import { groupBy } from "../../core/groups.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { shortenWithCount } from "../../core/shorten.ts";
import type { LegacyEncoding } from "../../core/text.ts";
import type { ToolResult } from "../../core/tool.ts";
import { ripgrepFiles } from "../../workspace/ripgrep.ts";

import { excerptMatch, MASK_REACH, MAX_CHARS } from "./excerpt.ts";
import { reportFileNames } from "./find.ts";
import { matchGlob } from "./glob.ts";
import { maskByWholeFile } from "./mask.ts";
import { type FoundLine, findLines, type SearchEncoding } from "./matches.ts";
import { m } from "./messages.ts";
import { resolveSearchScope, type SearchScope } from "./scope.ts";
import { canShareWalk, joinSharedWalk } from "./shared-walk.ts";

export interface GrepRequest {
  pattern: string;
  path?: string;
  glob?: string;
  context?: number;
  ignoreCase?: boolean;
  namesOnly?: boolean;
}

const MAX_MATCHES = 150;
const MAX_CONTEXT = 50;
const MAX_LINES_WITH_CONTEXT = 400;
const FILES_AT_ONCE = 40;

/** Finds the files first, so that which lines are shown does not depend on the order in which threads finish. */
export async function searchContents(project: Project, request: GrepRequest, signal: AbortSignal): Promise<ToolResult> {
  const scope = await resolveSearchScope(project, request.path);
  const legacy = project.settings.encoding;
  const [{ options, foundAs, note }, named] = await Promise.all([
    findMatchingFiles(request, scope, legacy, signal),
    request.glob && !scope.file ? matchGlob(request.glob, scope.cwd, signal) : undefined,
  ]);
  const wanted = named && new Set(named.files);
  const files = [...foundAs.keys()].filter((file) => scope.admits(file) && (wanted?.has(file) ?? true)).sort();
  const notes = [note, named?.note];
  if (request.namesOnly && files.length > 0) return reportFileNames(files, scope.showPath, notes);

  const context = Math.min(request.context ?? 0, MAX_CONTEXT);
  const most = context > 0 ? MAX_LINES_WITH_CONTEXT : MAX_MATCHES;
  const limits = [`--context=${context}`, `--max-count=${most + 1}`];
  const search = { options: [...options, ...limits], cwd: scope.cwd, signal, legacy, foundAs };
  let found: FoundLine[] = [];
  for (let at = 0; at < files.length && found.length <= most; at += FILES_AT_ONCE) {
    found = found.concat(await findLines(files.slice(at, at + FILES_AT_ONCE), search));
  }
  const shown = await maskByWholeFile(found.slice(0, most), scope.cwd, project.redactor);

  const more = found.length > most;
  const nothing = wanted?.size === 0 ? m.noFilesForGlob : m.noMatches;
  const listing = shown.length > 0 ? formatLines(shown, context > 0, project, scope) : nothing;
  return {
    text: joinPhrases([listing, more && m.moreMatches(most, files.length), ...notes]),
    summary: m.matches(`${shown.filter(({ bytesBefore }) => bytesBefore !== undefined).length}${more ? "+" : ""}`),
  };
}

/**
 * A pattern that is no regular expression, such as `save(`, is searched for as plain text. Where `a\|b` finds nothing,
 * it was meant as the shell's grep takes it: either word.
 */
async function findMatchingFiles(
  { pattern, ignoreCase }: GrepRequest,
  { cwd, file }: SearchScope,
  legacy: LegacyEncoding | undefined,
  signal: AbortSignal,
) {
  const encodings = listEncodingsToTry(pattern, legacy);
  // `save\|audit` gives "save" and "audit".
  const alternatives = pattern.split(/(?<=\S)\\\|(?=\w|\P{ASCII})/u);
  const hasAlternatives = alternatives.length > 1 && !alternatives.some((text) => text.includes("|"));

  const attempt = async (engine: string, patterns = [pattern]) => {
    const wanted = patterns.map((text) => `--regexp=${text}`);
    const manner = [engine, "--crlf", ignoreCase ? "--ignore-case" : "--case-sensitive"];
    const options = [...manner, ...wanted];
    const canShare = !file && canShareWalk(pattern);
    const passes = await Promise.all(
      encodings.map(async (encoding) => {
        const reading = `--encoding=${encoding}`;
        const shared = canShare ? await joinSharedWalk([...manner, reading], wanted, cwd, signal) : undefined;
        const files = await ripgrepFiles([...options, reading, "-l"], cwd, signal, { only: file ? [file] : shared });
        return files.map((name) => [name, encoding] as const);
      }),
    );
    // Of two entries for one file a Map keeps the last, so this keeps the first encoding in which it matched.
    return { options, foundAs: new Map(passes.reverse().flat()) };
  };

  try {
    const exact = await attempt("--engine=auto");
    if (exact.foundAs.size > 0 || !hasAlternatives) return { ...exact, note: undefined };
    return { ...(await attempt("--engine=auto", alternatives)), note: m.searchedForEither };
  } catch (error) {
    const texts = hasAlternatives ? alternatives : [pattern];
    const plain = error instanceof Failure ? await attempt("--fixed-strings", texts) : undefined;
    if (!plain?.foundAs.size) throw error;
    return { ...plain, note: m.searchedAsText };
  }
}

/** Printable ASCII with no `.`, no `[…]` and no class such as `\w`, any of which could stand for a Chinese character. */
const MATCHES_ONLY_ASCII = /^(?:(?![.[\\])[ -~]|\\[!-/:-;=?@[-`{-~])*$/;

/** Each legacy encoding takes a pass of its own, unless the pattern is the same bytes in it as in UTF-8. */
function listEncodingsToTry(pattern: string, legacy: LegacyEncoding | undefined): SearchEncoding[] {
  if (MATCHES_ONLY_ASCII.test(pattern)) return ["auto"];
  if (legacy) return ["auto", legacy];
  const couldBeWestern = /[\u00a0-\u017f\u2013-\u2122]/.test(pattern);
  return couldBeWestern ? ["auto", "gb18030", "windows-1252"] : ["auto", "gb18030"];
}

/**
 * As grep prints them. With context, a file's path stands once above its lines, and they keep their indentation, so
 * that they can be copied into an edit.
 */
function formatLines(found: FoundLine[], withContext: boolean, { redactor }: Project, scope: SearchScope): string {
  const files = [...groupBy(found, ({ file }) => file)].map(([file, lines]) => {
    const mask = (text: string) => redactor.maskNumbered(text, file);
    const path = scope.showPath(file);
    const blocks = splitIntoBlocks(lines).map((block) => formatBlock(block, mask, withContext));
    if (withContext) return `${path}\n${blocks.map((rows) => rows.join("\n")).join("\n--\n")}`;
    return blocks.flatMap((rows) => rows.map((row) => `${path}:${row}`)).join("\n");
  });
  return files.join(withContext ? "\n\n" : "\n");
}

/** Splits one file's lines wherever their numbers do not follow one another. */
function splitIntoBlocks(lines: FoundLine[]): FoundLine[][] {
  const blocks: FoundLine[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    if (block?.at(-1)?.number === line.number - 1) block.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

function formatBlock(block: FoundLine[], mask: (text: string) => string, withContext: boolean): string[] {
  // The lines are masked together, since the line above may be what makes a line a secret.
  const masked = mask(block.map(({ text }) => text.slice(0, MASK_REACH)).join("\n")).split("\n");

  return block.map(({ number, text, bytesBefore }, index) => {
    const isMatch = bytesBefore !== undefined;
    const line = withContext ? masked[index]?.trimEnd() : masked[index]?.trim();
    const shown =
      isMatch && text.length > MAX_CHARS
        ? excerptMatch(text, bytesBefore, mask)
        : shortenWithCount(line ?? "", MAX_CHARS);
    if (!withContext) return `${number}: ${shown}`;
    return `${number}${isMatch ? ":" : "-"}${shown}`;
  });
}
