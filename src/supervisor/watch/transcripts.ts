import { isInside } from "../../core/paths.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { AgentAdapter } from "../agents/adapter.ts";
import { type AgentSession, createSessionList, formatConversationId, readTranscriptSizes } from "../agents/sessions.ts";
import { resumeTail, type TranscriptTail } from "../agents/tail.ts";
import type { SupervisedEvent } from "../event.ts";
import { trackSentPrompts } from "./sent-prompts.ts";
import type { ConversationListener, ConversationSource } from "./source.ts";

const MOST_HELD = 300;
const LOOK_MS = 1000;
/** Time for another `kcode watch` to show that a transcript is its own. */
const UNPROVEN_MS = 2000;
const SOON_MS = 10_000;

/** A transcript that has grown since the program started. It may be another agent's in the same folder. */
interface Candidate {
  session: AgentSession;
  tail: TranscriptTail;
  /** From before this run. */
  earlier: SupervisedEvent[];
  /** Read, but not passed on. */
  held: SupervisedEvent[];
  /** When it was first seen, if it is new in this run. */
  bornAt?: number;
}

/** Follows the transcript in which the prompts of this terminal appear. Call it before the program starts. */
export async function followTranscripts(
  adapter: AgentAdapter,
  { dir, env }: ProjectFolders,
  args: string[],
  listener: ConversationListener,
): Promise<ConversationSource> {
  const list = createSessionList(adapter, env);
  const sizes = await readTranscriptSizes(adapter, env);
  const candidates = new Map<string, Candidate>();
  const witness = trackSentPrompts(args);
  let followed: Candidate | undefined;
  let lookedAt = 0;

  async function look() {
    lookedAt = Date.now();
    for (const session of await list(({ cwd }) => isInside(dir, cwd))) {
      const { path, size } = session;
      const before = sizes.get(path);
      if (candidates.has(path) || size === before) continue;
      const { tail, earlier } = await resumeTail(adapter.createReader(), path, before ?? 0);
      candidates.set(path, { session, tail, earlier, held: [], bornAt: before === undefined ? lookedAt : undefined });
    }
  }

  /** The first `past` of its held happenings came before this terminal had anything to do with it. */
  async function follow(candidate: Candidate, past: number) {
    const { session, earlier, held } = candidate;
    const conversation = formatConversationId(adapter.name, adapter.toThreadId?.(session.id) ?? session.id);
    if (!(await listener.begin(conversation, [...earlier, ...held.slice(0, past)].slice(-MOST_HELD)))) return;
    followed = candidate;
    earlier.length = 0;
    for (const happening of held.splice(0).slice(past)) await listener.hear(happening);
  }

  async function read(candidate: Candidate) {
    const { tail, held } = candidate;
    for await (const happening of tail.news()) {
      const sentHere = happening.type === "user" && witness.accountsFor(happening.text);
      if (candidate === followed) {
        await listener.hear(happening);
        continue;
      }
      if (held.push(happening) > MOST_HELD) held.shift();
      if (sentHere) await follow(candidate, held.length - 1);
    }
  }

  return {
    typed: (text) => witness.typed(text, !process.stdin.isTTY),
    shown: witness.shown,
    async poll(last) {
      if (last || Date.now() - lookedAt >= LOOK_MS) await look();
      if (followed) await read(followed);
      for (const candidate of candidates.values()) if (candidate !== followed) await read(candidate);
      // A prompt from a file or a template never shows here. Then the only new transcript counts, if it came soon.
      const [only, other] = [...candidates.values()].filter(({ bornAt, held }) => bornAt && held.length);
      if (followed || !only?.bornAt || other) return;
      const waited = last || Date.now() - only.bornAt >= UNPROVEN_MS;
      if (waited && only.bornAt - witness.sentAt() < SOON_MS) await follow(only, 0);
    },
  };
}
