import { joinPhrases, type Language, localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { Family } from "../product.ts";
import { m } from "./messages.ts";

export interface SearchResult {
  title: string;
  text: Phrase;
  /** Where it came from, and so how far it can be relied on. */
  source: Phrase;
}

/** What every source needs for one search. */
export interface SearchContext {
  project: Project;
  /** Undefined where the product is unknown, and both platforms are searched. */
  family: Family | undefined;
  call: ToolContext;
  /** A source that cannot be read says so here, and the others still answer. */
  remarks: Phrase[];
}

export function toToolResult(
  query: string,
  results: SearchResult[],
  remarks: Phrase[],
  language: Language,
): ToolResult {
  const data = {
    results: results.map(({ title, text, source }) => ({
      title,
      text: localize(text, language),
      source: localize(source, language),
    })),
    remarks: remarks.map((remark) => localize(remark, language)),
  };
  if (!results.length)
    return { text: joinPhrases([m.notFound(query), ...remarks]), summary: m.nothing, data, failed: true };
  const shown = results.map(({ title, text, source }, at) =>
    joinPhrases([`${at + 1}. ${title}`, m.source(source), "", text]),
  );
  return {
    text: joinPhrases([...shown, remarks.length > 0 && joinPhrases(remarks)], "\n\n"),
    summary: results[0]?.title,
    data,
  };
}
