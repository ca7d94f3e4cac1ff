import { statSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import { EXTERNAL_DIRECTORY, isRestriction, type PermissionRule, pickStrictest } from "../../core/setup/rules.ts";
import { locate, toAbsolutePath } from "../../workspace/locate.ts";
import { isForeignShare } from "../../workspace/platform.ts";

/** The rule that decides about a path. A limit holds under the path's own name, and under the one that a link leads to. */
export async function judgePath(
  project: Project,
  tool: "read" | "edit",
  spelt: string,
): Promise<PermissionRule | undefined> {
  const { dir } = project;
  const rules = findRulesInForce(project);
  if (!rules) return undefined;
  const { real, inside } = await locate(dir, spelt);
  const isFolder = !isForeignShare(dir, real) && statSync(real, { throwIfNoEntry: false })?.isDirectory();
  const decide = (kind: string, path: string) => {
    if (!isFolder) return rules.decide(kind, path);
    // A folder of which only a part is denied may be searched: those files are left out.
    const rule = rules.decide(kind, join(path, "*"));
    return kind === EXTERNAL_DIRECTORY || rules.deniesFolder(kind, path) ? rule : undefined;
  };

  const outer = inside ? undefined : decide(EXTERNAL_DIRECTORY, real);
  const limits = [toAbsolutePath(dir, spelt), real].flatMap((path) => {
    const reading = decide("read", path);
    // An edit shows the file's text, so what may not be read may not be edited.
    if (tool === "edit") return [decide("edit", path), reading?.action === "deny" ? reading : undefined];
    return [reading];
  });
  const limit = pickStrictest([...limits, outer].filter((rule) => rule && isRestriction(rule)));
  if (limit) return limit;

  // Nothing restricts the path, so what is left is whether a rule allows it.
  if (tool === "edit") return decide("edit", real);
  // Reading in the project is free anyway, and only a rule about outside folders opens those.
  return outer?.tool === EXTERNAL_DIRECTORY ? outer : undefined;
}
