import { isAbsolute } from "node:path";
import { expandHome } from "../../core/paths.ts";
import type { AgentEntry } from "../../core/settings/extensions.ts";
import { matchesWildcard } from "../../core/wildcard.ts";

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
const WRITERS = ["edit", "write"];

export function readAgentRules({ tools = {}, disallowedTools = [], permission = {} }: AgentEntry): AgentRule[][] {
  const switched = Array.isArray(tools)
    ? [rule("*", "deny"), ...tools.flatMap((word) => listed(word, "allow"))]
    : Object.entries(tools).flatMap(([name, on]) =>
        // To OpenCode the two are one permission, so the one that is not named is off as well.
        withTwin(name)
          .filter((tool) => tool === name || !(on || Object.hasOwn(tools, tool)))
          .map((tool) => rule(tool, on ? "allow" : "deny")),
      );
  const permitted = Object.entries(typeof permission === "string" ? { "*": permission } : permission).flatMap(
    ([name, given]) =>
      Object.entries(typeof given === "string" ? { "*": given } : given).flatMap(([subject, action]) =>
        withTwin(name).map((tool) => rule(tool, action, subject)),
      ),
  );
  return [switched, disallowedTools.flatMap((word) => listed(word, "deny")), permitted].filter((rules) =>
    rules.some(({ action }) => action !== "allow"),
  );
}

/**
 * A rule gives way to a narrower one, wherever that stands. Of the rest the stricter holds of the longest and the last,
 * which is OpenCode's choice. With none, the answer is `allow`. An absolute pattern is held against `real`.
 */
export function decideAgentAction(
  rules: readonly AgentRule[],
  tool: string,
  subject: string,
  real = subject,
): AgentRuleAction {
  const matching = rules.filter(
    (rule) =>
      matchesWildcard(rule.tool, tool.toLowerCase()) &&
      covers(rule.subject, isAbsolute(rule.subject) ? real.replaceAll("\\", "/") : subject),
  );
  const weight = (pattern: string) => pattern.replaceAll("*", "").length;
  const longest = matching
    .toSorted((a, b) => weight(a.tool) - weight(b.tool) || weight(a.subject) - weight(b.subject))
    .at(-1);
  if (!longest) return "allow";
  const isWider = (rule: AgentRule) =>
    matchesWildcard(rule.tool, longest.tool) && covers(rule.subject, longest.subject);
  const last = matching.findLast((rule) => rule === longest || !isWider(rule));
  return ACTIONS.find((action) => action === longest.action || action === last?.action) ?? "allow";
}

/** Whether any call of the tool could pass. */
export const allowsAnyCall = (rules: readonly AgentRule[], tool: string): boolean =>
  ["", ...rules.map(({ subject }) => subject)].some((subject) => decideAgentAction(rules, tool, subject) !== "deny");

const withTwin = (name: string) => (WRITERS.includes(name.toLowerCase()) ? WRITERS : [name]);

function rule(name: string, action: AgentRuleAction, subject = "*"): AgentRule {
  const lower = name.toLowerCase();
  const [, server, tool = "*"] = lower.match(/^mcp__(.+?)(?:__(.+))?$/) ?? [];
  const whole = expandHome(subject);
  return {
    tool: server ? `${server}_${tool}` : (OTHER_NAMES.get(lower) ?? lower),
    subject: whole === subject || lower === "bash" ? subject : whole.replaceAll("\\", "/"),
    action,
  };
}

/** Claude Code's `Read`, `Bash(git diff:*)` or `Edit(/docs/**)`. */
function listed(word: string, action: AgentRuleAction): AgentRule[] {
  const [, name = word, subject] = word.match(/^(\w+)\((.*)\)$/) ?? [];
  if (!subject || !/^(?:read|edit|write)$/i.test(name)) return [rule(name, action, subject?.replace(/:\*$/, " *"))];
  // As in .gitignore, one slash is the project and a bare name is in any folder. Two slashes are the disk's root.
  const path = subject.replace(/^\//, "").replace(/\/$/, "/*");
  if (action === "allow") return [rule(name, action, path)];
  const paths = subject.includes("/") ? [path] : [path, `*/${path}`];
  return withTwin(name).flatMap((tool) => paths.map((pattern) => rule(tool, action, pattern)));
}

/** `git diff *` covers a bare `git diff`, and a pattern for any folder covers a file in none. */
const covers = (pattern: string, subject: string) =>
  [pattern, pattern.replace(/ \*$/, ""), pattern.replace(/^\.\/|\*\*\//g, "")].some((form) =>
    matchesWildcard(form, subject),
  );
