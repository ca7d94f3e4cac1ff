// OpenCode's `permission`: an action for everything, for a tool, or for a tool's paths or commands.
import { resolve } from "node:path";
import { isInside, toProjectPath } from "../paths.ts";
import { matchesWildcard } from "../wildcard.ts";
import type { PathAnchors } from "./claude-rules.ts";
import { EXTERNAL_DIRECTORY, findFixedPart, matchesCommand, type PathPattern, type PermissionRule } from "./rules.ts";

/** kcode asks about these by itself, so a plain `ask` for one of them adds nothing. */
const ASKED_ANYWAY = ["*", "edit", "bash", "webfetch", EXTERNAL_DIRECTORY];
const NOT_IN_KCODE = ["lsp", "websearch", "codesearch", "doom_loop", "list", "todoread"];

/** Gives no rule where the action is unknown, or the rule is about a tool that kcode does not have. */
export function parseOpencodeRule(
  name: string,
  pattern: string,
  action: unknown,
  anchors: PathAnchors,
): PermissionRule[] {
  const isKnownAction = action === "allow" || action === "ask" || action === "deny";
  if (!isKnownAction || NOT_IN_KCODE.includes(name)) return [];

  const tool = name === "write" || name === "patch" ? "edit" : name;
  const rule: PermissionRule = { tool, action, text: `${name}: ${pattern}`, source: anchors.source };
  if (pattern === "*") {
    const addsNothing = action === "ask" && ASKED_ANYWAY.includes(tool);
    return [addsNothing ? { ...rule, action: "usual" } : rule];
  }
  if (!["read", "edit", EXTERNAL_DIRECTORY].includes(tool))
    return [{ ...rule, covers: (text) => matchesCommand(pattern, text) }];
  return [{ ...rule, ...parseOpencodePath(pattern, anchors) }];
}

export function parseOpencodePath(pattern: string, anchors: PathAnchors): PathPattern {
  const whole = pattern.replace(/^(?:~|\$HOME)(?=$|[\\/])/, () => anchors.user).replaceAll("\\", "/");
  // People write `./a` and `**/a` as in a glob, so those also cover a plain `a`.
  const forms = [whole, whole.replace(/^\.\/|\*\*\//g, "")].map(foldPath);
  function covers(path: string): boolean {
    const spellings = isInside(anchors.current, path) ? [path, toProjectPath(anchors.current, path)] : [path];
    return spellings.some((spelling) => forms.some((form) => matchesWildcard(form, foldPath(spelling))));
  }
  return { covers, root: resolve(anchors.current, findFixedPart(whole)) };
}

/** Outside Linux, case and the kind of slash do not matter. */
function foldPath(path: string): string {
  return process.platform === "linux" ? path : path.replaceAll("\\", "/").toLowerCase();
}
