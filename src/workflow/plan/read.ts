import { resolve } from "node:path";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { hasMask } from "../../core/redact.ts";
import { locate } from "../../workspace/locate.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import type { Run } from "../run/record.ts";
import { mergeDistinct } from "../run/run.ts";
import { type PlanEntry, parseBullet } from "./bullet.ts";
import { m } from "./messages.ts";
import { parsePlan } from "./parse.ts";

/** Its paths are real ones, relative to the project. */
export interface RunPlan {
  /** Every file that may change: both ends of a move, and the tests that change too. */
  files: string[];
  /** The list as it is shown for approval. */
  entries: PlanEntry[];
  /** Tests whose demands will change. */
  testsThatChange: PlanEntry[];
  command: string | undefined;
  refactor: boolean;
  /** A plan with any problem cannot be approved. */
  problems: Phrase[];
}

const MAX_FILES = 1000;

export async function readPlan({ dir, redactor }: Project, document: string): Promise<RunPlan> {
  const { hasFiles, fileBullets, testBullets, commands, refactor } = parsePlan(document);
  const [command] = commands;
  const problems: Phrase[] = [];
  if (!hasFiles) problems.push(m.noFilesSection);
  if (commands.length > 1) problems.push(m.severalCommands);
  if (hasMask(redactor.mask(command ?? ""))) problems.push(m.secretInCommand);
  if (Math.max(fileBullets.length, testBullets.length) > MAX_FILES) problems.push(m.tooManyFiles(MAX_FILES));

  const entries = await readBullets(dir, fileBullets, problems);
  const testsThatChange = await readBullets(dir, testBullets, problems);
  const files = mergeDistinct(
    [...entries, ...testsThatChange].flatMap(({ path, from }) => (from ? [from, path] : path)),
  );
  return { files, entries, testsThatChange, command, refactor, problems };
}

/** Whether the user has approved exactly these files, this command, this kind and these changes to tests. */
export function isApproved(plan: RunPlan, { approval }: Run): boolean {
  if (!approval || plan.problems.length) return false;
  const same = (a: string[], b: string[]) => a.toSorted().join("\n") === b.toSorted().join("\n");
  return (
    approval.command === plan.command &&
    approval.refactor === plan.refactor &&
    same(approval.files, plan.files) &&
    same(approval.testsThatChange, listChangingTests(plan))
  );
}

export const listChangingTests = (plan: RunPlan): string[] => plan.testsThatChange.map(({ path }) => path);

/** A bullet whose file may not be written adds to `problems`. Where two bullets name one file, the later counts. */
async function readBullets(dir: string, bullets: string[], problems: Phrase[]): Promise<PlanEntry[]> {
  const exists = (path: string) => tryStat(resolve(dir, path.replaceAll("\\", "/")))?.isFile() ?? false;
  const entries = new Map<string, PlanEntry>();
  for (const text of bullets.slice(0, MAX_FILES)) {
    const bullet = parseBullet(text.replaceAll("\0", ""), exists);
    const to = await locateFile(dir, bullet.path);
    const from = bullet.from === undefined ? undefined : await locateFile(dir, bullet.from);
    const problem = from?.problem ?? to.problem;
    if (problem) problems.push(problem);
    else entries.set(to.path, { ...bullet, path: to.path, from: from?.path });
  }
  return [...entries.values()];
}

async function locateFile(dir: string, named: string): Promise<{ path: string; problem?: Phrase }> {
  if (/[*?<>|]|\{.*,.*\}/.test(named) || named.length > 1000) return { path: named, problem: m.notOneFile(named) };
  const { path, real, inside, protected: isProtected } = await locate(dir, named);
  const foreignDrive = process.platform !== "win32" && /^[a-z]:[\\/]/i.test(named);
  if (!inside || foreignDrive || /^~[\\/]/.test(named)) return { path, problem: m.outside(named) };
  if (isProtected) return { path, problem: m.protected(named) };
  return /[\\/]$/.test(named) || tryStat(real)?.isDirectory() ? { path, problem: m.notOneFile(named) } : { path };
}
