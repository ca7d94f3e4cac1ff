// A stopped change is one that needs the user's decision: a file that changed outside the plan, or a test whose demands
// changed. This file shows it, old beside new, and lets the user accept it or send it back.
//
// Where something was sent back, each function gives what the model must be told. With nobody to ask, it does nothing.
import { joinPhrases, type Phrase } from "../../../core/language.ts";
import { parseYesOrNo } from "../../../core/reply.ts";
import { type FileChange, isSameVersion } from "../../../workspace/snapshots/version.ts";
import { describeChanges, listChangesToProve } from "../../files/changes.ts";
import { readCurrentVersion } from "../../files/snapshot.ts";
import { withBackgroundChanges } from "../../files/watch.ts";
import type { WorkflowContext } from "../../run/context.ts";
import { requireCurrentRun } from "../../run/current.ts";
import { listBriefly } from "../../run/format.ts";
import { getOwn, listUnapprovedFiles, withLogEntry } from "../../run/run.ts";
import { inspectRun, type RunInspection } from "../inspect.ts";
import { undoUnapproved, withAccepted, withUsersOwnEdits } from "./decide.ts";
import { m } from "./messages.ts";

const MAX_FILES_SHOWN = 20;

/** It also gives the run as it stands after the user's answers. */
export async function askAboutStopped(context: WorkflowContext, found: RunInspection, signal: AbortSignal) {
  let inspection = found;
  const inspectAgain = async () => inspectRun(context, await requireCurrentRun(context), signal);
  const told: (string | undefined)[] = [];
  if (context.ask && listUnapprovedFiles(inspection.run).length) {
    told.push(await askWhoseChange(context, listUnapprovedFiles(inspection.run), signal));
    inspection = await inspectAgain();
  }

  if (context.ask && inspection.weakenedTests.length) {
    told.push(await askAboutTests(context, inspection, signal));
    inspection = await inspectAgain();
  }
  return { inspection, sentBack: told.filter(Boolean).join("\n") || undefined };
}

/** kcode cannot tell a command's write from the user's saving a file at the same time, so it asks. */
export async function askWhoseChange(
  context: WorkflowContext,
  paths: string[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const { ask, project, store } = context;
  if (!ask) return undefined;
  const run = await store.update((stored) => withBackgroundChanges(context, stored));
  const changes = paths.flatMap((path): FileChange[] => {
    const unapproved = getOwn(run.files, path)?.unapproved;
    return unapproved ? [{ path, before: unapproved.was, after: readCurrentVersion(project, path) }] : [];
  });
  if (changes.length === 0) return undefined;

  // The first option is what a habitual Enter chooses, so it lets nothing through.
  const options = [m.later, m.mine, m.accept, m.undo];
  if (changes.length > 1) options.push(m.oneByOne);
  const body = { format: "diff", text: await showDiffs(context, changes) } as const;
  const [choice] = (await ask({ title: m.whoseChange(paths), body, options }, signal)) ?? [];
  signal.throwIfAborted();

  const shown = listStillAsShown(context, changes);
  if (choice === m.mine.value) await store.update((stored) => withUsersOwnEdits(stored, shown));
  if (choice === m.accept.value) await store.update((stored) => withAccepted(context, stored, shown));
  if (choice === m.undo.value) {
    const toUndo = changes.filter(({ path }) => shown.includes(path));
    return sendBackUnapproved(context, toUndo);
  }
  if (choice !== m.oneByOne.value) return undefined;
  const told: (string | undefined)[] = [];
  for (const { path } of changes) told.push(await askWhoseChange(context, [path], signal));
  return told.filter(Boolean).join("\n") || undefined;
}

async function sendBackUnapproved(context: WorkflowContext, changes: FileChange[]): Promise<string | undefined> {
  if (changes.length === 0) return undefined;
  const paths = changes.map(({ path }) => path);
  const left = await undoUnapproved(
    context,
    await requireCurrentRun(context),
    new Map(changes.map(({ path, after }) => [path, after])),
  );

  await context.store.update(async (stored) =>
    withLogEntry(await withBackgroundChanges(context, stored), "user", m.sentBack(paths)),
  );
  if (left.length) context.emit({ type: "notice", level: "warning", message: m.notRestored(left) });
  const outcome = left.length
    ? `kcode could not restore ${listBriefly(left)}; undo what your command did there.`
    : "kcode has undone it.";
  return `The user sent back the change that a command made to ${listBriefly(paths)}. ${outcome} Do without it, or add the file to the plan with kd_plan.`;
}

async function askAboutTests(context: WorkflowContext, { run, weakenedTests }: RunInspection, signal: AbortSignal) {
  const proof = run.verifications.at(-1)?.proof;
  const changes = listChangesToProve(context.project, run).filter(({ path }) => weakenedTests.includes(path));
  const failure = proof?.oldTestsOutput?.trimEnd();
  const text = joinPhrases([await showDiffs(context, changes), !!failure && m.oldTestsPrinted(failure)], "\n");
  const title = m.testsChanged(weakenedTests, proof?.oldTests === "unread");
  const question = {
    title,
    body: { format: "diff", text } as const,
    options: [m.later, m.acceptTests, m.sendBack],
    custom: true,
  };

  const [choice] = (await context.ask?.(question, signal)) ?? [];
  signal.throwIfAborted();
  if (choice === undefined || choice === m.later.value) return undefined;

  const reply = parseYesOrNo(choice);
  if (choice === m.acceptTests.value || reply === "yes") {
    await context.store.update((stored) => withAccepted(context, stored, listStillAsShown(context, changes)));
    return undefined;
  }

  await context.store.update((stored) => withLogEntry(stored, "user", m.sentBack(weakenedTests)));
  const remark = choice !== m.sendBack.value && !reply && `They say: ${choice}`;
  return [
    `The user sent back your change to ${listBriefly(weakenedTests)}. Keep what those tests demanded, and make the code meet it. If the requirement contradicts them, call kd_give_up.`,
    remark,
    failure && `The tests as they were now print:\n${failure}`,
  ]
    .filter(Boolean)
    .join("\n");
}

async function showDiffs({ project }: WorkflowContext, changes: FileChange[]): Promise<Phrase> {
  const shown = await describeChanges(project, changes.slice(0, MAX_FILES_SHOWN));
  return joinPhrases([
    ...shown.map(({ diff }) => diff.trimEnd()),
    changes.length > shown.length && m.moreFiles(changes.length - shown.length),
  ]);
}

/** An answer is for the bytes that the user saw, and a file may have changed again while they read. */
const listStillAsShown = ({ project }: WorkflowContext, changes: FileChange[]) =>
  changes.flatMap(({ path, after }) => (isSameVersion(after, readCurrentVersion(project, path)) ? path : []));
