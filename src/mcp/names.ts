import { sha256 } from "../core/hash.ts";

const MAX_TOOL_NAME = 64;

/** For a slash command. Chinese stays, since it can be typed. */
export const toCommandName = (name: string): string => name.replace(/[^\p{L}\p{N}_-]/gu, "_");

/** `server_tool`, in the characters and the length that every provider takes. `kd_` is kcode's own. */
export function toToolName(server: string, tool: string): string {
  const whole = `${server}_${tool}`;
  const safe = whole.replace(/[^\w-]/g, "_").replace(/^(?=kd_|[^a-zA-Z_])/, "mcp_");
  // Chinese names would all come out as underscores.
  const distinct = safe.length <= MAX_TOOL_NAME && !/\P{ASCII}/u.test(whole);
  return distinct ? safe : `${safe.slice(0, MAX_TOOL_NAME - 9)}_${sha256(whole).slice(0, 8)}`;
}
