import { parseSyntax, parseSyntaxAsync, type SgNode } from "../../../workspace/syntax.ts";
import { indexRules } from "./constructs.ts";
import { SourceFile, type SourceText } from "./file.ts";
import { GRAMMARS } from "./grammars.ts";
import { getLineNumber } from "./lines.ts";

export interface ParsedFile {
  file: SourceFile;
  /** The line of the first syntax error. The rest of the tree is still usable. */
  faultLine?: number;
  /** How many characters were put before the first line, as for a snippet to parse. */
  indent: number;
}

export const LONE_CR = /\r(?!\n)/g;
const CLASS_HEAD = "class Snippet { ";

/** `isSnippet` allows a class's members and a lone expression too. */
export async function parseSource(source: SourceText, isSnippet: boolean): Promise<ParsedFile> {
  const { text, language } = source;
  const parsed = await parseAs(source, text);
  if (!parsed.faultLine || language === "python") return parsed;
  const retries = await Promise.all([
    // The C# compiler lets an assembly's attribute stand on a class, and the grammar does not.
    text.includes("[assembly:") && parseAs(source, text.replaceAll("[assembly:", "[".padEnd("[assembly:".length))),
    isSnippet && parseAs(source, `${CLASS_HEAD}${text}\n}`, CLASS_HEAD.length),
    isSnippet && parseAs(source, `${text}\n;`),
  ]);
  return retries.find((retry) => retry && !retry.faultLine) || parsed;
}

async function parseAs(source: SourceText, content: string, indent = 0): Promise<ParsedFile> {
  const text = normaliseLineEnds(content);
  const file = indexFile({ ...source, text }, await parseSyntaxAsync(GRAMMARS[source.language].parser, text));
  const hasFault = file.fault !== undefined && text.trim() !== "";
  return { file, faultLine: hasFault ? getLineNumber(file, file.fault) : undefined, indent };
}

/** Parses on this thread, for a rule that turns out to need another file. */
export function parseNow(source: SourceText): SourceFile {
  const text = normaliseLineEnds(source.text);
  return indexFile({ ...source, text }, parseSyntax(GRAMMARS[source.language].parser, text));
}

/** The C# grammar wants a line end after a last `#endregion`, and none takes a lone CR for one. */
const normaliseLineEnds = (text: string) => `${text.replace(LONE_CR, "\n")}\n`;

const indexFile = (source: SourceText, tree: SgNode) =>
  new SourceFile(source, tree, tree.findAll({ rule: { any: indexRules(source.language, [source.text]) } }));
