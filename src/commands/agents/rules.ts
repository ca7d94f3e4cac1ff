// An agent's limits, as OpenCode and Claude Code write them, and what they say of one call.
import { isAbsolute } from "node:path";
import { expandHome } from "../../core/paths.ts";
import type { AgentEntry } from "../../core/settings/extensions.ts";
import { matchesWildcard } from "../../core/wildcard.ts";

/** The strictest first. */
const ACTIONS = ["deny", "ask", "allow"] as const;
export type AgentRuleAction = (typeof ACTIONS)[number];

/** In `tool` and `subject`, `*` stands for any text and `?` for one character. The subject is a command or a path. */
export interface AgentRule {
  tool: string;
  subject: string;
  action: AgentRuleAction;
}

/** What OpenCode and Claude Code call kcode's tools. */
const OTHER_NAMES = new Map([
  ["glob", "find"],
  ["agent", "task"],
  ["todowrite", "todo"],
  ["question", "kd_ask_user"],
  ["askuserquestion", "kd_ask_user"],
]);

/** To OpenCode these two are one permission. */
const WRITERS = ["edit", "write"];

/** One list for each of the three keys that can limit an agent. A list that forbids nothing is left out. */
export function readAgentRules({ tools = {}, disallowedTools = [], permission = {} }: AgentEntry): AgentRule[][] {
  const lists = [
    readToolRules(tools),
    disallowedTools.flatMap((word) => parseClaudeRule(word, "deny")),
    readPermissionRules(permission),
  ];
  return lists.filter((rules) => rules.some(({ action }) => action !== "allow"));
}

/** `tools` is a list of the only tools, or switches such as `{write: false}`. */
function readToolRules(tools: NonNullable<AgentEntry["tools"]>): AgentRule[] {
  if (Array.isArray(tools))
    return [createRule("*", "deny"), ...tools.flatMap((word) => parseClaudeRule(word, "allow"))];

  return Object.entries(tools).flatMap(([name, isOn]) => {
    // Switching off one writing tool switches off the other too, unless that has a switch of its own.
    const affected = expandWritingTools(name).filter((tool) => tool === name || (!isOn && !Object.hasOwn(tools, tool)));
    return affected.map((tool) => createRule(tool, isOn ? "allow" : "deny"));
  });
}

/** `permission` is one action, or by tool either an action or actions by subject: `{edit: {"*.md": "allow"}}`. */
function readPermissionRules(permission: NonNullable<AgentEntry["permission"]>): AgentRule[] {
  const rules: AgentRule[] = [];
  const byTool = typeof permission === "string" ? { "*": permission } : permission;
  for (const [name, given] of Object.entries(byTool)) {
    const bySubject = typeof given === "string" ? { "*": given } : given;
    for (const [subject, action] of Object.entries(bySubject)) {
      rules.push(...expandWritingTools(name).map((tool) => createRule(tool, action, subject)));
    }
  }
  return rules;
}

/**
 * Of the rules that match, the most specific one wins wherever it stands: with `"*.md": allow` and then `"*": deny`,
 * a.md is allowed. OpenCode lets the last rule win instead. So where a later rule only overlaps the most specific one,
 * the stricter of the two holds: with `"docs/*": allow` and then `"*.md": deny`, docs/a.md is denied.
 * Where no rule matches, the answer is `allow`. An absolute pattern is compared with `real`, the file's real path.
 */
export function decideAgentAction(
  rules: readonly AgentRule[],
  tool: string,
  subject: string,
  real = subject,
): AgentRuleAction {
  const matching = rules.filter((rule) => {
    const compared = isAbsolute(rule.subject) ? real.replaceAll("\\", "/") : subject;
    return matchesWildcard(rule.tool, tool.toLowerCase()) && coversSubject(rule.subject, compared);
  });

  const mostSpecific = matching.toSorted(compareSpecificity).at(-1);
  if (!mostSpecific) return "allow";

  const isWider = (rule: AgentRule) =>
    matchesWildcard(rule.tool, mostSpecific.tool) && coversSubject(rule.subject, mostSpecific.subject);
  const last = matching.findLast((rule) => rule === mostSpecific || !isWider(rule));
  return ACTIONS.find((action) => action === mostSpecific.action || action === last?.action) ?? "allow";
}

/** The more characters a pattern has besides `*`, the more specific it is. The tool counts before the subject. */
function compareSpecificity(a: AgentRule, b: AgentRule): number {
  const countFixed = (pattern: string) => pattern.replaceAll("*", "").length;
  return countFixed(a.tool) - countFixed(b.tool) || countFixed(a.subject) - countFixed(b.subject);
}

/** Whether any call of the tool could pass. */
export const allowsAnyCall = (rules: readonly AgentRule[], tool: string): boolean =>
  ["", ...rules.map(({ subject }) => subject)].some((subject) => decideAgentAction(rules, tool, subject) !== "deny");

const expandWritingTools = (name: string) => (WRITERS.includes(name.toLowerCase()) ? WRITERS : [name]);

function createRule(name: string, action: AgentRuleAction, subject = "*"): AgentRule {
  const lower = name.toLowerCase();
  // Claude Code's `mcp__github__search` is kcode's `github_search`, and `mcp__github` is `github_*`.
  const [, server, serverTool = "*"] = lower.match(/^mcp__(.+?)(?:__(.+))?$/) ?? [];
  const tool = server ? `${server}_${serverTool}` : (OTHER_NAMES.get(lower) ?? lower);

  const expanded = expandHome(subject);
  const isPathFromHome = expanded !== subject && lower !== "bash";
  return { tool, subject: isPathFromHome ? expanded.replaceAll("\\", "/") : subject, action };
}

/** Claude Code's `Read`, `Bash(git diff:*)` or `Edit(/docs/**)`. */
function parseClaudeRule(word: string, action: AgentRuleAction): AgentRule[] {
  const [, name = word, subject] = word.match(/^(\w+)\((.*)\)$/) ?? [];
  if (!subject || !/^(?:read|edit|write)$/i.test(name))
    return [createRule(name, action, subject?.replace(/:\*$/, " *"))];

  // As in .gitignore, one slash is the project and a bare name is in any folder. Two slashes are the disk's root.
  const path = subject.replace(/^\//, "").replace(/\/$/, "/*");
  if (action === "allow") return [createRule(name, action, path)];
  const paths = subject.includes("/") ? [path] : [path, `*/${path}`];
  return expandWritingTools(name).flatMap((tool) => paths.map((pattern) => createRule(tool, action, pattern)));
}

/** `git diff *` covers a bare `git diff`, and a pattern for any folder covers a file in none. */
const coversSubject = (pattern: string, subject: string) =>
  [pattern, pattern.replace(/ \*$/, ""), pattern.replace(/^\.\/|\*\*\//g, "")].some((form) =>
    matchesWildcard(form, subject),
  );
