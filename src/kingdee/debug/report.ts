import { joinPhrases, type Language, type Phrase } from "../../core/language.ts";
import type { ToolResult } from "../../core/tool.ts";
import type { Analysis } from "./analysis.ts";
import type { ErrorGroup } from "./groups.ts";
import { m } from "./messages.ts";

const MAX_SHOWN = 10;
const MAX_LISTED = 100;

export function reportAnalysis({ groups, matches, ungrouped, lines: read }: Analysis, language: Language): ToolResult {
  const [first, ...others] = groups;
  const rootCause = first?.rootCause ?? matches[0]?.evidence;
  const data = {
    rootCause: rootCause ?? null,
    firstOwnFrame: first?.firstOwnFrame ?? null,
    matches: matches.map(({ signature: { id, cause, fix, source }, ...seen }) => ({
      id,
      cause: cause[language],
      fix: fix[language],
      source,
      ...seen,
    })),
    groups: groups.slice(0, MAX_LISTED),
    lines: read,
  };
  if (!rootCause) return { text: m.nothingRecognised(read), summary: m.nothing, data, failed: true };

  const explaining = matches.filter(({ explainsRoot }) => explainsRoot).map(showMatch);
  const unrelated = matches.filter(({ explainsRoot }) => !explainsRoot).map(showMatch);
  const hidden = Math.max(0, others.length - MAX_SHOWN);
  const sections = [
    first ? showFirst(first) : m.rootCause(rootCause),
    ...(explaining.length > 0 ? explaining : [m.noSignature]),
    others.length > 0 &&
      joinPhrases([m.otherErrors, ...others.slice(0, MAX_SHOWN).map(showOther), hidden > 0 && m.more(hidden)]),
    ...(unrelated.length > 0 ? [m.elsewhere, ...unrelated] : []),
    joinPhrases([m.read(read), ungrouped > 0 && m.ungrouped(ungrouped)], " "),
  ];
  return { text: joinPhrases(sections, "\n\n"), summary: takeFirstLine(rootCause), data };
}

function showFirst(group: ErrorGroup): Phrase {
  const { kind, rootCause, wrappers, thrownAt, firstOwnFrame, count, firstSeen, lastSeen = 0 } = group;
  return joinPhrases([
    (kind === "logged" ? m.loggedError : m.rootCause)(rootCause),
    ...wrappers.toReversed().map((wrapper) => m.wrappedIn(takeFirstLine(wrapper))),
    thrownAt !== firstOwnFrame && thrownAt && m.thrownAt(thrownAt),
    firstOwnFrame ? m.ownFrame(firstOwnFrame) : thrownAt && m.noOwnFrame,
    group.file && m.inProject(formatPlace(group)),
    firstSeen ? m.seen(count, firstSeen, lastSeen) : count > 1 && m.places(count),
  ]);
}

function showOther(group: ErrorGroup): Phrase {
  const { count, rootCause, firstSeen, firstOwnFrame, file } = group;
  const title = `  ${count} × ${takeFirstLine(rootCause)}`;
  const place = file ? formatPlace(group) : firstOwnFrame;
  return joinPhrases([
    joinPhrases([title, firstSeen !== undefined && m.fromLine(firstSeen)], " "),
    firstOwnFrame && `      ${place}`,
  ]);
}

const showMatch = ({
  signature: { id, cause, fix, source },
  evidence,
  firstSeen,
  explainsRoot,
}: Analysis["matches"][0]) =>
  joinPhrases([m.known(id, source), !explainsRoot && m.evidence(firstSeen, evidence), m.cause(cause), m.fix(fix)]);

const formatPlace = ({ file, line }: ErrorGroup) => [file, line].filter(Boolean).join(":");

const takeFirstLine = (text: string) => (text.split("\n")[0] ?? "").slice(0, 200);
