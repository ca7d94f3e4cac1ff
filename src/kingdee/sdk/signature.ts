// The work of `kd_sdk_signature`: it reads the question, finds the types, and suggests near names after a miss.
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { findNearest } from "../../core/nearest.ts";
import { isInside } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES, type SdkLanguage, toSimpleName } from "./declaration.ts";
import type { UnreadablePath } from "./files.ts";
import { openSdk, type Sdk, type SdkType } from "./lookup.ts";
import { m } from "./messages.ts";
import type { SignatureArguments } from "./parameters.ts";
import { showLocation, showProblems, showTypes } from "./show.ts";

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 200;
/** With a member to find, more types are looked through than are shown. */
const TYPES_SEARCHED = 50;
const MAX_SUGGESTIONS = 8;

const MAX_LOCATIONS_SHOWN = 3;

/** A type and one of its members, with a dot, `#`, `::` or spaces between them. */
const TYPE_AND_MEMBER = /^([\w.$]+)(?:[.#]|::| +)(\w+)$/;

interface Question {
  /** A type's name, or empty where only a member is asked for. */
  name: string;
  member?: string;
}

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
  const given = readQuestion(args);
  const language = await chooseLanguage(given.name, args, context);

  const { sdk, tried, problems } = await openSdk(context.project, language, { ...call, path: args.path });
  if (!sdk) {
    const locations = tried.slice(0, MAX_SUGGESTIONS).map((location) => showLocation(location, m.tried));
    throw new Failure("not_found", joinPhrases([m.noSdk[language], ...locations, ...showProblems(problems)]));
  }

  try {
    const question = given.member ? given : splitTypeAndMember(sdk, given.name);
    const { name, member } = question;
    const limit = Math.min(args.limit ?? DEFAULT_LIMIT, MAX_LIMIT);

    // One more than the limit shows whether there are more.
    const searchLimit = member ? Math.max(limit + 1, TYPES_SEARCHED) : limit + 1;
    const candidates = name
      ? findTypesByName(sdk, name, Boolean(args.className), searchLimit)
      : await findTypesByMember(sdk, member ?? "", call);
    return createResult(answerQuestion(sdk, candidates, question, limit), sdk, problems);
  } finally {
    sdk.close();
  }
}

/** Type arguments and a call's brackets are no part of a name, so `List<String>` asks for "List". */
function readQuestion({ className, query, method }: SignatureArguments): Question {
  const name = (className || query || "").replace(/[<(].*/s, "").trim();
  const member = method?.replace(/(?<=.)[<(].*/s, "").trim();
  if (!name && !member) throw new Failure("invalid_call", m.whichType);
  return { name, member };
}

async function chooseLanguage(name: string, args: SignatureArguments, context: KingdeeContext): Promise<SdkLanguage> {
  if (args.language) return args.language;

  const { family } = await context.target(args.product);
  if (family) return LANGUAGES[family];

  if (name.startsWith("kd.") || /\.(?:jar|zip)$|script_modules/i.test(args.path ?? "")) return "java";
  if (name.startsWith("Kingdee.") || /\.dll$/i.test(args.path ?? "")) return "csharp";
  throw new Failure("invalid_call", m.whichLanguage);
}

/** `DBUtils.Execute` asks for a member if no type has that whole name and one is called DBUtils. */
function splitTypeAndMember(sdk: Sdk, whole: string): Question {
  const [, name, member] = TYPE_AND_MEMBER.exec(whole) ?? [];
  if (!name || sdk.searchTypes(whole, 1).length > 0) return { name: whole };
  return findTypesByName(sdk, name, true, 1).length > 0 ? { name, member } : { name: whole };
}

/** A `className` is matched exactly, because a type that merely resembles it would pass for proof that it exists. */
function findTypesByName(sdk: Sdk, name: string, isExact: boolean, limit: number): SdkType[] {
  const types = sdk.types(name);
  if (types.length > 0) return types;

  const similar = sdk.searchTypes(name, limit);
  return isExact ? similar.filter((type) => `.${type.name}`.endsWith(`.${name}`)) : similar;
}

async function findTypesByMember(sdk: Sdk, member: string, call: ToolContext): Promise<SdkType[]> {
  const members = await sdk.searchMembers(member, MAX_LIMIT, call);

  // A typing mistake usually leaves one half of the name right. The types found that way supply the near names.
  if (members.length === 0) {
    const half = Math.ceil(member.length / 2);
    for (const part of [member.slice(0, half), member.slice(-half)]) {
      const similar = await sdk.searchMembers(part, MAX_LIMIT, call);
      members.push(...similar.filter(({ name }) => findNearest(member, [name]).length > 0));
    }
  }

  const owners = [...new Set(members.map(({ declaredIn }) => declaredIn))];
  return owners.slice(0, TYPES_SEARCHED).flatMap(sdk.types);
}

function answerQuestion(sdk: Sdk, candidates: SdkType[], { name, member }: Question, limit: number): Answer {
  const matching = member ? candidates.flatMap((type) => narrowToMember(sdk, type, member)) : candidates;
  if (matching.length > 0) {
    const types = matching.slice(0, limit);
    const text = joinPhrases([showTypes(types, sdk), matching.length > limit && m.moreTypes]);
    return { types, suggestions: [], text };
  }

  const isTypeMissing = name !== "" && candidates.length === 0;
  if (!member || isTypeMissing) return describeMiss(sdk, [m.noType(name)], sdk.findNearTypes(name));

  const searched = candidates.slice(0, limit);
  const reasons = name ? searched.map((type) => explainMissingMember(type, member)) : [m.noPlatformMember(member)];
  const nearNames = searched.flatMap((type) => findNearMembers(sdk, type, member));
  return describeMiss(sdk, reasons, nearNames);
}

function explainMissingMember({ name, missingAncestors }: SdkType, member: string): Phrase {
  if (missingAncestors.length === 0) return m.noMember(name, member);
  return m.noMemberSoFar(name, member, missingAncestors.join(", "));
}

function describeMiss(sdk: Sdk, reasons: Phrase[], nearNames: string[]): Answer {
  const suggestions = [...new Set(nearNames)].slice(0, MAX_SUGGESTIONS);
  const text = joinPhrases([
    ...reasons,
    suggestions.length > 0 && m.didYouMean,
    ...suggestions.map((suggestion) => `  ${suggestion}`),
    sdk.isPartial && m.mayBeInJars,
  ]);
  return { types: [], suggestions, text };
}

/** The type with only its members of that name, or else its extension methods. Empty if it has neither. */
function narrowToMember(sdk: Sdk, type: SdkType, name: string): SdkType[] {
  const own = type.members.filter((member) => member.name === name || (member.kind === "indexer" && name === "this"));
  const members = own.length > 0 ? own : sdk.extensions(name, type);
  return members.length > 0 ? [{ ...type, members }] : [];
}

/** Suggests similar spellings, the same name elsewhere in the package, longer names, and indexers for `Get…` or `Set…`. */
function findNearMembers(sdk: Sdk, type: SdkType, wrongName: string): string[] {
  const members = type.members.filter(({ kind }) => kind !== "constructor");
  const names = members.map(({ name }) => name);
  const longer = names.filter((name) => name.toLowerCase().includes(wrongName.toLowerCase()));
  const indexers = /^[GS]et/.test(wrongName) ? members.filter(({ kind }) => kind === "indexer") : [];

  return [
    ...findNearest(wrongName, names).map((name) => `${type.name}.${name}`),
    ...sdk.findMembersInPackage(type, wrongName).map(({ declaredIn, name }) => `${declaredIn}.${name}`),
    ...longer.map((name) => `${type.name}.${name}`),
    ...indexers.map(({ signature }) => `${type.name}.${signature.match(/this\[.*\]/)?.[0]}`),
  ];
}

function createResult({ types, suggestions, text: answer }: Answer, sdk: Sdk, problems: UnreadablePath[]): ToolResult {
  const used = sdk.locations.filter(({ path }) => types.some(({ source }) => isInside(path, source)));
  const locations = (used.length > 0 ? used : sdk.locations).slice(0, MAX_LOCATIONS_SHOWN);
  const footer = [...locations.map((location) => showLocation(location, m.searched)), ...showProblems(problems)];
  const text = joinPhrases([answer, "", ...footer]);

  const data = { types: types.map(omitParameters), suggestions, problems: problems.map(({ path }) => path) };
  if (types.length === 0) return { text, summary: m.notFound, data, failed: true };

  const subjects = types.map((type) => type.name);
  const sources = types.flatMap((type) => [type, ...type.members]).flatMap(({ source }) => source ?? []);
  const inputs = [...new Set(sources)];
  return {
    text,
    summary: subjects.map(toSimpleName).join(", "),
    data,
    evidence: { kind: "sdk-signature", file: "sdk-signature.md", content: text, passed: true, subjects, inputs },
  };
}

/** The parsed parameters are for `kd_check`. A reader has them in the signature. */
const omitParameters = (type: SdkType) => ({
  ...type,
  members: type.members.map(({ parameters: _, ...member }) => member),
});
