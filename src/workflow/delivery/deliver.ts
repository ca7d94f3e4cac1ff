// Ends a run: records what is delivered, and writes the patch, the report and the summary.
import { createProof, isDeliverable } from "../../proof/proof.ts";
import { countChangedLines } from "../../workspace/snapshots/display.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { buildPatch } from "../../workspace/snapshots/patch.ts";
import { isSource } from "../../workspace/tree/source.ts";
import { restoreEvidence } from "../files/evidence-files.ts";
import { listChangedSince, readCurrentVersion } from "../files/snapshot.ts";
import { findCurrentProof } from "../gates/gate.ts";
import { type RunInspection, toRunView } from "../gates/inspect.ts";
import type { WorkflowContext } from "../run/context.ts";
import { writeRunDocument } from "../run/documents.ts";
import { chooseProfile } from "../run/products.ts";
import type { Delivery, Run } from "../run/record.ts";
import { getOwn, listRunFiles, withPhase } from "../run/run.ts";
import { DELIVERY_FILES, writeDeliverySummary } from "../run/summary.ts";
import { buildDeliveryReport } from "./report.ts";

/** `unprovedBecause` is the user's reason, where they deliver without a proof. */
export async function deliver(
  context: WorkflowContext,
  inspection: RunInspection,
  unprovedBecause: string | undefined,
  signal: AbortSignal,
): Promise<Run> {
  const { project, products } = context;
  const { run, changes } = inspection;
  const snapshots = await openSnapshots(project);
  await snapshots.capture(changes.map(({ path }) => path));
  const patch = buildPatch(project, snapshots, changes);
  const omitted = new Set(patch.omitted.map(({ path }) => path));
  const sinceApproval = await listChangedSinceApproval(context, inspection, signal);

  const delivery: Delivery = {
    at: Date.now(),
    ...judgeDelivery(inspection, unprovedBecause),
    files: changes.map((change) => ({
      ...change,
      ...countChangedLines(snapshots, change),
      inPatch: !omitted.has(change.path),
    })),
    alsoChanged: sinceApproval.filter((path) => !getOwn(run.files, path)),
    generated: listRunFiles(run, ({ role }) => role === "output").filter(
      (path) => isSource(path) && readCurrentVersion(project, path),
    ),
    productReport: await chooseProfile(products, run).report(toRunView(context, run)),
  };

  const finished = withPhase({ ...run, delivery, watching: undefined }, "done", "user");
  await restoreEvidence(context, finished);
  await writeRunDocument(project, run.id, DELIVERY_FILES.patch, patch.bytes);
  await writeReportAndSummary(context, finished, delivery);
  return finished;
}

/** A pass that is not stale has a snapshot of the files as they are now, which saves a scan of the whole project. */
async function listChangedSinceApproval(context: WorkflowContext, { run, stale }: RunInspection, signal: AbortSignal) {
  const baseline = run.baseline?.snapshot;
  const last = run.verifications.at(-1);
  const now = last?.exitCode === 0 && !stale ? last.snapshot : undefined;
  const snapshots = await openSnapshots(context.project);
  if (baseline && now && snapshots.has(baseline)) return snapshots.compare(baseline, now).map(({ path }) => path);
  return (await listChangedSince(context, run, baseline, signal)) ?? [];
}

/** A run that was delivered as unproved, with the user's later word on it as its verdict. */
export async function completeDelivery(context: WorkflowContext, run: Run, delivered: Delivery): Promise<Run> {
  const verdict = run.verifications.at(-1)?.exitCode === 0 ? "attested" : "failed";
  const changedSince = delivered.files.filter(
    ({ path, after }) => readCurrentVersion(context.project, path)?.hash !== after?.hash,
  );
  const delivery: Delivery = {
    ...delivered,
    proof: { ...delivered.proof, verdict, reason: undefined, output: undefined },
    changedBeforeWord: changedSince.map(({ path }) => path),
  };

  const completed = { ...run, delivery };
  await writeReportAndSummary(context, completed, delivery);
  return completed;
}

function judgeDelivery(inspection: RunInspection, unprovedBecause: string | undefined) {
  const current = findCurrentProof(inspection);
  const review = current && inspection.run.verifications.at(-1)?.review;
  const proof = current ?? createProof("unproved");
  // Where the experiments held and the review objected, the report must still open with "Not proved".
  const isOverruled = unprovedBecause !== undefined && isDeliverable(proof);
  return {
    proof: isOverruled ? ({ ...proof, verdict: "unproved", reason: undefined } as const) : proof,
    review,
    unprovedBecause,
  };
}

async function writeReportAndSummary(context: WorkflowContext, run: Run, delivery: Delivery): Promise<void> {
  await writeRunDocument(
    context.project,
    run.id,
    DELIVERY_FILES.report,
    await buildDeliveryReport(context, run, delivery),
  );
  await writeDeliverySummary(context.project, run);
}
