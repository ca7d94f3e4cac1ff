// The user's yes to a plan: what they are shown, and what it records.

import { joinPhrases, type Phrase } from "../../core/language.ts";
import { shorten } from "../../core/shorten.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { getLabelTitle } from "../facts/labels.ts";
import { readCurrentVersion, withBaseline, withNewBaseline } from "../files/snapshot.ts";
import type { PlanEntry } from "../plan/bullet.ts";
import { m } from "../plan/messages.ts";
import { isApproved, listChangingTests, type RunPlan } from "../plan/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run, RunFile } from "../run/record.ts";
import { getOwn, listPlannedFiles, withFiles, withLogEntry } from "../run/run.ts";

/** `seen` is false for a yes given beforehand. `remark` is what the user said with it. */
export interface Consent {
  seen: boolean;
  remark?: string;
}

const MAX_REASON = 200;

/** Records the user's approval, and the files as they are before the change. The first one freezes the ignore rules. */
export async function withApproval(
  context: WorkflowContext,
  stored: Run,
  plan: RunPlan,
  { seen, remark }: Consent,
  signal: AbortSignal,
): Promise<Run> {
  const { files, command, refactor } = plan;
  const versions = await (await openSnapshots(context.project)).capture(files);
  const records = files.map((path, index): [string, RunFile] => {
    // A file that the run knows already keeps the version from before its first change.
    const known = getOwn(stored.files, path) ?? { before: versions[index] ?? null };
    return [path, { ...known, role: "planned", unapproved: undefined }];
  });
  // A goal that the user typed gives way only to a new command that they have seen.
  const keepsTypedGoal = !seen || command === stored.approval?.command;
  const remarks = [stored.approval?.remark, remark && context.project.redactor.mask(remark)].filter(Boolean);
  const approved: Run = {
    ...withFiles(stored, records),
    approval: {
      files,
      command,
      refactor,
      testsThatChange: listChangingTests(plan),
      seen,
      remark: remarks.join("\n") || undefined,
      at: Date.now(),
    },
    goal: keepsTypedGoal ? stored.goal : undefined,
  };

  const isFirst = listPlannedFiles(stored).length === 0 && stored.verifications.length === 0;
  const takeBaseline = isFirst ? withNewBaseline : withBaseline;
  const run = await takeBaseline(context, approved, signal);
  return withLogEntry(run, "user", m.approvedLog(files, command, seen));
}

export interface PlanToApprove {
  plan: RunPlan;
  run: Run;
  /** See `wouldRunUnconfined`. */
  unconfined: boolean;
}

/** Whether a yes to this plan would let experiments run with the user's rights, for want of a sandbox. */
export async function wouldRunUnconfined(context: WorkflowContext, plan: RunPlan, run: Run): Promise<boolean> {
  if (plan.command === undefined || !mayRunOnCopies(context, plan.command) || isApproved(plan, run)) return false;
  const { hasSandbox } = await import("../../workspace/sandbox/index.ts");
  return !(await hasSandbox(context.project));
}

/** All that an approval covers, as it was parsed. */
export function describePlan(context: WorkflowContext, { plan, run, unconfined }: PlanToApprove): Phrase {
  const { entries, testsThatChange, command, refactor } = plan;
  const { approval } = run;
  return joinPhrases([
    ...describeUnconfirmedFacts(context, run),
    plan.files.length === 0 && m.noFiles,
    entries.length > 0 && m.files,
    ...entries.map((entry) => describeEntry(context, entry, approval?.files)),
    testsThatChange.length > 0 && m.testsThatChange,
    ...testsThatChange.map((entry) => describeEntry(context, entry, approval?.testsThatChange)),
    refactor && m.refactor,
    command ? m.command(command) : m.noCommand,
    command !== undefined && mayRunOnCopies(context, command) && m.runsOnCopies,
    unconfined && m.noSandbox,
    approval && approval.command !== command && m.commandWas(approval.command),
  ]);
}

/** Experiments run a shell command or a build. kcode's other tools run no tests. */
function mayRunOnCopies({ products }: WorkflowContext, command: string): boolean {
  const tool = command.match(/^kd_\w+/)?.[0];
  return tool === undefined || tool === products.buildTool;
}

function describeEntry(
  { project }: WorkflowContext,
  { path, why, from, deleted }: PlanEntry,
  approved?: string[],
): Phrase {
  const exists = readCurrentVersion(project, path) !== null;
  return joinPhrases(
    [
      from ? `  ${from} → ${path}` : `  ${path}`,
      from !== undefined && (exists ? m.movedOver : m.moved),
      deleted && m.deleted,
      !exists && !from && !deleted && m.newFile,
      why !== "" && `— ${shorten(why, MAX_REASON)}`,
      approved?.includes(path) === false && m.added,
    ],
    " ",
  );
}

/** Facts that came from the requirement or from metadata. The user sees them once, with the first plan. */
function describeUnconfirmedFacts({ products }: WorkflowContext, { approval, facts }: Run): Phrase[] {
  if (approval) return [];
  const rows = Object.entries(facts)
    .filter(([, { by }]) => by !== "user")
    .map(([label, { value }]) =>
      joinPhrases(["  ", getLabelTitle(products.labels, label), ": ", shorten(value, 120)], ""),
    );
  return rows.length > 0 ? [m.takenFacts, ...rows] : [];
}
