import pLimit from "p-limit";
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Clearance, ToolCall } from "../../core/tool.ts";
import { askApproval } from "./approval.ts";
import { type Grant, isSameGrant } from "./grants.ts";
import { m } from "./messages.ts";
import type { Permissions } from "./permissions.ts";
import { hasGrant } from "./permissions.ts";

export const SANDBOX: Grant = { kind: "sandbox" };

/** Whether the user has said that commands may run unasked in the sandbox. The machine may still have none. */
export const isSandboxChosen = ({ host }: Permissions, grants: readonly Grant[]): boolean =>
  host.allowed.has("sandbox") || grants.some((grant) => isSameGrant(grant, SANDBOX));

export const findObstacle = async ({ host }: Permissions): Promise<Phrase | undefined> =>
  (await import("../../workspace/sandbox/index.ts")).findSandboxObstacle(host.project);

/** Warns only once in a conversation. */
export function warnOfNoSandbox(permissions: Permissions, obstacle: Phrase): void {
  if (permissions.warnedOfNoSandbox) return;
  permissions.warnedOfNoSandbox = true;
  permissions.host.emit({ type: "notice", level: "warning", message: m.noSandbox(obstacle) });
}

/** Asks about each host that one build wants. A build opens many connections at once, and gets one question at a time. */
export function approveDownloads(call: ToolCall, permissions: Permissions): NonNullable<Clearance["approveHost"]> {
  const answers = new Map<string, Promise<boolean>>();
  const queue = pLimit(1);

  async function decide(host: string): Promise<boolean> {
    const grant: Grant = { kind: "host", host };
    try {
      if (await hasGrant(permissions, grant)) return true;
      await askApproval({ title: m.connect(host), offers: [grant] }, call, permissions);
      return true;
    } catch (error) {
      // The build's result names the host that was refused.
      if (error instanceof Failure || call.signal.aborted) return false;
      throw error;
    }
  }

  return (name, port) => {
    const host = `${name}:${port}`;
    const answer = answers.get(host) ?? queue(() => decide(host));
    answers.set(host, answer);
    return answer;
  };
}
