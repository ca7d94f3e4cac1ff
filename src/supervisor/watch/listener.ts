import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { removeInjectedText } from "../advice.ts";
import { lockConversation } from "../agents/locks.ts";
import { isQuiet, type SupervisorFinding } from "../finding.ts";
import { type HookStore, hasHookStore, openHookStore } from "../hooks/store.ts";
import { parseReviewRequest } from "../requests.ts";
import { Supervision } from "../supervision.ts";
import type { ConversationListener } from "./source.ts";

/** A review that the user asked for is worth this much of a wait on leaving. */
const REVIEW_GRACE_MS = 10_000;
/** The hooks hear a new conversation at once, and record its findings until its transcript has been found. */
const FOUND_WITHIN_MS = 30_000;

/** Supervises the conversation that a watched program holds now. */
export function createListener(project: Project, agent: string, notify: (message: Phrase) => void) {
  let current: { conversation: string; supervision: Supervision; release(): Promise<void> } | undefined;
  const reviews: Promise<unknown>[] = [];
  const leaving = new AbortController();
  let hasAdvice = false;
  /** The agent is answering `@check`, which is no part of the work. */
  let isAnsweringReview = false;

  function withHookStore<T>(conversation: string, work: (store: HookStore) => T): T | undefined {
    if (!hasHookStore(project)) return undefined;
    const store = openHookStore(project, conversation);
    try {
      return work(store);
    } finally {
      store.close();
    }
  }

  function onFinding(conversation: string, finding: SupervisorFinding) {
    if (isQuiet(finding)) return;
    hasAdvice ||= Boolean(finding.advice);
    notify(finding.message);
    // The hooks, where they are installed, find loops themselves and carry the rest to the agent.
    if (finding.kind !== "loop") withHookStore(conversation, (store) => store.post(finding));
  }

  async function endConversation(wait: boolean) {
    await current?.supervision.close({ wait });
    await current?.release();
  }

  function startReview(conversation: string, supervision: Supervision, focus: string): void {
    // Where the hooks see this conversation, one of them has answered inside the agent.
    if (withHookStore(conversation, (store) => store.listEvents().length > 0)) return;

    const review = async () => {
      try {
        const { message, finding } = await supervision.review(focus, leaving.signal);
        // A finding has already been shown through `onFinding`.
        if (!finding) notify(message);
      } catch (error) {
        if (!leaving.signal.aborted) notify(toFailure(error).text);
      }
    };
    reviews.push(review());
  }

  const listener: ConversationListener = {
    async begin(conversation, earlier) {
      const release = await lockConversation(project.home, "watch", conversation);
      if (!release) return false;
      await endConversation(true);

      const callbacks = {
        onNotice: notify,
        onFinding: (finding: SupervisorFinding) => onFinding(conversation, finding),
      };
      const takesOverFrom = new Date(Date.now() - FOUND_WITHIN_MS);
      const supervision = new Supervision({ project, agent, conversation, takesOverFrom, ...callbacks });
      current = { conversation, release, supervision };
      if (earlier.length) supervision.restore(earlier);
      return true;
    },
    async onEvent(event) {
      if (!current) return;
      const { conversation, supervision } = current;
      if (event.type !== "user") {
        if (!isAnsweringReview || event.type === "step") await supervision.see(event);
        return;
      }

      const focus = parseReviewRequest(event.text);
      isAnsweringReview = focus !== undefined;
      if (focus !== undefined) return startReview(conversation, supervision, focus);
      // Advice that was pasted from the panel is not the user's speech.
      if (removeInjectedText(event.text).trim()) await supervision.see(event);
    },
  };

  return {
    ...listener,
    /** Whether the panel has something to copy. */
    hasAdvice: () => hasAdvice,
    async close(wait: boolean) {
      const timer = setTimeout(() => leaving.abort(), wait ? REVIEW_GRACE_MS : 0);
      await Promise.all(reviews);
      clearTimeout(timer);
      await endConversation(wait);
    },
  };
}
