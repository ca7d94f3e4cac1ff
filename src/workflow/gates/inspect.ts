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
import { findCurrentProof, findRunBlockers, type GateInputs } from "./gate.ts";
import { findReasonForNormalMode } from "./normal-mode.ts";

export interface RunInspection extends GateInputs {
  blockers: Blocker[];
}

/** Looks at the files and documents as they are now. It stores nothing; `run` is what a change should start from. */
export async function inspectRun(context: WorkflowContext, stored: Run, signal: AbortSignal): Promise<RunInspection> {
  const { project, products } = context;
  const documents = await readPhaseDocuments(project, stored.id);
  const plan = await readPlan(project, documents.plan);
  const open = isUnfinished(stored);
  const found = open ? await withBackgroundChanges(context, stored) : stored;
  const run: Run =
    open && found.mode === "quick" && findReasonForNormalMode("", plan.files) ? { ...found, mode: "normal" } : found;
  const stale = open ? await findStaleness(context, run, signal) : undefined;
  const refused = run.refused.flatMap(({ kind, path }) => (kind === "config" ? [] : path));
  const inputs: GateInputs = {
    run,
    folder: runFolder(project, run.id),
    documents,
    plan,
    changes: open ? listChanges(project, run) : [],
    missingFacts: listMissingFacts(context, run).map((label) => ({
      label,
      title: getLabelTitle(products.labels, label),
    })),
    stale,
    weakenedTests: open ? listUnacceptedTests(context, run, findCurrentProof({ run, stale })?.changedTests ?? []) : [],
    productBlockers: open ? await chooseProfile(products, run).check(toRunView(context, run, plan.files), signal) : [],
    refused: await listWrittenByModel(context, refused),
    buildTool: products.buildTool,
  };
  return { ...inputs, blockers: findRunBlockers(inputs) };
}

export function listMissingFacts({ products }: WorkflowContext, run: Run): string[] {
  if (run.mode === "quick") return [];
  const demanded = chooseProfile(products, run).demands(run.requirement);
  return demanded.filter((label) => !getOwn(run.facts, label));
}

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

async function findStaleness(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<GateInputs["stale"]> {
  const last = run.verifications.at(-1);
  if (last?.exitCode !== 0) return undefined;
  const changed = await listChangedSince(context, run, last.snapshot, signal);
  if (changed?.length !== 0) return { changed: changed ?? [] };
  const isOfAnotherChange = last.subject !== undefined && last.subject !== fingerprintChange(context.project, run);
  return isOfAnotherChange ? { changed: [] } : undefined;
}

function listUnacceptedTests({ project }: WorkflowContext, run: Run, changedTests: string[]): string[] {
  const announced = new Set(listAnnouncedTests(run));
  const isAccepted = (path: string) => {
    const accepted = getOwn(run.files, path)?.accepted;
    return accepted !== undefined && isSameVersion(accepted, readCurrentVersion(project, path));
  };
  return changedTests.filter((path) => !announced.has(path) && !isAccepted(path));
}
