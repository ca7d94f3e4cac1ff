import type { CodeLanguage } from "../languages.ts";
import { getLineNumber } from "../model/lines.ts";
import type { SourceFile, SourceText } from "../model/tree.ts";
import { buildFile } from "./build-file.ts";
import { loadParser } from "./parser.ts";
import type { ParserPool } from "./pool.ts";

export interface ParsedFile {
  file: SourceFile;
  /** The line of the first syntax error. The rest of the tree is still usable. */
  errorLine?: number;
  /** How many characters were put before the first line to make a snippet parse. */
  prefixLength: number;
}

interface ParseOptions {
  /** A snippet may also be a class's members or a lone expression. */
  isSnippet?: boolean;
  /** Without a pool, the text is parsed on this thread. */
  pool?: ParserPool;
}

const CLASS_HEAD = "class Snippet { ";
const ASSEMBLY_ATTRIBUTE = "[assembly:";

export async function parseSource(source: SourceText, { isSnippet, pool }: ParseOptions = {}): Promise<ParsedFile> {
  const { path, language, text } = source;
  const parser = await loadParser(language);

  async function parseAs(variant: string, prefixLength = 0): Promise<ParsedFile> {
    const normalised = normaliseLineEnds(variant);
    const tree = pool ? await pool.parse(language, normalised) : parser.parse(normalised);
    const file = buildFile({ path, language, text: normalised }, tree, parser);
    if (tree.errorOffset === undefined || variant.trim() === "") return { file, prefixLength };
    return { file, errorLine: getLineNumber(file, tree.errorOffset), prefixLength };
  }

  const parsed = await parseAs(text);
  if (!parsed.errorLine || language === "python") return parsed;

  for (const { variant, prefixLength } of listRepairs(text, isSnippet)) {
    const repaired = await parseAs(variant, prefixLength);
    if (!repaired.errorLine) return repaired;
  }
  return parsed;
}

/** The other ways to read a text that has a syntax error as it stands. Each keeps the lines where they are. */
function listRepairs(text: string, isSnippet = false) {
  const repairs: { variant: string; prefixLength?: number }[] = [];
  // The C# compiler lets an assembly's attribute stand on a class, and the grammar does not.
  if (text.includes(ASSEMBLY_ATTRIBUTE)) {
    repairs.push({ variant: text.replaceAll(ASSEMBLY_ATTRIBUTE, "[".padEnd(ASSEMBLY_ATTRIBUTE.length)) });
  }
  if (isSnippet) {
    repairs.push({ variant: `${CLASS_HEAD}${text}\n}`, prefixLength: CLASS_HEAD.length }, { variant: `${text}\n;` });
  }
  return repairs;
}

/** Gives a function that parses without waiting, for a rule that turns out to need another file. */
export async function loadSyncParser(language: CodeLanguage) {
  const parser = await loadParser(language);
  return (path: string, content: string): SourceFile => {
    const text = normaliseLineEnds(content);
    return buildFile({ path, language, text }, parser.parse(text), parser);
  };
}

/** No grammar takes a lone CR for a line end, and C#'s needs a line end after a last `#endregion`. */
const normaliseLineEnds = (text: string) => `${text.replace(/\r(?!\n)/g, "\n")}\n`;
