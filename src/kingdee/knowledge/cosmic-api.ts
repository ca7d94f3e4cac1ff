import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { withApiSources } from "./api/sources.ts";
import { m } from "./messages.ts";
import { parseQuery } from "./query.ts";
import { type SearchContext, type SearchResult, toToolResult } from "./result.ts";
import { DEFAULT_LIMIT, searchEverySource, searchProse } from "./search.ts";

const MAX_METHODS = 20;
const ARTICLES_BESIDE = 2;

interface Arguments {
  product?: Product;
  mode: "search" | "search-method" | "detail";
  query: string;
  config?: string;
  method?: string;
  compact?: boolean;
  dryRun?: boolean;
}

/** `kd_cosmic_api`. */
export async function lookUpCosmicApi(
  args: Arguments,
  context: KingdeeContext,
  call: ToolContext,
): Promise<ToolResult> {
  const { project, target, searchLessons } = context;
  const { mode, config, compact = false } = args;
  const query = args.query.trim();
  // Brackets of a call are no part of a name.
  const method = args.method?.replace(/\(.*/s, "").trim() || undefined;
  if (!query) throw new Failure("invalid_call", m.emptyQuery);
  if ((await target(args.product)).family === "enterprise") throw new Failure("invalid_call", m.cosmicOnly);

  const searchContext: SearchContext = { project, family: "cosmic", call, remarks: [] };
  if (args.dryRun) {
    const database = await (await import("./api/database.ts")).findApiDatabase(searchContext, config);
    const text = joinPhrases([m.wouldSearch(mode, query, database), ...searchContext.remarks]);
    return { text, data: { dryRun: true, mode, query, database: database ?? null } };
  }

  async function searchMethods(): Promise<SearchResult[]> {
    const found = await withApiSources(searchContext, { config, compact }, (api) =>
      api.searchMethods(query, MAX_METHODS),
    );
    const parsed = parseQuery(query);
    // Prose may explain a method, but only a source of APIs says that there is one.
    if (compact || (!found.length && parsed.names.length)) return found;
    return [...found, ...(await searchProse(parsed, searchContext, { limit: ARTICLES_BESIDE, searchLessons }))];
  }

  const searches = {
    search: () => searchEverySource(query, searchContext, { limit: DEFAULT_LIMIT, config, searchLessons }),
    "search-method": searchMethods,
    detail: () => withApiSources(searchContext, { config, compact }, (api) => api.describeType(query, method)),
  };
  const results = await searches[mode]();
  return toToolResult(
    mode === "detail" && method ? `${query}.${method}` : query,
    results,
    searchContext.remarks,
    project.language,
  );
}
