import type { Host } from "../../core/feature.ts";
import { type Grant, isSameGrant, readStoredGrants } from "./grants.ts";

/** What the permission guard decides by. */
export interface Permissions {
  host: Host & { readRoots(wanted: string): Promise<string[]> };
  /** The lines that the user has typed. A path or a web address in one of them counts as named by the user. */
  typed: string[];
  /** The grants that last for this conversation. Those for the project are on disk. */
  granted: Grant[];
  warnedOfNoSandbox?: boolean;
}

export async function listStandingGrants({ host, granted }: Permissions): Promise<Grant[]> {
  return [...granted, ...(await readStoredGrants(host.project))];
}

export async function hasGrant(permissions: Permissions, grant: Grant): Promise<boolean> {
  return (await listStandingGrants(permissions)).some((other) => isSameGrant(grant, other));
}
