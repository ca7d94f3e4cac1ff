import { toFailure } from "../../core/failure.ts";
import { localize, mapPhrase, type Phrase } from "../../core/language.ts";
import { openProject, type Project } from "../../core/project.ts";
import { formatRefusalAdvice, isRefusal } from "../advice.ts";
import { asString, type Fields } from "../agents/adapter.ts";
import { isWatched } from "../agents/locks.ts";
import { readOutcome } from "../detect/outcome.ts";
import { createStepEvent } from "../event.ts";
import { createLessonMemory } from "../memory.ts";
import { parseReviewRequest } from "../requests.ts";
import { Supervision } from "../supervision.ts";
import { findConversation, type HookDialect, readHookEvents } from "./dialects.ts";
import type { TurnState } from "./prove.ts";
import type { HookStore, PendingMessage } from "./store.ts";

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

type Words = Pick<PendingMessage, "message" | "advice">;

/** Supervises one event of another agent, and gives what the hook prints. */
export async function handleHook(call: HookCall): Promise<object | undefined> {
  const { project, agent, dialect, payload } = call;
  const conversation = findConversation(agent, payload);
  if (!conversation) return undefined;
  const { openHookStore } = await import("./store.ts");
  const mailbox = openHookStore(project, conversation.id);
  call.afterReply(mailbox.close);

  const words = await supervise(call, conversation.id, mailbox);
  if (!conversation.isSubagent) words.push(...(await proveChange(call, mailbox)));
  if (words.length === 0) return undefined;

  const notice = joinNotices(project, words);
  const headlines = joinNotices(project, words.map(shortenToHeadline));
  return dialect.reply(payload)?.({ advice: joinAdvice(words), notice, headlines });
}

/** Shows the event to the supervisor, and gives what is to be said now. */
async function supervise(call: HookCall, conversation: string, mailbox: HookStore): Promise<Words[]> {
  const { project, agent, dialect, payload } = call;
  const [raw] = await readHookEvents(payload, dialect);
  if (raw?.type === "step" && isRefusal(raw.step.output)) return [];
  const focus = raw?.type === "user" ? parseReviewRequest(raw.text) : undefined;
  const words: Words[] = [];
  // A store that is down would be reported at every step; `kcode doctor` tells of it.
  const onNotice = (message: Phrase) => void (focus !== undefined && words.push({ message }));
  const memory = createLessonMemory(project, onNotice, mailbox.openScratchpad("outage", { shared: true }));
  const supervision = new Supervision({
    project,
    agent,
    conversation,
    // `kcode watch` records the findings of a conversation that it follows.
    isRecordedElsewhere: async () => focus === undefined && isWatched(project.home, conversation),
    sideModel: "loops",
    dismissals: mailbox.openScratchpad("dismissed"),
    memory,
    onFinding: mailbox.post,
    onNotice,
  });
  call.afterReply(memory.close);
  call.afterReply(() => supervision.close({ wait: false }));

  const added = raw && focus === undefined ? mailbox.add(raw) : undefined;
  supervision.restore(added?.earlier ?? mailbox.history());
  if (added) await supervision.see(added.happening);

  if (focus !== undefined) {
    const { message, finding } = await supervision
      .review(focus, AbortSignal.timeout(REVIEW_MS))
      .catch((error) => ({ message: toFailure(error, "provider_timeout").text, finding: undefined }));
    if (!finding) words.push({ message });
  }
  return [...words, ...takeDueLetters(call, mailbox, supervision)];
}

function takeDueLetters({ dialect, payload }: HookCall, mailbox: HookStore, supervision: Supervision): Words[] {
  if (!dialect.reply(payload)) return [];
  const current = mailbox.listWaiting().filter(supervision.isCurrent);
  // A notice with no advice is for the user, who is shown it with the next prompt.
  const advising = current.filter(({ advice }) => advice);
  const lastAttempt = supervision.lastAttempt();
  if (payload.hook_event_name === "Stop") {
    // To deny a stop gives the model one more step, which only unsolved work is worth.
    const isWorthAStep = dialect.needsRefusals && lastAttempt?.failure && !payload.stop_hook_active;
    return isWorthAStep ? mailbox.take(advising) : [];
  }
  if (payload.hook_event_name === "UserPromptSubmit") return mailbox.take(current);
  if (payload.hook_event_name !== "PreToolUse") return mailbox.take(advising);

  // A new call may be the one that mends the failure. So a call is refused only where it is the very call that has
  // just failed, or where the failure has come back once more while its advice waited.
  const next = createStepEvent(asString(payload.tool_name), payload.tool_input, "", false).step;
  const isRerun = readOutcome(next).call === lastAttempt?.call;
  const isWorthARefusal = current.some((letter) => letter.signature && (isRerun || mailbox.hasRecurred(letter)));
  const [first, ...rest] = isWorthARefusal ? mailbox.take(advising) : [];
  return first ? [{ ...first, advice: `${formatRefusalAdvice()}\n\n${first.advice}` }, ...rest] : [];
}

/** The proof's part of a prompt or a stop, in a project that has a check. */
async function proveChange(call: HookCall, mailbox: HookStore): Promise<Words[]> {
  const { agent, dialect, payload } = call;
  const event = payload.hook_event_name;
  if (event !== "UserPromptSubmit" && event !== "Stop") return [];
  const { findCheck } = await import("./checks.ts");
  const check = await findCheck(call.project.home, agent, call.project.dir);
  if (!check) return [];
  const { noteTurnStart, proveAtStop } = await import("./prove.ts");
  const project = check.dir === call.project.dir ? call.project : await openProject(check.dir, call.project.env);
  const turns = mailbox.openScratchpad<TurnState>("proof");
  const hook = { project, check, turns, signal: call.listenForEnd() };
  if (event === "UserPromptSubmit") {
    // The stop meets the same trouble, and tells the user of it.
    await Promise.allSettled([noteTurnStart(hook)]);
    return [];
  }
  const result = await proveAtStop(hook, !(dialect.continuesOnce && payload.stop_hook_active));
  if (!result) return [];
  const words = { message: result.notice, advice: result.advice };
  if (words.advice || dialect.showsStopNotice) return [words];
  mailbox.postNotice(words.message);
  return [];
}

const joinNotices = ({ language, redactor }: Project, words: Words[]) =>
  redactor.mask(words.map(({ message }) => `kcode: ${localize(message, language)}`).join("\n"));

const shortenToHeadline = ({ message, advice }: Words): Words => ({
  message: advice ? mapPhrase(message, (text) => text.replace(/\n.*/s, "")) : message,
});

function joinAdvice(words: Words[]): string {
  let room = LONGEST_ADVICE;
  const fitting = words.flatMap(({ advice }) => {
    if (!advice || advice.length > room) return [];
    room -= advice.length;
    return advice;
  });
  return fitting.join("\n\n");
}
