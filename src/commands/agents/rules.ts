// An agent's limits, as OpenCode and Claude Code write them, and what they say of one call.

import { isAbsolute } from "node:path";
import { expandHome } from "../../core/paths.ts";
import type { AgentEntry } from "../../core/settings/extensions.ts";
import { matchesDomain } from "../../core/setup/claude-rules.ts";
import { TOOL_NAMES } from "../../core/setup/tool-names.ts";
import { matchesWildcard } from "../../core/wildcard.ts";

/** The strictest first. */
const ACTIONS = ["deny", "ask", "allow"] as const;
export type AgentRuleAction = (typeof ACTIONS)[number];

/** In `tool` and `subject`, `*` stands for any text and `?` for one character. The subject is a command or a path. */
export interface AgentRule {
  tool: string;
  subject: string;
  action: AgentRuleAction;
  /** The rule as it was written. */
  text: string;
}

/** The rules under one key of a definition, such as `disallowedTools`. */
export interface AgentLimit {
  rules: AgentRule[];
  /** Whose way of writing a path they follow. */
  notation: "claude" | "opencode";
  /** The file that holds them. */
  source: string;
}

/** To OpenCode these two are one permission. */
const WRITERS = ["edit", "write"];

/** One limit for each of the three keys that can hold one. A key that forbids nothing is left out. */
export function readAgentLimits(entry: AgentEntry, source: string): AgentLimit[] {
  const { tools = {}, disallowedTools = [], permission = {} } = entry;
  const limits: AgentLimit[] = [
    { source, notation: "claude", rules: readToolRules(tools) },
    { source, notation: "claude", rules: disallowedTools.flatMap((word) => parseClaudeWord(word, "deny")) },
    { source, notation: "opencode", rules: readPermissionRules(permission) },
  ];
  return limits.filter(({ rules }) => rules.some(({ action }) => action !== "allow"));
}

/** `tools` is a list of the only tools, or switches such as `{write: false}`. */
function readToolRules(tools: NonNullable<AgentEntry["tools"]>): AgentRule[] {
  if (Array.isArray(tools)) {
    const allowances = tools.flatMap((word) => parseClaudeWord(word, "allow"));
    return [...createRules("*", "deny", "*", `tools: ${tools.join(", ")}`), ...allowances];
  }

  return Object.entries(tools).flatMap(([name, isOn]) => {
    // Switching off one writing tool switches off the other too, unless that has a switch of its own.
    const affected = expandWritingTools(name).filter((tool) => tool === name || (!isOn && !Object.hasOwn(tools, tool)));
    return affected.flatMap((tool) => createRules(tool, isOn ? "allow" : "deny", "*", `${name}: ${isOn}`));
  });
}

/** `permission` is one action, or by tool either an action or actions by subject: `{edit: {"*.md": "allow"}}`. */
function readPermissionRules(permission: NonNullable<AgentEntry["permission"]>): AgentRule[] {
  const rules: AgentRule[] = [];
  const byTool = typeof permission === "string" ? { "*": permission } : permission;
  for (const [name, given] of Object.entries(byTool)) {
    const bySubject = typeof given === "string" ? { "*": given } : given;
    for (const [subject, action] of Object.entries(bySubject)) {
      rules.push(
        ...expandWritingTools(name).flatMap((tool) => createRules(tool, action, subject, `${name}: ${subject}`)),
      );
    }
  }
  return rules;
}

/** What the rules say of a tool and its subject. An absolute pattern is compared with `real`, a file's real path. */
export function decideAgentAction(
  rules: readonly AgentRule[],
  tool: string,
  subject: string,
  real = subject,
): AgentRuleAction {
  const matching = rules.filter((rule) => {
    const compared = isAbsolute(expandHome(rule.subject)) ? real.replaceAll("\\", "/") : subject;
    return matchesWildcard(rule.tool, tool.toLowerCase()) && coversSubject(rule.subject, compared);
  });
  return chooseAction(matching);
}

