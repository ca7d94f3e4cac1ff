import { Failure } from "../../core/failure.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { SubjectContext } from "../subject.ts";
import { contains } from "./api/source.ts";
import { withApiSources } from "./api/sources.ts";
import { readArticles } from "./articles.ts";
import type { SearchArguments } from "./index.ts";
import { m } from "./messages.ts";
import { type KnowledgeQuery, parseQuery } from "./query.ts";
import { rankPassages } from "./rank.ts";
import { type SearchContext, type SearchResult, toToolResult } from "./result.ts";

export const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 10;
const MAX_NAMES = 3;
/** These are spelt like classes. */
const TECHNOLOGIES = /^(?:IronPython|(?:King|Java|Type)Script|(?:Web|Open)API|K3Cloud|(?:Postgre|My|K)SQL|SQLServer)$/i;

type Options = { limit: number; config?: string } & Pick<SubjectContext, "searchLessons">;

export async function searchKnowledge(
  { query, product, limit = DEFAULT_LIMIT }: SearchArguments,
  { project, target, searchLessons }: SubjectContext,
  call: ToolContext,
): Promise<ToolResult> {
  if (!query.trim()) throw new Failure("invalid_call", m.emptyQuery);
  const inquiry: SearchContext = { project, family: (await target(product)).family, call, remarks: [] };
  const results = await searchEverySource(query, inquiry, { limit: Math.min(limit, MAX_LIMIT), searchLessons });
  return toToolResult(query, results, inquiry.remarks, project.language);
}

/** APIs of exactly the names asked for come first, then prose, then APIs that only resemble the query. */
export async function searchEverySource(
  text: string,
  inquiry: SearchContext,
  options: Options,
): Promise<SearchResult[]> {
  const { limit, config } = options;
  const query = parseQuery(text);
  const prose = await searchProse(query, inquiry, options);
  const { named, alike, unknown } = await withApiSources(inquiry, { config, compact: true }, async (api) => {
    const named: SearchResult[] = [];
    const unknown: string[] = [];
    for (const name of query.names.slice(0, MAX_NAMES)) {
      const found = await api.named(name, limit);
      named.push(...found);
      if (!found.length) unknown.push(name);
    }
    const isWanted = query.isOneWord && named.length + prose.length < limit;
    return { named, unknown, alike: isWanted ? await api.alike(text.trim(), limit) : [] };
  });
  const mentions = (part: string) => prose.some(({ text }) => contains(String(text), part));
  const unmentioned = unknown.filter((name) => !TECHNOLOGIES.test(name) && !name.split(".").slice(-2).every(mentions));
  const isFound = prose.length + named.length + alike.length > 0;
  if (unmentioned.length && isFound) inquiry.remarks.push(m.unknownNames(unmentioned));
  // Words miss many a description, and whoever asked can tell from the titles which topic it is.
  if (!isFound && !query.names.length)
    inquiry.remarks.push(m.topics(readArticles(inquiry.family).map(({ title }) => title)));
  // A common name has many declarations, which must not crowd out the article on how to use it.
  const room = Math.max(Math.ceil(limit / 3), limit - prose.length);
  const others = alike.filter(({ title }) => !named.some((result) => result.title === title));
  return [...named.slice(0, room), ...prose, ...others].slice(0, limit);
}

/** The articles, the team's notes and the lessons, ranked on one scale. */
export async function searchProse(
  query: KnowledgeQuery,
  inquiry: SearchContext,
  { limit, searchLessons }: Options,
): Promise<SearchResult[]> {
  const hasNotes = inquiry.project.settings.kingdee?.notes?.length;
  const [notes, lessons] = await Promise.all([
    hasNotes ? import("./notes/search.ts").then(({ searchNotes }) => searchNotes(query, inquiry)) : [],
    searchLessons(query.text, limit),
  ]);
  const found = rankPassages(query, readArticles(inquiry.family), [...notes, ...lessons]).slice(0, limit);
  if (found.length && found.every(({ isLoose }) => isLoose)) inquiry.remarks.push(m.looseMatch);
  return found;
}
