import type { Host } from "../../core/feature.ts";
import type { CommandNeed, Need, ToolCall } from "../../core/tool.ts";
import { isPrivate, locate } from "../../workspace/locate.ts";
import { locateWritable } from "../files/target.ts";
import { type ApprovalRequest, askApproval } from "./approval.ts";
import { isFreeToRead } from "./free-reads.ts";
import { type Grant, isSameGrant, listStandingGrants } from "./grants.ts";
import { m } from "./messages.ts";
import { clearCommand } from "./shell.ts";

export interface Permissions {
  host: Host & { readRoots(wanted: string): Promise<string[]> };
  /** The lines that the user has typed. */
  typed: string[];
  /** Standing for this conversation. */
  granted: Grant[];
  warnedOfNoSandbox?: boolean;
}

/** Gives the call to pass on, once all that it needs is free or has the user's yes. Throws `not_allowed` otherwise. */
export async function permit(given: ToolCall, permissions: Permissions): Promise<ToolCall> {
  const call = given.ruling?.action === "ask" ? await askAsRuled(given, permissions) : given;
  let clearance: ToolCall["clearance"];
  for (const need of call.needs) {
    if (isCommand(need)) {
      clearance = await clearCommand(need, call, permissions);
      continue;
    }
    if (need.kind === "web") {
      clearance = await (await import("../web/permission.ts")).clearAddress(need.url, call, permissions);
      continue;
    }
    const request = await buildRequest(need, call, permissions);
    if (request) await askApproval(request, call, permissions);
  }
  return { ...call, clearance };
}

/** A rule or a hook wants a yes for this very call, whatever has been allowed before. */
async function askAsRuled(call: ToolCall, permissions: Permissions): Promise<ToolCall> {
  if (call.origin === "user") return call;
  const [need] = call.needs;
  const reason = call.ruling?.reason;
  async function body() {
    if (need?.kind === "write") return { format: "diff", text: await need.preview() } as const;
    if (need && isCommand(need)) return { format: "command", text: need.command } as const;
    return { format: "text", text: JSON.stringify(call.args, null, 2) } as const;
  }
  await askApproval({ title: m.callAsRuled(call.tool.name, reason), body, offers: [] }, call, permissions);
  return { ...call, ruling: { action: "allow" } };
}

const isCommand = (need: Need): need is CommandNeed => need.kind === "shell" || need.kind === "build";

/** What to ask the user, or undefined where nothing need be asked. */
async function buildRequest(
  need: Exclude<Need, CommandNeed | { kind: "web" }>,
  call: ToolCall,
  permissions: Permissions,
): Promise<ApprovalRequest | undefined> {
  const { project, allowed } = permissions.host;
  const agreed = call.approved || call.origin === "user";
  // A rule or a hook never answers for the user about a secrets file or an instruction file.
  const isRuledFree = call.ruling?.action === "allow";
  const holds = async (grant: Grant) =>
    (await listStandingGrants(permissions)).some((other) => isSameGrant(grant, other));

  if (need.kind === "write") {
    const { path, instructions, secret } = await locateWritable(project, need.path);
    const body = async () => ({ format: "diff", text: await need.preview() }) as const;
    if (instructions) return { title: m.changeInstructions(path), body, offers: [] };
    if (agreed || allowed.has("write")) return undefined;
    if (secret) return { title: m.changeSecrets(path), body, offers: [], flag: "write" };
    if (isRuledFree) return undefined;
    const edits: Grant = { kind: "edits" };
    return (await holds(edits)) ? undefined : { title: m.change(path), body, offers: [edits], flag: "write" };
  }
  if (agreed) return undefined;

  if (need.kind === "read") {
    const location = await locate(project.dir, need.path);
    if (location.secret) return { title: m.readSecrets(location.inside ? location.path : location.real), offers: [] };
    const free =
      (isRuledFree && !isPrivate(project, location.real)) || (await isFreeToRead(location, need.path, permissions));
    return free ? undefined : { title: m.readOutside(location.real), offers: [] };
  }

  const grant: Grant = { kind: "external", tool: need.tool };
  if (isRuledFree || allowed.has("mcp") || (await holds(grant))) return undefined;
  const body = async () => ({ format: "text", text: JSON.stringify(call.args, null, 2) }) as const;
  return { title: m.callTool(need.tool), body, offers: [grant], flag: "mcp" };
}
