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
  let shortened = false;

  function showGroup(members: SdkMember[], filtered: boolean): Phrase[] {
    const length = members.reduce((sum, { signature, doc }) => sum + signature.length + firstLine(doc).length, 0);
    const isFamiliar = !filtered && !members[0]?.source;
    if (filtered || (length <= budget && !isFamiliar)) {
      budget -= length;
      return members.flatMap((member) => [
        joinPhrases([" ", member.signature, deprecation(member)], " "),
        ...showDoc(filtered ? member.doc : firstLine(member.doc)),
      ]);
    }
    shortened ||= !isFamiliar;
    return [`  ${[...new Set(members.map(({ name }) => name))].join(", ")}`];
  }

  const shown = types.map((type) => {
    const groups = groupBy(type.members, ({ declaredIn }) => declaredIn);
    const filtered = type.members.every(({ name }) => name === type.members[0]?.name);
    const copies = sdk.listOtherFiles(type);
    return joinPhrases([
      ...type.annotations.map((name) => `@${name}`),
      joinPhrases([type.signature, deprecation(type)], " "),
      ...showDoc(firstLine(type.doc)),
      m.from(type.source),
      copies.length > 0 && m.alsoIn(copies.slice(0, 3).join(", ")),
      ...[...groups].flatMap(([owner, members]) => [
        heading(type, owner, members[0]?.source),
        ...showGroup(members, filtered),
      ]),
      !filtered && type.missingAncestors.length > 0 && m.missingAncestors(type.missingAncestors.join(", ")),
    ]);
  });
  return joinPhrases([...shown, shortened && m.namesOnly, sdk.isPartial && m.fromDeclarations], "\n\n");
}

const firstLine = (doc = "") => /^[^@\n].*/.exec(doc)?.[0] ?? "";

const showDoc = (doc: string | undefined) => (doc ? doc.split("\n").map((line) => `      ${line}`) : []);

function heading(type: SdkType, owner: string, source: string | undefined): Phrase | undefined {
  if (owner === type.name) return undefined;
  if (!source) return m.fromPlatform(owner);
  return (type.ancestors.includes(owner) ? m.inherited : m.extensionsIn)(owner, basename(source));
}

const deprecation = ({ deprecated }: { deprecated?: string }) => deprecated !== undefined && m.deprecated(deprecated);

export const showLocation = (
  { path, displayPath: spelt, origin }: SdkLocation,
  text: (path: string, origin: string) => Phrase,
) => text(spelt ?? path, origin);

export const showProblems = (problems: UnreadablePath[]): (Phrase | false)[] => [
  ...problems.slice(0, MAX_PROBLEMS).map(({ message }) => message),
  problems.length > MAX_PROBLEMS && m.moreProblems(problems.length - MAX_PROBLEMS),
];
