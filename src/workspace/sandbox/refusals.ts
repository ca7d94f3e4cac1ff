import { basename } from "node:path";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { isInside, toProjectPath } from "../../core/paths.ts";
import { m } from "./messages.ts";

import type { Policy } from "./policy.ts";

/** A new control that was taken out of the project. */
export interface Withdrawn {
  path: string;
  /** Where it is now. It is kept, since the user may have made it while the command ran. */
  keptAt: string;
}

export interface Refusals {
  policy: Policy;
  /** Empty where the command passed. */
  failedOutput: string;
  hosts: string[];
  withdrawn: Withdrawn[];
  /** The environment variables whose secrets the command did not get. */
  variables: string[];
}

// The kernel tells only the command what it refused, so these are known by the errors that programs print.
const REFUSED_WRITE =
  /read-only file system|resource busy|operation not permitted|\bE(?:ROFS|BUSY|PERM)\b|只读文件系统|资源忙|不允许的操作/i;
const REFUSED_READ =
  /permission denied|is denied|not permitted|no such file|\bE(?:ACCES|NOENT)\b|权限不够|没有那个文件/i;
const REFUSED_CONNECTION =
  /network is unreachable|connection refused|(?:couldn't|failed to|cannot) connect|could not resolve host|name resolution|UnknownHost|\bE(?:NETUNREACH|CONNREFUSED|AI_AGAIN)\b|网络不可达|拒绝连接|域名解析/i;

const MAX_NAMED = 5;

/** What the sandbox blocked and what can be done about it, or undefined where it seems to have blocked nothing. */
export function explainRefusals({ policy, failedOutput, hosts, withdrawn, variables }: Refusals): Phrase | undefined {
  const show = (path: string) => showPath(policy.root, path);
  const printed = failedOutput.split("\n");
  const write = printed.find((line) => REFUSED_WRITE.test(line));
  const readErrors = printed.filter((line) => REFUSED_READ.test(line) || REFUSED_WRITE.test(line)).join("\n");
  const hidden = policy.hidden.filter((path) =>
    readErrors.includes(isInside(policy.root, path) ? basename(path) : path),
  );
  const missedVariables = variables.filter((name) => failedOutput.includes(name));

  const blocked = [
    withdrawn.length > 0 && describeWithdrawn(policy.root, withdrawn),
    write !== undefined && m.blockedWrite(write.trim().slice(0, 200)),
    hidden.length > 0 && m.blockedRead(hidden.slice(0, MAX_NAMED).map(show)),
    missedVariables.length > 0 && m.blockedVariables(missedVariables.slice(0, MAX_NAMED)),
    hosts.length > 0 && m.blockedHosts(hosts.slice(0, MAX_NAMED)),
    hosts.length === 0 && REFUSED_CONNECTION.test(failedOutput) && m.noNetwork,
  ];
  return blocked.some(Boolean) ? joinPhrases(blocked) : undefined;
}

export const describeWithdrawn = (root: string, withdrawn: Withdrawn[]): Phrase =>
  joinPhrases(withdrawn.slice(0, MAX_NAMED).map(({ path, keptAt }) => m.withdrawn(showPath(root, path), keptAt)));

const showPath = (root: string, path: string) => (isInside(root, path) ? toProjectPath(root, path) : path);
