import { Failure } from "../../core/failure.ts";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { CLAUDE_SETTINGS_FILES, SETTINGS_FILES } from "../../core/settings/trust.ts";
import { type Location, locate } from "../../workspace/locate.ts";
import { m } from "../messages.ts";

const PROTECTED = [".git", ".git/hooks", ".svn", ".kcode", ...SETTINGS_FILES, ...CLAUDE_SETTINGS_FILES];
const INSTRUCTIONS = [
  "AGENTS.md",
  "CLAUDE.md",
  ".agents",
  ".claude",
  ".claude/commands",
  ".claude/skills",
  ".opencode",
  ".kcode/commands",
];

/** Where a write would land. It throws for a place that no tool may write. */
export async function locateWritable(project: Project, path: string): Promise<Location> {
  const { dir, home } = project;
  const target = await locate(dir, path);
  if (!target.inside) throw new Failure("outside_workspace", m.outside(path));
  if (target.protected || (await leadsTo(dir, [home, ...PROTECTED], target))) {
    throw new Failure("protected_path", m.protected(path));
  }

  const imports = (await project.findInstructionImports?.([target.real])) ?? [];
  const instructions = target.instructions || (await leadsTo(dir, [...INSTRUCTIONS, ...imports], target));
  return { ...target, instructions };
}

/** Whether one of these is the target or holds it, under another name too: `AGENTS.md` is often a link. */
async function leadsTo(dir: string, paths: readonly string[], target: Location): Promise<boolean> {
  // A path that cannot be resolved leads nowhere. Only paths inside the project count, since kcode's home may hold it.
  const places = await Promise.allSettled(paths.map((path) => locate(dir, path)));
  return places.some(
    (place) => place.status === "fulfilled" && place.value.inside && isInside(place.value.real, target.real),
  );
}
