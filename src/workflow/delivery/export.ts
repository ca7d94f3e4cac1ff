// `/kd done --report DIR`: a copy of the delivery, for a ticket, a customer or a CI artifact.
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure, ifMissing } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { saveOutputFile } from "../../workspace/replace-file.ts";
import { runPath } from "../run/paths.ts";
import type { Run } from "../run/record.ts";
import { DELIVERY_FILES } from "../run/summary.ts";
import { m } from "./messages.ts";

/** An earlier delivery there may be replaced, and nothing else. */
export function checkExportFolder(folder: string): void {
  if (existsSync(join(folder, DELIVERY_FILES.summary))) return;
  const taken = [DELIVERY_FILES.report, DELIVERY_FILES.patch, "evidence"].find((name) =>
    existsSync(join(folder, name)),
  );
  if (taken) throw new Failure("invalid_input", m.wouldReplace(join(folder, taken)));
}

/** Gives the path of the report's copy. The patch is not masked, so its copy stays private to its owner. */
export async function exportDelivery(project: Project, run: Run, folder: string): Promise<string> {
  checkExportFolder(folder);
  await mkdir(folder, { recursive: true });
  const evidence = Object.keys(run.evidenceFiles).map((file) => `evidence/${file}`);
  for (const name of [...Object.values(DELIVERY_FILES), ...evidence]) {
    const bytes = await readFile(runPath(project, run.id, name)).catch(ifMissing);
    if (bytes) {
      await saveOutputFile(project, join(folder, name), bytes, name === DELIVERY_FILES.patch ? 0o600 : undefined);
    }
  }
  return join(folder, DELIVERY_FILES.report);
}
