import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { findNearest } from "../../core/nearest.ts";
import { isInside } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES, type SdkLanguage, toSimpleName } from "./declaration.ts";
import type { SignatureArguments } from "./index.ts";
import { openSdk, type Sdk, type SdkType } from "./lookup.ts";
import { m } from "./messages.ts";
import { showLocation, showProblems, showTypes } from "./show.ts";

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 200;
/** With a member to find, more types are looked through than are shown. */
const TYPES_SEARCHED = 50;
const MAX_SUGGESTIONS = 8;

interface Answer {
  types: SdkType[];
  suggestions: string[];
  text: Phrase;
}

export async function lookUpSignature(
  args: SignatureArguments,
  context: KingdeeContext,
  call: ToolContext,
): Promise<ToolResult> {
  // Type arguments and a call's brackets are no part of a name.
  const given = {
    name: (args.className || args.query || "").replace(/[<(].*/s, "").trim(),
    member: args.method?.replace(/(?<=.)[<(].*/s, "").trim(),
  };
  if (!given.name && !given.member) throw new Failure("invalid_call", m.whichType);
  const language = await languageOf(given.name, args, context);
  const { sdk, tried, problems } = await openSdk(context.project, language, { ...call, path: args.path });
  if (!sdk) {
    const places = tried.slice(0, MAX_SUGGESTIONS).map((place) => showLocation(place, m.tried));
    throw new Failure("not_found", joinPhrases([m.noSdk[language], ...places, ...showProblems(problems)]));
  }
  try {
    const { name, member } = given.member ? given : typeAndMember(sdk, given.name);
    const limit = Math.min(args.limit ?? DEFAULT_LIMIT, MAX_LIMIT);
    const most = member ? Math.max(limit + 1, TYPES_SEARCHED) : limit + 1;
    const candidates = name
      ? typesNamed(sdk, name, Boolean(args.className), most)
      : await typesDeclaring(sdk, member ?? "", call);
    const { types, suggestions, text } = answer(sdk, candidates, { name, member, limit });
    const used = sdk.places.filter(({ path }) => types.some(({ source }) => isInside(path, source)));
    const places = (used.length ? used : sdk.places).slice(0, 3).map((place) => showLocation(place, m.searched));
    const whole = joinPhrases([text, "", ...places, ...showProblems(problems)]);
    const subjects = types.map((type) => type.name);
    const shown = types.map((type) => ({ ...type, members: type.members.map(({ parameters: _, ...rest }) => rest) }));
    const data = { types: shown, suggestions, problems: problems.map(({ path }) => path) };
    if (!types.length) return { text: whole, summary: m.notFound, data, failed: true };
    const inputs = [...new Set(types.flatMap((type) => [type, ...type.members].flatMap(({ source }) => source ?? [])))];
    return {
      text: whole,
      summary: subjects.map(toSimpleName).join(", "),
      data,
      evidence: { kind: "sdk-signature", file: "sdk-signature.md", content: whole, passed: true, subjects, inputs },
    };
  } finally {
    sdk.close();
  }
}

async function languageOf(name: string, args: SignatureArguments, { target }: KingdeeContext): Promise<SdkLanguage> {
  if (args.language) return args.language;
  const { family } = await target(args.product);
  if (family) return LANGUAGES[family];
  if (name.startsWith("kd.") || /\.(?:jar|zip)$|script_modules/i.test(args.path ?? "")) return "java";
  if (name.startsWith("Kingdee.") || /\.dll$/i.test(args.path ?? "")) return "csharp";
  throw new Failure("invalid_call", m.whichLanguage);
}

/** `DBUtils.Execute` or `DBUtils Execute`, where no type has the whole name and one has its first part. */
function typeAndMember(sdk: Sdk, whole: string): { name: string; member?: string } {
  const [, name, member] = /^([\w.$]+)(?:[.#]|::| +)(\w+)$/.exec(whole) ?? [];
  const isMember = name && !sdk.searchTypes(whole, 1).length && typesNamed(sdk, name, true, 1).length;
  return isMember ? { name, member } : { name: whole };
}

/** A `className` never matches in part: a type that merely resembles it would pass for proof that it exists. */
function typesNamed(sdk: Sdk, name: string, exactly: boolean, most: number): SdkType[] {
  const types = sdk.types(name);
  if (types.length) return types;
  const alike = sdk.searchTypes(name, most);
  return exactly ? alike.filter((type) => `.${type.name}`.endsWith(`.${name}`)) : alike;
}

/** Where no member has the name, the types of those that start or end like it, for the near names. */
async function typesDeclaring(sdk: Sdk, member: string, call: ToolContext): Promise<SdkType[]> {
  const half = Math.ceil(member.length / 2);
  let members = await sdk.searchMembers(member, MAX_LIMIT, call);
  for (const part of members.length ? [] : [member.slice(0, half), member.slice(-half)]) {
    const alike = await sdk.searchMembers(part, MAX_LIMIT, call);
    members = [...members, ...alike.filter(({ name }) => findNearest(member, [name]).length)];
  }
  return [...new Set(members.map(({ declaredIn }) => declaredIn))].slice(0, TYPES_SEARCHED).flatMap(sdk.types);
}

function answer(sdk: Sdk, candidates: SdkType[], asked: { name: string; member?: string; limit: number }): Answer {
  const { name, member, limit } = asked;
  const matching = member ? candidates.flatMap((type) => withOnly(sdk, type, member)) : candidates;
  if (matching.length) {
    const types = matching.slice(0, limit);
    return {
      types,
      suggestions: [],
      text: joinPhrases([showTypes(types, sdk), matching.length > limit && m.moreTypes]),
    };
  }
  const miss = (reasons: Phrase[], names: string[]): Answer => {
    const suggestions = [...new Set(names)].slice(0, MAX_SUGGESTIONS);
    const near = suggestions.length ? [m.didYouMean, ...suggestions.map((suggestion) => `  ${suggestion}`)] : [];
    return { types: [], suggestions, text: joinPhrases([...reasons, ...near, sdk.isPartial && m.mayBeInJars]) };
  };
  if (!member || (name && !candidates.length)) return miss([m.noType(name)], sdk.findNearTypes(name));
  const shown = candidates.slice(0, limit);
  const reasons = shown.map(({ name, missingAncestors }) =>
    missingAncestors.length ? m.noMemberSoFar(name, member, missingAncestors.join(", ")) : m.noMember(name, member),
  );
  const names = shown.flatMap((type) => nearMembers(sdk, type, member));
  return miss(name ? reasons : [m.noPlatformMember(member)], names);
}

function withOnly(sdk: Sdk, type: SdkType, name: string): SdkType[] {
  const own = type.members.filter((member) => member.name === name || (member.kind === "indexer" && name === "this"));
  const members = own.length ? own : sdk.extensions(name, type);
  return members.length ? [{ ...type, members }] : [];
}

/** A slip of the pen, the same name on a type nearby, a longer name, and for a C# getter the indexers. */
function nearMembers(sdk: Sdk, type: SdkType, wrong: string): string[] {
  const members = type.members.filter(({ kind }) => kind !== "constructor");
  const names = members.map(({ name }) => name);
  const longer = names.filter((name) => name.toLowerCase().includes(wrong.toLowerCase()));
  const indexers = /^[GS]et/.test(wrong) ? members.filter(({ kind }) => kind === "indexer") : [];
  return [
    ...findNearest(wrong, names).map((name) => `${type.name}.${name}`),
    ...sdk.findMembersInPackage(type, wrong).map(({ declaredIn, name }) => `${declaredIn}.${name}`),
    ...longer.map((name) => `${type.name}.${name}`),
    ...indexers.map(({ signature }) => `${type.name}.${signature.match(/this\[.*\]/)?.[0]}`),
  ];
}
