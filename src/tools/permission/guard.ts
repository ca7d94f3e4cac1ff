// The permission guard: it decides which calls need the user's yes, and asks for it.

import type { CommandNeed, Need, ToolCall } from "../../core/tool.ts";
import { isPrivate, locate } from "../../workspace/locate.ts";
import { locateWritable } from "../files/target.ts";
import { type ApprovalRequest, askApproval } from "./approval.ts";
import { isFreeToRead } from "./free-reads.ts";
import type { Grant } from "./grants.ts";
import { m } from "./messages.ts";
import type { Permissions } from "./permissions.ts";
import { hasGrant } from "./permissions.ts";
import { clearCommand } from "./shell.ts";

/** Gives the call to pass on, once all that it needs is free or has the user's yes. Throws `not_allowed` otherwise. */
export async function permit(given: ToolCall, permissions: Permissions): Promise<ToolCall> {
  const call = given.ruling?.action === "ask" ? await askAsRuled(given, permissions) : given;
  let clearance: ToolCall["clearance"];
  for (const need of call.needs) {
    if (isCommand(need)) {
      clearance = await clearCommand(need, call, permissions);
    } else if (need.kind === "web") {
      clearance = await (await import("../web/permission.ts")).clearAddress(need.url, call, permissions);
    } else {
      const request = await buildRequest(need, call, permissions);
      if (request) await askApproval(request, call, permissions);
    }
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

const isAgreed = (call: ToolCall) => call.approved || call.origin === "user";
const isAllowedByRule = (call: ToolCall) => call.ruling?.action === "allow";

/** What to ask the user, or undefined where nothing need be asked. */
function buildRequest(
  need: Exclude<Need, CommandNeed | { kind: "web" }>,
  call: ToolCall,
  permissions: Permissions,
): Promise<ApprovalRequest | undefined> {
  if (need.kind === "write") return buildWriteRequest(need, call, permissions);
  if (need.kind === "read") return buildReadRequest(need.path, call, permissions);
  return buildExternalRequest(need.tool, call, permissions);
}

/** The order matters: nothing answers for an instruction file, and no rule or standing yes does for a secrets file. */
async function buildWriteRequest(
  need: Extract<Need, { kind: "write" }>,
  call: ToolCall,
  permissions: Permissions,
): Promise<ApprovalRequest | undefined> {
  const { project, allowed } = permissions.host;
  const { path, instructions, secret } = await locateWritable(project, need.path);
  const body = async () => ({ format: "diff", text: await need.preview() }) as const;

  if (instructions) return { title: m.changeInstructions(path), body, offers: [] };
  if (isAgreed(call) || allowed.has("write")) return undefined;
  if (secret) return { title: m.changeSecrets(path), body, offers: [], flag: "write" };

  const edits: Grant = { kind: "edits" };
  if (isAllowedByRule(call) || (await hasGrant(permissions, edits))) return undefined;
  return { title: m.change(path), body, offers: [edits], flag: "write" };
}

async function buildReadRequest(
  path: string,
  call: ToolCall,
  permissions: Permissions,
): Promise<ApprovalRequest | undefined> {
  if (isAgreed(call)) return undefined;

  const { project } = permissions.host;
  const location = await locate(project.dir, path);
  if (location.secret) return { title: m.readSecrets(location.inside ? location.path : location.real), offers: [] };

  if (isAllowedByRule(call) && !isPrivate(project, location.real)) return undefined;
  if (await isFreeToRead(location, path, permissions)) return undefined;
  return { title: m.readOutside(location.real), offers: [] };
}

async function buildExternalRequest(
  tool: string,
  call: ToolCall,
  permissions: Permissions,
): Promise<ApprovalRequest | undefined> {
  if (isAgreed(call) || isAllowedByRule(call) || permissions.host.allowed.has("mcp")) return undefined;

  const grant: Grant = { kind: "external", tool };
  if (await hasGrant(permissions, grant)) return undefined;
  const body = async () => ({ format: "text", text: JSON.stringify(call.args, null, 2) }) as const;
  return { title: m.callTool(tool), body, offers: [grant], flag: "mcp" };
}
