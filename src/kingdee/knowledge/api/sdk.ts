import { Failure } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import { joinPhrases } from "../../../core/language.ts";
import type { Family } from "../../product.ts";
import { LANGUAGES } from "../../sdk/declaration.ts";
import { openSdk, type SdkType } from "../../sdk/lookup.ts";
import { showProblems, showTypes } from "../../sdk/show.ts";
import { m } from "../messages.ts";
import type { SearchContext, SearchResult } from "../result.ts";
import { type ApiSource, isNamed } from "./source.ts";

const MAX_TYPES_OF_ONE_NAME = 5;
const OVERLOADS = 6;
const MAX_MEMBER_NAMES = 80;

/** The project's own jars or DLLs; undefined where it has none. */
export async function openSdkSource(
  { project, call, remarks }: SearchContext,
  family: Family,
  compact: boolean,
): Promise<ApiSource | undefined> {
  const { sdk, problems } = await openSdk(project, LANGUAGES[family], call).catch((error) => {
    if (!(error instanceof Failure) || call.signal.aborted) throw error;
    return { sdk: undefined, problems: [{ path: "", message: error.text }] };
  });
  remarks.push(...showProblems(problems).filter((problem) => problem !== false));
  if (!sdk) return undefined;

  const toOutline = (type: SdkType): SearchResult => ({
    title: type.name,
    text: describeOutline(type),
    source: m.sdk(type.source),
  });
  const toFullResult = (type: SdkType): SearchResult => ({ ...toOutline(type), text: showTypes([type], sdk) });
  return {
    findTypes(name, member) {
      const types = sdk.searchTypes(name, MAX_TYPES_OF_ONE_NAME).filter((type) => isNamed(type.name, name));
      if (!types.length) return undefined;
      if (!member) return types.map(compact ? toOutline : toFullResult);
      return types.flatMap((type) => {
        const own = type.members.filter((each) => each.name === member);
        const members = own.length ? own : sdk.extensions(member, type);
        return members.length ? { ...toFullResult({ ...type, members }), title: `${type.name}.${member}` } : [];
      });
    },
    searchTypes: (keyword, limit) => sdk.searchTypes(keyword, limit).map(toOutline),
    async searchMethods(keyword, limit, exactly) {
      const found = await sdk.searchMembers(keyword, limit * OVERLOADS, call);
      const wanted = found.filter(({ name, kind }) => (exactly ? isNamed(name, keyword) : kind === "method"));
      return [...groupBy(wanted, ({ declaredIn, name }) => `${declaredIn}.${name}`)].map(([title, overloads]) => ({
        title,
        text: joinPhrases(overloads.map(({ signature }) => signature)),
        source: m.sdk(overloads[0]?.source ?? ""),
      }));
    },
    close: () => sdk.close(),
  };
}

function describeOutline({ signature, members }: SdkType): string {
  const names = [
    ...new Set(members.filter(({ source, kind }) => source && kind !== "constructor").map(({ name }) => name)),
  ];
  const shown = names.length > MAX_MEMBER_NAMES ? [...names.slice(0, MAX_MEMBER_NAMES), "…"] : names;
  return `${signature}\n${shown.join(", ")}`;
}
