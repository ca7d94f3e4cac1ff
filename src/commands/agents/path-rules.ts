// An agent's rules about files, in the form that the settings' rules have. The same code then judges both, by what a
// call touches, so `Read(/private/**)` holds for `grep`, for `cat` and for a tool that is added later.
import type { Project } from "../../core/project.ts";
import { parseClaudePath } from "../../core/setup/claude-rules.ts";
import { getUserFolder } from "../../core/setup/files.ts";
import { parseOpencodePath } from "../../core/setup/opencode-rules.ts";
import { EXTERNAL_DIRECTORY, type PermissionRule, type RuleList } from "../../core/setup/rules.ts";
import { matchesWildcard } from "../../core/wildcard.ts";
import { type AgentLimit, type AgentRule, chooseAction, compareSpecificity } from "./rules.ts";

/** Whether the rules tell one path from another for a tool. `Read(/docs/**)` does, and a bare `Read` is only a switch. */
export const namesPaths = (rules: readonly AgentRule[], tool: string): boolean =>
  rules.some((rule) => rule.subject !== "*" && matchesWildcard(rule.tool, tool));

export function listPathRules(limit: AgentLimit, project: Project): RuleList[] {
  const lists: RuleList[] = [];
  function addList(kind: string, rules: AgentRule[]): void {
    // An agent can only narrow, and an untrusted list's allowances are only exceptions to its own denials.
    if (rules.length > 0) lists.push({ rules: toPermissionRules(kind, { ...limit, rules }, project), trusted: false });
  }

  for (const [tool, kind] of Object.entries({ read: "read", edit: "edit", write: "edit" })) {
    const forTool = limit.rules.filter((rule) => matchesWildcard(rule.tool, tool));
    if (namesPaths(forTool, tool)) addList(kind, forTool);
  }
  const forOutside = limit.rules.filter((rule) => rule.tool === EXTERNAL_DIRECTORY);
  addList(EXTERNAL_DIRECTORY, forOutside);
  return lists;
}

/**
 * In a `RuleList` the last rule that matches decides, and for an agent `chooseAction` does. So a rule here covers only
 * the paths for which its action is the chosen one, and exceptions come after the wider rules.
 */
function toPermissionRules(kind: string, { rules, source, notation }: AgentLimit, project: Project): PermissionRule[] {
  const anchors = { source, base: project.dir, current: project.dir, user: getUserFolder(project.env) };
  function parsePath({ subject, action }: AgentRule) {
    if (subject === "*") return { covers: () => true, root: undefined };
    return notation === "claude" ? parseClaudePath(subject, action, anchors) : parseOpencodePath(subject, anchors);
  }

  const parsed = rules.map((rule) => ({ ...rule, ...parsePath(rule) }));
  const decide = (path: string) => chooseAction(parsed.filter(({ covers }) => covers(path)));
  return parsed.toSorted(compareSpecificity).map(({ action, text, root, covers }) => ({
    tool: kind,
    action,
    text,
    source,
    root,
    covers: (path) => covers(path) && decide(path) === action,
  }));
}
