import { findToolNames } from "../../core/setup/tool-names.ts";
import type { ToolCall } from "../../core/tool.ts";

/** What other agents call a call's tool, and what a rule for that tool is held against. */
export function nameCall({ tool, args }: Pick<ToolCall, "tool" | "args">) {
  const { name, server } = tool;
  if (server) {
    const claude = `mcp__${server}__${name.slice(server.length + 1)}`;
    return { claude, inRules: [claude, name], subject: "" };
  }
  const { rule = name, claude, argument = "" } = findToolNames(name) ?? {};
  return {
    claude: claude?.[0] ?? name,
    inRules: [rule],
    subject: String((args as Record<string, unknown>)[argument] ?? ""),
  };
}
