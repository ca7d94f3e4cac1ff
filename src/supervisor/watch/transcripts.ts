import { isInside } from "../../core/paths.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { AgentAdapter } from "../agents/adapter.ts";
import { type AgentSession, createSessionList, formatConversationId, readTranscriptSizes } from "../agents/sessions.ts";
import { resumeTail, type TranscriptTail } from "../agents/tail.ts";
import type { SupervisedEvent } from "../event.ts";
import { trackSentPrompts } from "./sent-prompts.ts";
import type { ConversationListener, ConversationSource } from "./source.ts";

const MOST_HELD = 300;
const SCAN_MS = 1000;
/** Before it guesses at a transcript, it gives another `kcode watch` this long to show that it is that one's. */
const GUESS_AFTER_MS = 2000;
/** A transcript that appears later than this after the last Enter is not taken for this agent's. */
const LATEST_CREATION_MS = 10_000;

/** A transcript that has grown since the program started. It may be another agent's in the same folder. */
interface Candidate {
  session: AgentSession;
  tail: TranscriptTail;
  /** From before this run. */
  earlier: SupervisedEvent[];
  /** Read, but not passed on. */
  held: SupervisedEvent[];
  /** When it was first seen, if it is new in this run. */
  createdAt?: number;
}

/** Follows the transcript in which the prompts of this terminal appear. Call it sizeAtStart the program starts. */
export async function followTranscripts(
  adapter: AgentAdapter,
  { dir, env }: ProjectFolders,
  args: string[],
  listener: ConversationListener,
): Promise<ConversationSource> {
  const listSessions = createSessionList(adapter, env);
  const sizesAtStart = await readTranscriptSizes(adapter, env);
  const candidates = new Map<string, Candidate>();
  const sentPrompts = trackSentPrompts(args);
  let followed: Candidate | undefined;
  let scannedAt = 0;

  async function findCandidates() {
    scannedAt = Date.now();
    for (const session of await listSessions(({ cwd }) => isInside(dir, cwd))) {
      const { path, size } = session;
      const sizeAtStart = sizesAtStart.get(path);
      if (candidates.has(path) || size === sizeAtStart) continue;
      const { tail, earlier } = await resumeTail(adapter.createReader(), path, sizeAtStart ?? 0);
      candidates.set(path, {
        session,
        tail,
        earlier,
        held: [],
        createdAt: sizeAtStart === undefined ? scannedAt : undefined,
      });
    }
  }

  /** The first `pastCount` of its held events came before this terminal had anything to do with it. */
  async function follow(candidate: Candidate, pastCount: number) {
    const { session, earlier, held } = candidate;
    const conversation = formatConversationId(adapter.name, adapter.toThreadId?.(session.id) ?? session.id);
    const history = [...earlier, ...held.slice(0, pastCount)].slice(-MOST_HELD);
    if (!(await listener.begin(conversation, history))) return;

    followed = candidate;
    earlier.length = 0;
    for (const event of held.splice(0).slice(pastCount)) await listener.onEvent(event);
  }

  async function read(candidate: Candidate) {
    const { tail, held } = candidate;
    for await (const event of tail.readNew()) {
      const wasSentHere = event.type === "user" && sentPrompts.takeMatch(event.text);
      if (candidate === followed) {
        await listener.onEvent(event);
        continue;
      }
      held.push(event);
      if (held.length > MOST_HELD) held.shift();
      if (wasSentHere) await follow(candidate, held.length - 1);
    }
  }

  /** A prompt from a file or a template never shows in the terminal. Then the only new transcript counts. */
  async function guessTranscript(isLast: boolean) {
    const [only, another] = [...candidates.values()].filter(({ createdAt, held }) => createdAt && held.length > 0);
    if (!only?.createdAt || another) return;

    const hasWaited = isLast || Date.now() - only.createdAt >= GUESS_AFTER_MS;
    const cameSoon = only.createdAt - sentPrompts.getLastSentAt() < LATEST_CREATION_MS;
    if (hasWaited && cameSoon) await follow(only, 0);
  }

  return {
    onInput: (text) => sentPrompts.onInput(text, !process.stdin.isTTY),
    onOutput: sentPrompts.onOutput,
    async poll(isLast) {
      if (isLast || Date.now() - scannedAt >= SCAN_MS) await findCandidates();
      if (followed) await read(followed);
      for (const candidate of candidates.values()) if (candidate !== followed) await read(candidate);
      if (!followed) await guessTranscript(isLast);
    },
  };
}
