import { localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { formatLessons } from "../../supervisor/advice.ts";
import { isQuiet } from "../../supervisor/finding.ts";
import {
  type ConversationSummary,
  type Journal,
  MOST_FINDINGS,
  openJournal,
  type RecordedFinding,
} from "../../supervisor/journal.ts";
import type { LessonMemory } from "../../supervisor/memory.ts";
import { waitBriefly, watchStatus } from "./status.ts";

/** One card. `cause` is a loop's root cause, and `times` how often a small failure came. */
type Card = RecordedFinding & { times: number; cause?: Phrase };

/** `prompt` is what the copy button gives. */
export type FindingView = Card & { prompt: string };

export interface HistoryView {
  conversations: ConversationSummary[];
  projects: string[];
}

/** A loop keeps the first tab for this long, whatever other conversations find. */
const LOOP_STAYS_MS = 30 * 60_000;

export function openFindings(project: Project, memory: LessonMemory) {
  let opened: Journal | undefined;
  /** The conversations as of the finding `lastId`, so that an idle panel does not query them every second. */
  let listed: { lastId: number; current?: ConversationSummary; earlier: ConversationSummary[] } | undefined;

  function getJournal(): Journal {
    opened ??= openJournal(project);
    return opened;
  }

  const countCards = (summary: ConversationSummary) => ({
    ...summary,
    findings: foldIntoCards(getJournal().findings(summary.conversation)).length,
  });

  function listConversations() {
    const { lastId } = getJournal().totals();
    if (listed?.lastId === lastId) return listed;
    const all = getJournal().conversations(MOST_FINDINGS);
    const current = chooseCurrent(all);
    listed = { lastId, current: current && countCards(current), earlier: all.filter((each) => each !== current) };
    return listed;
  }

  /** A finding about lessons gives them whole, as they are stored now. If the store is slow or down, it gives its advice. */
  async function writePrompt({ kind, advice, lessons: ids = [], message, excerpt }: Card): Promise<string> {
    if (ids.length > 0 && (kind === "lesson" || advice)) {
      const reading = memory.store().then((store) => Promise.all(ids.map(store.get)));
      const [stored] = await Promise.allSettled([waitBriefly(reading)]);
      if (stored.status === "fulfilled" && stored.value) return formatLessons(stored.value, { whole: true });
    }
    return advice ?? ["Look into this before you go on.", localize(message, "en"), excerpt].filter(Boolean).join("\n");
  }

  return {
    status: watchStatus(async () => {
      const { lastId, current, earlier } = listConversations();
      return { revision: String(lastId), count: earlier.length, current };
    }),
    /** The conversations other than the current one, of one project or of all. */
    history(only: string | undefined, limit: number): HistoryView {
      const { earlier } = listConversations();
      const chosen = earlier.filter((each) => only === undefined || each.project === only);
      const projects = [...new Set(earlier.map((each) => each.project))];
      return { conversations: chosen.slice(0, limit).map(countCards), projects };
    },
    /** Newest first. */
    list(conversation: string): Promise<FindingView[]> {
      const cards = foldIntoCards(getJournal().findings(conversation));
      return Promise.all(cards.map(async (card) => ({ ...card, prompt: await writePrompt(card) })));
    },
    close: () => opened?.close(),
  };
}

/** `conversations` come newest first. */
function chooseCurrent(conversations: readonly ConversationSummary[]): ConversationSummary | undefined {
  const [newest] = conversations;
  const since = Date.parse(newest?.updatedAt ?? "") - LOOP_STAYS_MS;
  const getLoopTime = ({ loopedAt }: ConversationSummary) => Date.parse(loopedAt ?? "");
  const looping = conversations.filter((each) => getLoopTime(each) > since);
  return looping.sort((a, b) => getLoopTime(b) - getLoopTime(a))[0] ?? newest;
}

/**
 * One loop is one card, with its latest count, its root cause and the failures that it is made of.
 * A small failure that came again is one card too. `findings` come newest first.
 */
function foldIntoCards(findings: readonly RecordedFinding[]): Card[] {
  const loops: Card[] = [];
  const others = new Map<string, Card>();
  for (const finding of findings.filter(({ kind }) => kind === "loop")) {
    if (!loops.some((loop) => belongsTo(finding, loop))) loops.push({ ...finding, times: 1 });
  }

  for (const finding of findings.filter(({ kind }) => kind !== "loop")) {
    const mayBelongToLoop = finding.kind === "failure" || finding.kind === "intervention";
    const loop = mayBelongToLoop ? loops.find((each) => belongsTo(finding, each)) : undefined;
    if (!loop) {
      const key = getCardKey(finding);
      const newest = others.get(key) ?? { ...finding, times: 0 };
      others.set(key, { ...newest, times: newest.times + 1 });
    } else if (finding.kind === "intervention" && !loop.cause) {
      loop.cause = finding.message;
      loop.advice = finding.advice ?? loop.advice;
    }
  }
  return [...loops, ...others.values()].sort((a, b) => b.id - a.id);
}

/** Failures and doubts with the same text share a card. Every other finding has one of its own. */
function getCardKey(finding: RecordedFinding): string {
  const text = isQuiet(finding) ? (finding.signature ?? finding.excerpt) : undefined;
  return `${finding.kind} ${text || finding.id}`;
}

/** A failure has no loop's name, so it is known by its error. */
function belongsTo(finding: RecordedFinding, loop: RecordedFinding): boolean {
  if (finding.loop && loop.loop) return finding.loop === loop.loop;
  const error = finding.signature ?? finding.excerpt;
  return error !== undefined && error === (loop.signature ?? loop.excerpt);
}
