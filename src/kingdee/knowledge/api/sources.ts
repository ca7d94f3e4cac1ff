import { m } from "../messages.ts";
import type { SearchContext, SearchResult } from "../result.ts";
import type { ApiSource } from "./source.ts";

interface Options {
  config?: string;
  /** Names and signatures without the rest. */
  compact: boolean;
}

const NAME = /^[\w$.]+$/;

/** Asks the SDK's bytes, then the API database, then public usage. Each is opened only when a question reaches it. */
export async function withApiSources<T>(
  inquiry: SearchContext,
  { config, compact }: Options,
  use: (api: ReturnType<typeof questions>) => Promise<T>,
): Promise<T> {
  const { family } = inquiry;
  const sdk = async (of: "cosmic" | "enterprise") => (await import("./sdk.ts")).openSdkSource(inquiry, of, compact);
  const openers = [
    family !== "enterprise" && { ofNames: true, open: () => sdk("cosmic") },
    family !== "cosmic" && { ofNames: true, open: () => sdk("enterprise") },
    family !== "enterprise" && {
      ofNames: false,
      open: async () => (await import("./database.ts")).openApiDatabase(inquiry, config, compact),
    },
    family !== "enterprise" && { ofNames: true, open: async () => (await import("./usage.ts")).usageSource() },
  ].filter((opener) => opener !== false);
  const opened = new Map<object, ApiSource | undefined>();

  async function* sources(keyword: string) {
    for (const opener of openers) {
      if (opener.ofNames && !NAME.test(keyword)) continue;
      if (!opened.has(opener)) opened.set(opener, await opener.open());
      const source = opened.get(opener);
      if (source) yield source;
    }
  }

  try {
    return await use(questions(sources, inquiry));
  } finally {
    for (const source of opened.values()) source?.close?.();
  }
}

function questions(sources: (keyword: string) => AsyncGenerator<ApiSource>, { remarks }: SearchContext) {
  /** The first source that knows the type settles it: what a weaker one adds is from another version, or wrong. */
  async function types(name: string, member?: string): Promise<SearchResult[] | undefined> {
    for await (const source of sources(name)) {
      const found = source.findTypes(name, member);
      if (!found) continue;
      if (!found.length && member) {
        remarks.push(m.lacksMember(name, member, source.findTypes(name)?.[0]?.source ?? ""));
        const owners = (await methods(member, 3, true)).map(({ title }) => title);
        if (owners.length) remarks.push(m.elsewhere(owners));
      }
      return found;
    }
    return undefined;
  }

  /** `Type`, `a.b.Type` or `Type.member`. */
  async function typesOrMember(name: string): Promise<SearchResult[] | undefined> {
    const [, owner, member] = /^(.+)[.#](\w+)$/.exec(name) ?? [];
    return (await types(name)) ?? (owner ? types(owner, member) : undefined);
  }

  async function gather(
    keyword: string,
    limit: number,
    ask: (source: ApiSource) => SearchResult[] | Promise<SearchResult[]>,
  ) {
    const found = new Map<string, SearchResult>();
    for await (const source of sources(keyword)) {
      for (const result of await ask(source)) if (!found.has(result.title)) found.set(result.title, result);
      if (found.size >= limit) break;
    }
    return [...found.values()].slice(0, limit);
  }

  const methods = (keyword: string, limit: number, exactly: boolean) =>
    gather(keyword, limit, (source) => source.searchMethods(keyword, limit, exactly));

  return {
    detail: async (name: string, member?: string) => (await (member ? types(name, member) : typesOrMember(name))) ?? [],
    named: async (name: string, limit: number) => (await typesOrMember(name)) ?? methods(name, limit, true),
    alike: (keyword: string, limit: number) => gather(keyword, limit, (source) => source.searchTypes(keyword, limit)),
    methods: async (keyword: string, limit: number) =>
      keyword.includes(".") ? ((await typesOrMember(keyword)) ?? []) : methods(keyword, limit, false),
  };
}
