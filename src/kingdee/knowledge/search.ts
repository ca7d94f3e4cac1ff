import { Failure } from "../../core/failure.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { contains } from "./api/source.ts";
import { withApiSources } from "./api/sources.ts";
import { readArticles } from "./articles.ts";
import { m } from "./messages.ts";
import { type KnowledgeQuery, parseQuery } from "./query.ts";
import { rankPassages } from "./rank.ts";
import { type SearchContext, type SearchResult, toToolResult } from "./result.ts";

export const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 10;
const MAX_NAMES = 3;
/** These are spelt like classes, so a query that has one would be told that no such class is known. */
const TECHNOLOGIES = /^(?:IronPython|(?:King|Java|Type)Script|(?:Web|Open)API|K3Cloud|(?:Postgre|My|K)SQL|SQLServer)$/i;

type Options = { limit: number; config?: string } & Pick<KingdeeContext, "searchLessons">;

interface Arguments {
  query: string;
  product?: Product;
  limit?: number;
}

/** `kd_search`. */
export async function searchKnowledge(
  { query, product, limit = DEFAULT_LIMIT }: Arguments,
  { project, target, searchLessons }: KingdeeContext,
  call: ToolContext,
): Promise<ToolResult> {
  if (!query.trim()) throw new Failure("invalid_call", m.emptyQuery);
  const context: SearchContext = { project, family: (await target(product)).family, call, remarks: [] };
  const results = await searchEverySource(query, context, { limit: Math.min(limit, MAX_LIMIT), searchLessons });
  return toToolResult(query, results, context.remarks, project.language);
}

/** APIs of exactly the names asked for come first, then prose, then APIs that only resemble the query. */
export async function searchEverySource(
  text: string,
  context: SearchContext,
  options: Options,
): Promise<SearchResult[]> {
  const { limit, config } = options;
  const query = parseQuery(text);
  const prose = await searchProse(query, context, options);

  const exact: SearchResult[] = [];
  const unknownNames: string[] = [];
  const similar = await withApiSources(context, { config, compact: true }, async (api) => {
    for (const name of query.names.slice(0, MAX_NAMES)) {
      const found = await api.findByName(name, limit);
      exact.push(...found);
      if (found.length === 0) unknownNames.push(name);
    }
    const hasRoom = exact.length + prose.length < limit;
    return query.isOneWord && hasRoom ? api.searchTypes(text.trim(), limit) : [];
  });

  if (prose.length + exact.length + similar.length > 0) {
    const unmentioned = unknownNames.filter((name) => !TECHNOLOGIES.test(name) && !isMentioned(name, prose));
    if (unmentioned.length > 0) context.remarks.push(m.unknownNames(unmentioned));
  } else if (query.names.length === 0) {
    // A description often has none of an article's words, but whoever asked can tell the topic from the titles.
    context.remarks.push(m.topics(readArticles(context.family).map(({ title }) => title)));
  }

  // A common name has many declarations, which must not crowd out the article on how to use it.
  const roomForExact = Math.max(Math.ceil(limit / 3), limit - prose.length);
  const others = similar.filter(({ title }) => !exact.some((result) => result.title === title));
  return [...exact.slice(0, roomForExact), ...prose, ...others].slice(0, limit);
}

/** For `a.b.Type.member`, the texts must have both `Type` and `member`. */
function isMentioned(name: string, prose: SearchResult[]): boolean {
  const parts = name.split(".").slice(-2);
  return parts.every((part) => prose.some(({ text }) => contains(String(text), part)));
}

/** The articles, the team's notes and the lessons, ranked on one scale. */
export async function searchProse(
  query: KnowledgeQuery,
  context: SearchContext,
  { limit, searchLessons }: Options,
): Promise<SearchResult[]> {
  const hasNotes = context.project.settings.kingdee?.notes?.length;
  const [notes, lessons] = await Promise.all([
    hasNotes ? import("./notes/search.ts").then(({ searchNotes }) => searchNotes(query, context)) : [],
    searchLessons(query.text, limit),
  ]);
  const found = rankPassages(query, readArticles(context.family), [...notes, ...lessons]).slice(0, limit);
  if (found.length && found.every(({ isLoose }) => isLoose)) context.remarks.push(m.looseMatch);
  return found;
}
