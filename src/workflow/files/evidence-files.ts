// The files under evidence/ are for people. Gates read only the run's state, so a forged file moves none.
import { readdir } from "node:fs/promises";
import { ifMissing } from "../../core/failure.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import type { WorkflowContext } from "../run/context.ts";
import { writeRunDocument } from "../run/documents.ts";
import { runPath } from "../run/paths.ts";
import type { Run } from "../run/record.ts";
import { m } from "./messages.ts";
import { readCurrentVersion } from "./snapshot.ts";

export async function withEvidenceFile(
  { project }: WorkflowContext,
  run: Run,
  file: string,
  text: string,
): Promise<Run> {
  const content = project.redactor.mask(text);
  await writeRunDocument(project, run.id, `evidence/${file}`, content);
  const hash = await (await openSnapshots(project)).add(content);
  return { ...run, evidenceFiles: { ...run.evidenceFiles, [file]: hash } };
}

/** Puts back the evidence that kcode wrote, and says so of any that it did not write. */
export async function restoreEvidence({ project, session, emit }: WorkflowContext, run: Run): Promise<void> {
  const present = (await readdir(runPath(project, run.id, "evidence")).catch(ifMissing)) ?? [];
  const forged = present.filter(
    (file) => !Object.hasOwn(run.evidenceFiles, file) && !session.foreignEvidence.has(file),
  );
  for (const file of forged) session.foreignEvidence.add(file);
  for (const [file, hash] of Object.entries(run.evidenceFiles)) {
    if (readCurrentVersion(project, runPath(project, run.id, `evidence/${file}`))?.hash === hash) continue;
    const content = (await openSnapshots(project)).readAdded(hash);
    if (content) await writeRunDocument(project, run.id, `evidence/${file}`, content);
    forged.push(file);
  }
  if (forged.length) emit({ type: "notice", level: "warning", message: m.forged(forged) });
}
