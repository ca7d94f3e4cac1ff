// `/kd done --report DIR`: a copy of the delivery, for a ticket, a customer or a CI artifact.
import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure, ifMissing } from "../../core/failure.ts";
import { localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { saveOutputFile } from "../../workspace/replace-file.ts";
import { showChanges } from "../../workspace/snapshots/display.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { showsSecret } from "../../workspace/snapshots/patch.ts";
import { runPath } from "../run/paths.ts";
import type { Run } from "../run/record.ts";
import { DELIVERY_FILES } from "../run/summary.ts";
import { m } from "./messages.ts";

/** It has a name of its own, so that no script applies it and writes masks into a file. */
const MASKED_PATCH = "changes.masked.diff";

/** An earlier delivery there may be replaced, and nothing else. */
export function checkExportFolder(folder: string): void {
  // A run's own folder has a summary too, and the only exact patch.
  const runState = join(folder, "run.json");
  if (existsSync(runState)) throw new Failure("invalid_input", m.wouldReplace(runState));
  if (existsSync(join(folder, DELIVERY_FILES.summary))) return;
  const taken = [DELIVERY_FILES.report, DELIVERY_FILES.patch, MASKED_PATCH, "evidence"].find((name) =>
    existsSync(join(folder, name)),
  );
  if (taken) throw new Failure("invalid_input", m.wouldReplace(join(folder, taken)));
}

/**
 * Gives the path of the report's copy. The folder is made to be handed on, and a file's mode does not travel with it.
 * So a patch that shows a secret stays behind, and `note` then says so.
 */
export async function exportDelivery(
  project: Project,
  run: Run,
  folder: string,
): Promise<{ report: string; note?: Phrase }> {
  checkExportFolder(folder);
  const files = new Map<string, Buffer>();
  const evidence = Object.keys(run.evidenceFiles).map((file) => `evidence/${file}`);
  for (const name of [...Object.values(DELIVERY_FILES), ...evidence]) {
    const bytes = await readFile(runPath(project, run.id, name)).catch(ifMissing);
    if (bytes) files.set(name, bytes);
  }

  const maskedPatch = await maskPatch(project, run, files.get(DELIVERY_FILES.patch));
  const note = maskedPatch && m.patchMasked(MASKED_PATCH, run.id);
  if (note) {
    const report = `${files.get(DELIVERY_FILES.report) ?? ""}\n---\n\n${localize(note, project.language)}\n`;
    files.set(DELIVERY_FILES.report, Buffer.from(report)).set(MASKED_PATCH, maskedPatch);
    files.delete(DELIVERY_FILES.patch);
  }

  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of files) {
    await saveOutputFile(project, join(folder, name), bytes, name === DELIVERY_FILES.patch ? 0o600 : undefined);
  }
  // An earlier delivery may have left the other kind of patch.
  await rm(join(folder, note ? DELIVERY_FILES.patch : MASKED_PATCH), { force: true });
  return { report: join(folder, DELIVERY_FILES.report), note };
}

/** The change as `/kd diff` shows it. Undefined where the exact patch shows no secret. */
async function maskPatch(project: Project, { delivery }: Run, patch: Buffer | undefined): Promise<Buffer | undefined> {
  if (!delivery || !patch) return undefined;
  const snapshots = await openSnapshots(project);
  const inPatch = delivery.files.filter((file) => file.inPatch);
  if (!showsSecret(project, snapshots, inPatch, patch)) return undefined;
  const diffs = showChanges(project, snapshots, delivery.files).map(({ diff }) => diff);
  return Buffer.from(diffs.join(""));
}
