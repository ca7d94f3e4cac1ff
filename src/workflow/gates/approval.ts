// The user's yes to a plan: what they are shown, and what it records.

import { joinPhrases, type Phrase } from "../../core/language.ts";
import { shorten } from "../../core/shorten.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { getLabelTitle } from "../facts/labels.ts";
import { readCurrentVersion, withBaseline, withNewBaseline } from "../files/snapshot.ts";
import type { PlanEntry } from "../plan/bullet.ts";
import { m } from "../plan/messages.ts";
import { listChangingTests, type RunPlan } from "../plan/read.ts";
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
  const records = files.map((path, at): [string, RunFile] => [
    path,
    { before: versions[at] ?? null, ...getOwn(stored.files, path), role: "planned", unapproved: undefined },
  ]);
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
    // A command that nobody saw does not take the place of one that the user typed.
    goal: !seen || command === stored.approval?.command ? stored.goal : undefined,
  };
  const isFirst = listPlannedFiles(stored).length === 0 && stored.verifications.length === 0;
  const run = await (isFirst ? withNewBaseline : withBaseline)(context, approved, signal);
  return withLogEntry(run, "user", m.approvedLog(files, command, seen));
}

/** All that an approval covers, as it was parsed. */
export function describePlan(context: WorkflowContext, plan: RunPlan, run: Run): Phrase {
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

/** The model chose these, and the user has not been asked about any of them. */
function describeUnconfirmedFacts({ products }: WorkflowContext, { approval, facts }: Run): Phrase[] {
  const taken = Object.entries(approval ? {} : facts).flatMap(([label, { value, by }]) =>
    by === "user" ? [] : joinPhrases(["  ", getLabelTitle(products.labels, label), ": ", shorten(value, 120)], ""),
  );
  return taken.length ? [m.takenFacts, ...taken] : [];
}
