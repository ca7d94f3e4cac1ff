// Gathers all that the gates judge: the stored run, its documents, the files as they are now and the product's checks.
import type { Blocker, RunUnderCheck } from "../../core/profile.ts";
import { isSameVersion } from "../../workspace/snapshots/version.ts";
import { getLabelTitle } from "../facts/labels.ts";
import { fingerprintChange, listChanges, readChangedFiles } from "../files/changes.ts";
import { listChangedSince, readCurrentVersion } from "../files/snapshot.ts";
import { withBackgroundChanges } from "../files/watch.ts";
import { readPlan } from "../plan/read.ts";
import { listWrittenByModel } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import { readPhaseDocuments } from "../run/documents.ts";
import { runFolder } from "../run/paths.ts";
import { chooseProfile } from "../run/products.ts";
import type { Run } from "../run/record.ts";
import { getFactValues, getOwn, isUnfinished, listAnnouncedTests } from "../run/run.ts";
import { type PlanToApprove, wouldRunUnconfined } from "./approval.ts";
import { findCurrentProof, findRunBlockers, type GateInputs } from "./gate.ts";
import { findReasonForNormalMode } from "./normal-mode.ts";

export interface RunInspection extends GateInputs, PlanToApprove {
  blockers: Blocker[];
}

/** Nothing is stored. The result's `run` is up to date, so a change to the stored run should start from that. */
export async function inspectRun(context: WorkflowContext, stored: Run, signal: AbortSignal): Promise<RunInspection> {
  const { project, products } = context;
  const documents = await readPhaseDocuments(project, stored.id);
  const plan = await readPlan(project, documents.plan);

  let run = stored;
  if (isUnfinished(run)) {
    run = await withBackgroundChanges(context, run);
    if (run.mode === "quick" && findReasonForNormalMode({ files: plan.files })) run = { ...run, mode: "normal" };
  }

  // No gate asks for evidence of the kind "config", so a refusal of that needs no explaining.
  const refused = run.refused.filter(({ kind }) => kind !== "config").map(({ path }) => path);
  const missingFacts = listMissingFacts(context, run);
  const inputs: GateInputs = {
    run,
    folder: runFolder(project, run.id),
    documents,
    plan,
    missingFacts: missingFacts.map((label) => ({ label, title: getLabelTitle(products.labels, label) })),
    ...(isUnfinished(run) ? await inspectChange(context, run, plan.files, signal) : NO_OPEN_CHANGE),
    refused: await listWrittenByModel(context, refused),
    buildTool: products.buildTool,
  };
  const unconfined = await wouldRunUnconfined(context, plan, run);
  return { ...inputs, unconfined, blockers: findRunBlockers(inputs) };
}

type ChangeInspection = Pick<GateInputs, "changes" | "stale" | "weakenedTests" | "productBlockers">;

/** A run that has ended no longer answers for the project's files. */
const NO_OPEN_CHANGE: ChangeInspection = { changes: [], stale: undefined, weakenedTests: [], productBlockers: [] };

async function inspectChange(
  context: WorkflowContext,
  run: Run,
  plannedFiles: string[],
  signal: AbortSignal,
): Promise<ChangeInspection> {
  const stale = await findStaleness(context, run, signal);
  const changedTests = findCurrentProof({ run, stale })?.changedTests ?? [];
  const profile = chooseProfile(context.products, run);
  return {
    changes: listChanges(context.project, run),
    stale,
    weakenedTests: listUnacceptedTests(context, run, changedTests),
    productBlockers: await profile.check(toRunView(context, run, plannedFiles), signal),
  };
}

export function listMissingFacts({ products }: WorkflowContext, run: Run): string[] {
  if (run.mode === "quick") return [];
  const demanded = chooseProfile(products, run).demands(run.requirement);
  return demanded.filter((label) => !getOwn(run.facts, label));
}

/** As much of the run as a product's checks may see. */
export function toRunView({ project }: WorkflowContext, run: Run, planned = run.approval?.files ?? []): RunUnderCheck {
  const { requirement, mode, phase, evidence } = run;
  let changes: ReturnType<RunUnderCheck["changes"]> | undefined;
  return {
    product: run.product ?? "",
    requirement,
    mode,
    phase,
    planned,
    evidence,
    facts: getFactValues(run),
    changes: () => (changes ??= readChangedFiles(project, run)),
  };
}

/** A pass is stale once any file that counts, or the plan, differs from what it was for. */
async function findStaleness(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<GateInputs["stale"]> {
  const last = run.verifications.at(-1);
  if (last?.exitCode !== 0) return undefined;

  const changed = await listChangedSince(context, run, last.snapshot, signal);
  const isSnapshotLost = changed === undefined;
  if (isSnapshotLost) return { changed: [] };
  if (changed.length > 0) return { changed };

  const isOfAnotherChange = last.subject !== undefined && last.subject !== fingerprintChange(context.project, run);
  return isOfAnotherChange ? { changed: [] } : undefined;
}

/** A test's demands may change where the user saw it listed in the plan, or accepted its present contents. */
function listUnacceptedTests({ project }: WorkflowContext, run: Run, changedTests: string[]): string[] {
  const announced = new Set(listAnnouncedTests(run));
  const isAccepted = (path: string) => {
    const accepted = getOwn(run.files, path)?.accepted;
    return accepted !== undefined && isSameVersion(accepted, readCurrentVersion(project, path));
  };
  return changedTests.filter((path) => !announced.has(path) && !isAccepted(path));
}
