import { findInFiles, type Rule } from "@ast-grep/napi";
import type { SgNode } from "../../../workspace/syntax.ts";
import type { CodeLanguage } from "../languages.ts";
import { indexRules } from "./constructs.ts";
import { SourceFile, type SourceText } from "./file.ts";
import { GRAMMARS } from "./grammars.ts";
import { LONE_CR, type ParsedFile } from "./parse.ts";

/** A file that holds a text in UTF-8, so that the parser can read it by itself. */
export interface Stored {
  real: string;
  bom: boolean;
}

type StoredSource = SourceText & { stored?: Stored };

/**
 * Parses files of one language straight from the disk, and gives the way to each result. The pass that indexes
 * them costs as much as parsing, and only this way does it happen on the parser's threads. A file that is not plainly
 * sound has no result, and is left to `parseSource`.
 */
export async function parseStored(language: CodeLanguage, sources: readonly StoredSource[]) {
  const paths = sources.flatMap(({ stored, text }) => (stored && !text.match(LONE_CR) ? stored.real : []));
  const rules = [
    { kind: GRAMMARS[language].root },
    ...indexRules(
      language,
      sources.map(({ text }) => text),
    ),
  ];
  const found = paths.length > 0 ? await matchesIn(language, paths, rules) : [];
  const byPath = new Map(found.map((matches) => [matches[0]?.getRoot().filename(), matches]));
  return ({ stored, ...source }: StoredSource): ParsedFile | undefined => {
    const [tree, ...matches] = (stored && byPath.get(stored.real)) ?? [];
    if (!stored || !tree) return undefined;
    const mark = stored.bom ? " " : "";
    const file = new SourceFile({ ...source, text: `${mark}${source.text}` }, tree, matches);
    // The file may have been saved again since its text was read.
    return file.fault === undefined && file.root.end === file.text.length ? { file, indent: mark.length } : undefined;
  };
}

function matchesIn(language: CodeLanguage, paths: string[], rules: Rule[]): Promise<SgNode[][]> {
  const matcher = { rule: { any: rules } };
  return new Promise((resolve, reject) => {
    const matches: SgNode[][] = [];
    // The count of files can arrive before their matches do.
    let expected: number | undefined;
    findInFiles(GRAMMARS[language].parser, { paths, matcher }, (error, nodes) => {
      if (error) reject(error);
      else if (matches.push(nodes) === expected) resolve(matches);
    }).then((count) => {
      expected = count;
      if (matches.length === count) resolve(matches);
    }, reject);
  });
}
