import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { removeInjectedText } from "../advice.ts";
import { lockConversation } from "../agents/locks.ts";
import type { SupervisedEvent } from "../event.ts";
import { isQuiet, type SupervisorFinding } from "../finding.ts";
import { hasHookStore, openHookStore } from "../hooks/store.ts";
import { parseReviewRequest } from "../requests.ts";
import { Supervision } from "../supervision.ts";
import type { ConversationListener } from "./source.ts";

/** A review that the user asked for is worth this much of a wait on leaving. */
const REVIEW_GRACE_MS = 10_000;
/** The hooks hear a new conversation at once, and record its findings until its transcript has been found. */
const FOUND_WITHIN_MS = 30_000;

/** Supervises the conversation that a watched program holds now. */
export function createListener(project: Project, agent: string, tell: (message: Phrase) => void) {
  let current: { conversation: string; supervision: Supervision; release(): Promise<void> } | undefined;
  const reviews: Promise<unknown>[] = [];
  const leaving = new AbortController();
  let advised = false;
  /** The agent is answering `@check`, which is no part of the work. */
  let aside = false;

  function withMailbox<T>(conversation: string, work: (mailbox: ReturnType<typeof openHookStore>) => T): T | undefined {
    if (!hasHookStore(project)) return undefined;
    const mailbox = openHookStore(project, conversation);
    try {
      return work(mailbox);
    } finally {
      mailbox.close();
    }
  }

  function onFinding(conversation: string, finding: SupervisorFinding) {
    if (isQuiet(finding)) return;
    advised ||= Boolean(finding.advice);
    tell(finding.message);
    // The hooks, where they are installed, find loops themselves and carry the rest to the agent.
    if (finding.kind !== "loop") withMailbox(conversation, (mailbox) => mailbox.post(finding));
  }

  async function end(wait: boolean) {
    await current?.supervision.close({ wait });
    await current?.release();
  }

  const listener: ConversationListener = {
    async begin(conversation, earlier) {
      const release = await lockConversation(project.home, "watch", conversation);
      if (!release) return false;
      await end(true);
      const ports = { onNotice: tell, onFinding: (finding: SupervisorFinding) => onFinding(conversation, finding) };
      const takesOverFrom = new Date(Date.now() - FOUND_WITHIN_MS);
      const supervision = new Supervision({ project, agent, conversation, takesOverFrom, ...ports });
      current = { conversation, release, supervision };
      if (earlier.length) supervision.restore(earlier);
      return true;
    },
    async hear(happening: SupervisedEvent) {
      if (!current) return;
      const { conversation, supervision } = current;
      const focus = happening.type === "user" ? parseReviewRequest(happening.text) : undefined;
      if (happening.type === "user") aside = focus !== undefined;
      if (focus === undefined) {
        // Advice that was pasted from the panel is not the user's speech.
        const pasted = happening.type === "user" && !removeInjectedText(happening.text).trim();
        if (!pasted && (!aside || happening.type === "step")) await supervision.see(happening);
        return;
      }
      // A hook has answered it inside the agent.
      if (withMailbox(conversation, (mailbox) => mailbox.history().length)) return;
      const review = supervision.review(focus, leaving.signal).then(
        ({ message, finding }) => finding ?? tell(message),
        (error) => leaving.signal.aborted || tell(toFailure(error).text),
      );
      reviews.push(review);
    },
  };

  return {
    ...listener,
    /** Whether the panel has something to copy. */
    advised: () => advised,
    async close(wait: boolean) {
      const timer = setTimeout(() => leaving.abort(), wait ? REVIEW_GRACE_MS : 0);
      await Promise.all(reviews);
      clearTimeout(timer);
      await end(wait);
    },
  };
}
