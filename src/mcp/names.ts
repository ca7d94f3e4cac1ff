import { sha256 } from "../core/hash.ts";

const MAX_TOOL_NAME = 64;

/** For a slash command. Chinese stays, since it can be typed. */
export const toCommandName = (name: string): string => name.replace(/[^\p{L}\p{N}_-]/gu, "_");

/**
 * `server_tool`, in the characters and the length that every provider takes. Names that start with `kd_` are kcode's
 * own, so the tool `check` of a server `kd` becomes `mcp_kd_check`.
 */
export function toToolName(server: string, tool: string): string {
  const whole = `${server}_${tool}`;
  const safe = whole.replace(/[^\w-]/g, "_").replace(/^(?=kd_|[^a-zA-Z_])/, "mcp_");
  // Chinese names would all come out as underscores, and long ones may be cut to the same, so those get a hash.
  const isDistinct = safe.length <= MAX_TOOL_NAME && !/\P{ASCII}/u.test(whole);
  return isDistinct ? safe : `${safe.slice(0, MAX_TOOL_NAME - 9)}_${sha256(whole).slice(0, 8)}`;
}
