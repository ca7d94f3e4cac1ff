// What other agents call kcode's tools. Settings, hooks and an agent's limits all take the names from here.
// A tool that is not listed goes by its own name, and the rules about paths and commands hold for it all the same.

interface ToolNames {
  tool: string;
  /** Its name in OpenCode, which is also its name in a `PermissionRule`. */
  rule: string;
  /** Its names in Claude Code. A hook is told the first. */
  claude: readonly [string, ...string[]];
  /** The argument that a rule for this tool is held against. */
  argument?: string;
}

export const TOOL_NAMES: readonly ToolNames[] = [
  { tool: "read", rule: "read", claude: ["Read"] },
  { tool: "kd_anchor_read", rule: "read", claude: ["Read"] },
  { tool: "write", rule: "edit", claude: ["Write"] },
  { tool: "edit", rule: "edit", claude: ["Edit", "MultiEdit"] },
  { tool: "bash", rule: "bash", claude: ["Bash", "PowerShell"] },
  { tool: "grep", rule: "grep", claude: ["Grep"], argument: "pattern" },
  { tool: "find", rule: "glob", claude: ["Glob"], argument: "pattern" },
  { tool: "web_fetch", rule: "webfetch", claude: ["WebFetch"], argument: "url" },
  { tool: "task", rule: "task", claude: ["Agent", "Task"], argument: "agent" },
  { tool: "skill", rule: "skill", claude: ["Skill"], argument: "name" },
  { tool: "todo", rule: "todowrite", claude: ["TodoWrite"] },
  { tool: "ask_user", rule: "question", claude: ["AskUserQuestion"] },
  { tool: "kd_ask_user", rule: "question", claude: ["AskUserQuestion"] },
];

export const findToolNames = (tool: string): ToolNames | undefined => TOOL_NAMES.find((names) => names.tool === tool);
