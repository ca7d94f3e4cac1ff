import { basename } from "node:path";
import { groupBy } from "../../core/groups.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { UnreadablePath } from "./files.ts";
import type { SdkLocation } from "./locations.ts";
import type { Sdk, SdkMember, SdkType } from "./lookup.ts";
import { m } from "./messages.ts";

/** A form plugin inherits hundreds of members. Past this many characters of signatures, the rest go by name. */
const SIGNATURE_BUDGET = 12_000;
const MAX_PROBLEMS = 10;

export function showTypes(types: SdkType[], sdk: Sdk): Phrase {
  let budget = SIGNATURE_BUDGET;
  let isShortened = false;

  /** Shows the members that one type declares. The overloads of a single member are always shown in full. */
  function showMembers(members: SdkMember[], isSingleMember: boolean): Phrase[] {
    const length = members.reduce((sum, { signature, doc }) => sum + signature.length + summarizeDoc(doc).length, 0);

    if (!isSingleMember) {
      // Everyone knows the members of `Object` and the like, which come from no file.
      if (!members[0]?.source) return [listNames(members)];
      if (length > budget) {
        isShortened = true;
        return [listNames(members)];
      }
    }

    budget -= length;
    return members.flatMap((member) => [
      joinPhrases([" ", member.signature, showDeprecation(member)], " "),
      ...indentDoc(isSingleMember ? member.doc : summarizeDoc(member.doc)),
    ]);
  }

  function showType(type: SdkType): Phrase {
    const membersByOwner = groupBy(type.members, ({ declaredIn }) => declaredIn);
    const isSingleMember = type.members.every(({ name }) => name === type.members[0]?.name);
    const mayLackMembers = !isSingleMember && type.missingAncestors.length > 0;
    const otherFiles = sdk.listOtherFiles(type);

    return joinPhrases([
      ...type.annotations.map((name) => `@${name}`),
      joinPhrases([type.signature, showDeprecation(type)], " "),
      ...indentDoc(summarizeDoc(type.doc)),
      m.from(type.source),
      otherFiles.length > 0 && m.alsoIn(otherFiles.slice(0, 3).join(", ")),
      ...[...membersByOwner].flatMap(([owner, members]) => [
        showOwner(type, owner, members[0]?.source),
        ...showMembers(members, isSingleMember),
      ]),
      mayLackMembers && m.missingAncestors(type.missingAncestors.join(", ")),
    ]);
  }

  const shown = types.map(showType);
  return joinPhrases([...shown, isShortened && m.namesOnly, sdk.isPartial && m.fromDeclarations], "\n\n");
}

const listNames = (members: SdkMember[]) => `  ${[...new Set(members.map(({ name }) => name))].join(", ")}`;

/** The first line of a Javadoc, unless that is a tag such as `@param`. */
const summarizeDoc = (doc = "") => /^[^@\n].*/.exec(doc)?.[0] ?? "";

const indentDoc = (doc: string | undefined) => (doc ? doc.split("\n").map((line) => `      ${line}`) : []);

/** The heading over the members that `owner` declares. The type's own members have none. */
function showOwner(type: SdkType, owner: string, source: string | undefined): Phrase | undefined {
  if (owner === type.name) return undefined;
  if (!source) return m.fromPlatform(owner);
  if (type.ancestors.includes(owner)) return m.inherited(owner, basename(source));
  return m.extensionsIn(owner, basename(source));
}

const showDeprecation = ({ deprecated }: { deprecated?: string }) =>
  deprecated !== undefined && m.deprecated(deprecated);

export const showLocation = (location: SdkLocation, describe: (path: string, origin: string) => Phrase) =>
  describe(location.displayPath ?? location.path, location.origin);

export const showProblems = (problems: UnreadablePath[]): (Phrase | false)[] => [
  ...problems.slice(0, MAX_PROBLEMS).map(({ message }) => message),
  problems.length > MAX_PROBLEMS && m.moreProblems(problems.length - MAX_PROBLEMS),
];
