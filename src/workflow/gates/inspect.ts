import type { Blocker, RunUnderCheck } from "../../core/profile.ts";
import { isSameVersion } from "../../workspace/snapshots/version.ts";
import { labelTitle } from "../facts/labels.ts";
import { listChanges, nameSubject, readChangedFiles } from "../files/changes.ts";
import { listChangedSince, readVersion } from "../files/snapshot.ts";
import { catchUp } from "../files/watch.ts";
import { readPlan } from "../plan/read.ts";
import { writtenByModel } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import { readPhaseDocuments } from "../run/documents.ts";
import { runFolder } from "../run/places.ts";
import { chooseProfile } from "../run/products.ts";
import type { Run } from "../run/record.ts";
import { announcedTests, factValues, isOpen, own } from "../run/run.ts";
import { forcedBy } from "./forced.ts";
import { currentProof, findBlockers, type GateInputs } from "./gate.ts";

export interface RunInspection extends GateInputs {
  blockers: Blocker[];
}

/** Looks at the files and documents as they are now. It stores nothing; `run` is what a change should start from. */
export async function inspect(context: WorkflowContext, stored: Run, signal: AbortSignal): Promise<RunInspection> {
  const { project, products } = context;
  const documents = await readPhaseDocuments(project, stored.id);
  const plan = await readPlan(project, documents.plan);
  const open = isOpen(stored);
  const found = open ? await catchUp(context, stored) : stored;
  const run: Run = open && found.mode === "quick" && forcedBy("", plan.files) ? { ...found, mode: "normal" } : found;
  const stale = open ? await findStaleness(context, run, signal) : undefined;
  const refused = run.refused.flatMap(({ kind, path }) => (kind === "config" ? [] : path));
  const inputs: GateInputs = {
    run,
    folder: runFolder(project, run.id),
    documents,
    plan,
    changes: open ? listChanges(project, run) : [],
    missingFacts: missingFacts(context, run).map((label) => ({ label, title: labelTitle(products.labels, label) })),
    stale,
    weakenedTests: open ? withoutPermitted(context, run, currentProof({ run, stale })?.changedTests ?? []) : [],
    productBlockers: open ? await chooseProfile(products, run).check(toRunView(context, run, plan.files), signal) : [],
    refused: await writtenByModel(context, refused),
  };
  return { ...inputs, blockers: findBlockers(inputs) };
}

export function missingFacts({ products }: WorkflowContext, run: Run): string[] {
  if (run.mode === "quick") return [];
  const demanded = chooseProfile(products, run).demands(run.requirement);
  return demanded.filter((label) => !own(run.facts, label));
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
    facts: factValues(run),
    changes: () => (changes ??= readChangedFiles(project, run)),
  };
}

async function findStaleness(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<GateInputs["stale"]> {
  const last = run.verifications.at(-1);
  if (last?.exitCode !== 0) return undefined;
  const changed = await listChangedSince(context, run, last.snapshot, signal);
  if (changed?.length !== 0) return { changed: changed ?? [] };
  const isOfAnotherChange = last.subject !== undefined && last.subject !== nameSubject(context.project, run);
  return isOfAnotherChange ? { changed: [] } : undefined;
}

function withoutPermitted({ project }: WorkflowContext, run: Run, changedTests: string[]): string[] {
  const announced = new Set(announcedTests(run));
  const isAccepted = (path: string) => {
    const accepted = own(run.files, path)?.accepted;
    return accepted !== undefined && isSameVersion(accepted, readVersion(project, path));
  };
  return changedTests.filter((path) => !announced.has(path) && !isAccepted(path));
}
