import type { Clearance, ToolCall } from "../../core/tool.ts";
import { isPrivateHost, wasTyped } from "../../workspace/web/address.ts";
import { parseAddress, refusePrivate } from "../../workspace/web/download.ts";
import { askApproval } from "../permission/approval.ts";
import type { Grant } from "../permission/grants.ts";
import type { Permissions } from "../permission/permissions.ts";
import { hasGrant } from "../permission/permissions.ts";
import { m } from "./messages.ts";

/** A page needs a yes for its host. No yes opens a private address: only the user's typing it does. */
export async function clearAddress(address: string, call: ToolCall, permissions: Permissions): Promise<Clearance> {
  const url = parseAddress(address);
  if (call.origin === "user") return { typedAddress: true };
  const typedAddress = wasTyped(url, permissions.typed);
  if (!typedAddress && isPrivateHost(url)) throw refusePrivate(url);

  const grant: Grant = { kind: "web", host: url.host };
  const isAgreed = call.approved || call.ruling?.action === "allow" || permissions.host.allowed.has("web");
  if (!isAgreed && !(await hasGrant(permissions, grant))) {
    // The whole address is shown, since its path and query are sent to the host.
    const body = async () => ({ format: "text", text: url.href }) as const;
    await askApproval({ title: m.fetch(url.host), body, offers: [grant], flag: "web" }, call, permissions);
  }
  return { typedAddress };
}
