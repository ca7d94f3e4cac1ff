import type { Family } from "../../product.ts";
import { m } from "../messages.ts";
import type { SearchContext, SearchResult } from "../result.ts";
import type { ApiSource } from "./source.ts";

interface Options {
  config?: string;
  /** Names and signatures without the rest. */
  compact: boolean;
}

const NAME = /^[\w$.]+$/;

/** Opens a source when it is first asked. Most questions are settled before the last source. */
interface Opener {
  platform: Family;
  /** It can also find a word of a comment. The others hold nothing but names. */
  hasComments?: boolean;
  open(): Promise<ApiSource | undefined>;
}

/** Lets `use` ask the project's SDK, then the API database, then public usage, and closes them afterwards. */
export async function withApiSources<T>(
  context: SearchContext,
  { config, compact }: Options,
  use: (api: ReturnType<typeof createApiSearch>) => Promise<T>,
): Promise<T> {
  const openSdk = async (family: Family) => (await import("./sdk.ts")).openSdkSource(context, family, compact);
  const openDatabase = async () => (await import("./database.ts")).openApiDatabase(context, config, compact);
  const openUsage = async () => (await import("./usage.ts")).usageSource();
  const openers: Opener[] = [
    { platform: "cosmic", open: () => openSdk("cosmic") },
    { platform: "enterprise", open: () => openSdk("enterprise") },
    { platform: "cosmic", hasComments: true, open: openDatabase },
    { platform: "cosmic", open: openUsage },
  ];
  const opened = new Map<Opener, ApiSource | undefined>();

  async function* listSources(keyword: string) {
    for (const opener of openers) {
      if (context.family && opener.platform !== context.family) continue;
      if (!opener.hasComments && !NAME.test(keyword)) continue;
      if (!opened.has(opener)) opened.set(opener, await opener.open());
      const source = opened.get(opener);
      if (source) yield source;
    }
  }

  try {
    return await use(createApiSearch(listSources, context));
  } finally {
    for (const source of opened.values()) source?.close?.();
  }
}

function createApiSearch(listSources: (keyword: string) => AsyncGenerator<ApiSource>, { remarks }: SearchContext) {
  /** The first source that knows the type settles it: what a weaker one adds is from another version, or wrong. */
  async function findTypes(name: string, member?: string): Promise<SearchResult[] | undefined> {
    for await (const source of listSources(name)) {
      const found = source.findTypes(name, member);
      if (!found) continue;
      if (member && found.length === 0) {
        remarks.push(m.lacksMember(name, member, source.findTypes(name)?.[0]?.source ?? ""));
        const owners = (await findMethods(member, 3, true)).map(({ title }) => title);
        if (owners.length > 0) remarks.push(m.elsewhere(owners));
      }
      return found;
    }
    return undefined;
  }

  /** The name is `Type`, `a.b.Type` or `Type.member`. */
  async function findTypeOrMember(name: string): Promise<SearchResult[] | undefined> {
    const [, owner, member] = /^(.+)[.#](\w+)$/.exec(name) ?? [];
    return (await findTypes(name)) ?? (owner ? findTypes(owner, member) : undefined);
  }

  /** Asks one source after another until there are enough results. Of two with one title, the first is kept. */
  async function gather(
    keyword: string,
    limit: number,
    ask: (source: ApiSource) => SearchResult[] | Promise<SearchResult[]>,
  ) {
    const found = new Map<string, SearchResult>();
    for await (const source of listSources(keyword)) {
      for (const result of await ask(source)) {
        if (!found.has(result.title)) found.set(result.title, result);
      }
      if (found.size >= limit) break;
    }
    return [...found.values()].slice(0, limit);
  }

  const findMethods = (keyword: string, limit: number, exactly: boolean) =>
    gather(keyword, limit, (source) => source.searchMethods(keyword, limit, exactly));

  return {
    async describeType(name: string, member?: string) {
      const found = member ? await findTypes(name, member) : await findTypeOrMember(name);
      return found ?? [];
    },
    findByName: async (name: string, limit: number) => (await findTypeOrMember(name)) ?? findMethods(name, limit, true),
    searchTypes: (keyword: string, limit: number) =>
      gather(keyword, limit, (source) => source.searchTypes(keyword, limit)),
    async searchMethods(keyword: string, limit: number) {
      if (keyword.includes(".")) return (await findTypeOrMember(keyword)) ?? [];
      return findMethods(keyword, limit, false);
    },
  };
}
