import type { Project } from "../../core/project.ts";
import { compileIgnores, type IgnoreRules, type Ignores } from "../tree/ignores.ts";
import type { OnFolder } from "../tree/rules.ts";

/** Which files count, as decided at one moment. */
export interface SnapshotScope {
  rules: IgnoreRules;
  /** Files under version control that the rules would leave out. They count all the same. */
  committed: string[];
}

export interface LoadedScope extends SnapshotScope {
  id: string;
  ignores: Ignores;
}

export async function readScope(
  project: Project,
  buildOutputs: readonly string[],
  signal: AbortSignal,
  onFolder?: OnFolder,
) {
  const { readIgnoreRules } = await import("../tree/rules.ts");
  const { findIgnoredButCommitted } = await import("../tree/committed.ts");
  const rules = await readIgnoreRules(project, buildOutputs, signal, onFolder);
  const ignores = compileIgnores(rules);
  return { rules, ignores, committed: await findIgnoredButCommitted(project, ignores, signal) };
}