/**
 * Of the rules that match, the most specific one wins wherever it stands: with `"*.md": allow` and then `"*": deny`,
 * a.md is allowed. OpenCode lets the last rule win instead. So where a later rule only overlaps the most specific one,
 * the stricter of the two holds: with `"docs/*": allow` and then `"*.md": deny`, docs/a.md is denied.
 * Where no rule matches, the answer is `allow`.
 */
export function chooseAction(matching: readonly AgentRule[]): AgentRuleAction {
  const mostSpecific = matching.toSorted(compareSpecificity).at(-1);
  if (!mostSpecific) return "allow";

  const isWider = (rule: AgentRule) =>
    matchesWildcard(rule.tool, mostSpecific.tool) && coversSubject(rule.subject, mostSpecific.subject);
  const last = matching.findLast((rule) => rule === mostSpecific || !isWider(rule));
  return ACTIONS.find((action) => action === mostSpecific.action || action === last?.action) ?? "allow";
}

/** The more characters a pattern has besides `*`, the more specific it is. The tool counts before the subject. */
export function compareSpecificity(a: AgentRule, b: AgentRule): number {
  const countFixed = (pattern: string) => pattern.replaceAll("*", "").length;
  return countFixed(a.tool) - countFixed(b.tool) || countFixed(a.subject) - countFixed(b.subject);
}

/** Whether any call of the tool could pass. */
export const allowsAnyCall = (rules: readonly AgentRule[], tool: string): boolean =>
  ["", ...rules.map(({ subject }) => subject)].some((subject) => decideAgentAction(rules, tool, subject) !== "deny");

const expandWritingTools = (name: string) => (WRITERS.includes(name.toLowerCase()) ? WRITERS : [name]);

function createRules(name: string, action: AgentRuleAction, subject: string, text: string): AgentRule[] {
  return listToolsNamed(name.toLowerCase()).map((tool) => ({ tool, subject, action, text }));
}

/** kcode's tools that a name in lower case stands for: `glob` is `find`, and `read` is `read` and `kd_anchor_read`. */
function listToolsNamed(name: string): string[] {
  // Claude Code's `mcp__github__search` is kcode's `github_search`, and `mcp__github` is `github_*`.
  const [, server, serverTool = "*"] = name.match(/^mcp__(.+?)(?:__(.+))?$/) ?? [];
  if (server) return [`${server}_${serverTool}`];
  // An agent may have one of these without the other.
  if (WRITERS.includes(name)) return [name];

  const known = TOOL_NAMES.filter(({ rule, claude }) =>
    [rule, ...claude].some((other) => other.toLowerCase() === name),
  );
  return known.length > 0 ? known.map(({ tool }) => tool) : [name];
}

/** Claude Code's `Read`, `Bash(git diff:*)` or `Edit(/docs/**)`. */
function parseClaudeWord(word: string, action: AgentRuleAction): AgentRule[] {
  const [, name = word, given] = word.match(/^(\w+)\((.*)\)$/) ?? [];
  const subject = given?.replace(/:\*$/, " *") || "*";
  // As in the settings, a path that may not be searched may not be read.
  const deniesSearch = action === "deny" && subject !== "*" && /^(?:grep|glob)$/i.test(name);
  return createRules(deniesSearch ? "read" : name, action, subject, word);
}

/** `git diff *` covers a bare `git diff`, a pattern for any folder covers a file in none, and `domain:a.com` its URLs. */
function coversSubject(pattern: string, subject: string): boolean {
  if (pattern.startsWith("domain:") && matchesDomain(pattern.slice("domain:".length), subject)) return true;
  const expanded = expandHome(pattern);
  const fromHome = expanded === pattern ? pattern : expanded.replaceAll("\\", "/");
  const forms = [pattern, fromHome, pattern.replace(/ \*$/, ""), pattern.replace(/^\.\/|\*\*\//g, "")];
  return forms.some((form) => matchesWildcard(form, subject));
}
