import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";

type Purpose = "watch" | "collect";

// A lock that was lost while the machine slept costs at worst a finding or a model call twice.
const OPTIONS = { realpath: false, onCompromised() {} };

const locateLock = (home: string, purpose: Purpose, conversation: string) =>
  join(home, "claims", `${purpose}-${sha256(conversation).slice(0, 24)}`);

/** Makes this the only process that watches or collects a conversation. Gives the release, or undefined if another is. */
export async function lockConversation(home: string, purpose: Purpose, conversation: string) {
  await mkdir(join(home, "claims"), { recursive: true, mode: 0o700 });
  const { default: lockfile } = await import("proper-lockfile");
  try {
    const release = await lockfile.lock(locateLock(home, purpose, conversation), OPTIONS);
    return async () => void (await Promise.allSettled([release()]));
  } catch (error) {
    if (getErrorCode(error) === "ELOCKED") return undefined;
    throw error;
  }
}

export async function isWatched(home: string, conversation: string): Promise<boolean> {
  const path = locateLock(home, "watch", conversation);
  // Every hook may ask, and mostly there is no lock, so the library is loaded only to judge one.
  if (!existsSync(`${path}.lock`)) return false;
  return (await import("proper-lockfile")).default.check(path, OPTIONS);
}
