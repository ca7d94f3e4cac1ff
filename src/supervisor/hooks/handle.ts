import { toFailure } from "../../core/failure.ts";
import { localize, mapPhrase, type Phrase } from "../../core/language.ts";
import { openProject, type Project } from "../../core/project.ts";
import { isRefusal } from "../advice.ts";
import type { Fields } from "../agents/adapter.ts";
import { isWatched } from "../agents/locks.ts";
import { createLessonMemory } from "../memory.ts";
import { parseReviewRequest } from "../requests.ts";
import type { SideModelState } from "../side/context.ts";
import { Supervision } from "../supervision.ts";
import { takeDueMessages } from "./delivery.ts";
import type { HookDialect } from "./dialects/dialect.ts";
import { findConversation, readHookEvent } from "./dialects/index.ts";
import type { TurnState } from "./prove.ts";
import { type HookStore, openHookStore, type PendingMessage } from "./store.ts";

/** Within the time that the agents give a prompt's hook. */
const REVIEW_MS = 25_000;
/** Claude Code turns more than 10,000 characters into a file. */
const LONGEST_ADVICE = 9500;

/** One call of a hook. */
export interface HookCall {
  project: Project;
  agent: string;
  dialect: HookDialect;
  payload: Fields;
  /** Gives a signal that is aborted when the agent ends the hook. */
  listenForEnd(): AbortSignal;
  /** Closing a database waits for the disk, and the agent need not. The last one given runs first. */
  afterReply(cleanUp: () => unknown): void;
}

type HookMessage = Pick<PendingMessage, "message" | "advice">;

/** Supervises one event of another agent, and gives what the hook prints. */
export async function handleHook(call: HookCall): Promise<object | undefined> {
  const { project, agent, dialect, payload } = call;
  const conversation = findConversation(agent, payload);
  if (!conversation) return undefined;
  const store = openHookStore(project, conversation.id);
  call.afterReply(store.close);

  const messages = await supervise(call, conversation.id, store);
  if (!conversation.isSubagent) messages.push(...(await runProofHook(call, store)));
  if (messages.length === 0) return undefined;

  const notice = joinNotices(project, messages);
  const headlines = joinNotices(project, messages.map(shortenToHeadline));
  return dialect.chooseReply(payload)?.({ advice: joinAdvice(messages), notice, headlines });
}

/** Shows the event to the supervisor, and gives what is to be said now. */
async function supervise(call: HookCall, conversation: string, store: HookStore): Promise<HookMessage[]> {
  const { project, agent, dialect, payload } = call;
  const event = await readHookEvent(payload, dialect);
  // A call that kcode itself refused comes back as a failure, which is none of the agent's.
  if (event?.type === "step" && isRefusal(event.step.output)) return [];

  const focus = event?.type === "user" ? parseReviewRequest(event.text) : undefined;
  const isReview = focus !== undefined;
  const messages: HookMessage[] = [];
  // Only a review reports problems. A lesson store that is down would otherwise be reported at every step.
  const onNotice = (message: Phrase) => {
    if (isReview) messages.push({ message });
  };

  const memory = createLessonMemory(project, onNotice, store.openScratchpad("outage", { shared: true }));
  const sideModelNotes = store.openScratchpad<SideModelState>("side model");
  const supervision = new Supervision({
    project,
    agent,
    conversation,
    // `kcode watch` records the findings of a conversation that it follows.
    isRecordedElsewhere: async () => !isReview && isWatched(project.home, conversation),
    sideModel: "loops",
    sideModelState: sideModelNotes.get("state"),
    dismissals: store.openScratchpad("dismissed"),
    memory,
    onFinding: store.post,
    onNotice,
  });
  call.afterReply(memory.close);
  call.afterReply(() => supervision.close({ wait: false }));

  const added = event && !isReview ? store.add(event) : undefined;
  supervision.restore(added?.earlier ?? store.listEvents());
  if (added) await supervision.see(added.event);

  if (isReview) {
    const { message, finding } = await supervision
      .review(focus, AbortSignal.timeout(REVIEW_MS))
      .catch((error) => ({ message: toFailure(error, "provider_timeout").text, finding: undefined }));
    if (!finding) messages.push({ message });
  }

  const sideModelState = supervision.getSideModelState();
  if (sideModelState) sideModelNotes.set("state", sideModelState);
  return [...messages, ...takeDueMessages(dialect, payload, store, supervision)];
}

/** The proof's part of a prompt or a stop, in a project that has a check. */
async function runProofHook(call: HookCall, store: HookStore): Promise<HookMessage[]> {
  const { agent, dialect, payload } = call;
  const event = payload.hook_event_name;
  if (event !== "UserPromptSubmit" && event !== "Stop") return [];

  const { findCheck } = await import("./checks.ts");
  const check = await findCheck(call.project.home, agent, call.project.dir);
  if (!check) return [];

  const { noteTurnStart, proveAtStop } = await import("./prove.ts");
  const project = check.dir === call.project.dir ? call.project : await openProject(check.dir, call.project.env);
  const turns = store.openScratchpad<TurnState>("proof");
  const hook = { project, check, turns, signal: call.listenForEnd() };

  if (event === "UserPromptSubmit") {
    // The stop meets the same trouble, and tells the user of it.
    await Promise.allSettled([noteTurnStart(hook)]);
    return [];
  }

  const maySendBack = !(dialect.continuesOnce && payload.stop_hook_active);
  const result = await proveAtStop(hook, maySendBack);
  if (!result) return [];
  if (result.advice || dialect.showsStopNotice) return [{ message: result.notice, advice: result.advice }];
  store.postNotice(result.notice);
  return [];
}

const joinNotices = ({ language, redactor }: Project, messages: HookMessage[]) =>
  redactor.mask(messages.map(({ message }) => `kcode: ${localize(message, language)}`).join("\n"));

const shortenToHeadline = ({ message, advice }: HookMessage): HookMessage => ({
  message: advice ? mapPhrase(message, (text) => text.replace(/\n.*/s, "")) : message,
});

function joinAdvice(messages: HookMessage[]): string {
  let room = LONGEST_ADVICE;
  const fitting = messages.flatMap(({ advice }) => {
    if (!advice || advice.length > room) return [];
    room -= advice.length;
    return advice;
  });
  return fitting.join("\n\n");
}
