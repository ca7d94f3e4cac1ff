import { closeSync, openSync, readSync, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { getErrorCode, ifMissing } from "../../core/failure.ts";
import { parseJson } from "../../core/records.ts";
import { type AgentAdapter, asString, type FolderPatterns } from "./adapter.ts";

/** How much of a file's start is read to find its `cwd`, on the first, second and third try. */
const HEAD_BYTES = [2 ** 12, 2 ** 17, 2 ** 22];

export interface AgentSession {
  adapter: AgentAdapter;
  id: string;
  path: string;
  /** The real path of the folder that the agent worked in. */
  cwd: string;
  size: number;
  changedAt: number;
}

/** A session's name in the journal, whichever of `watch` and the hooks saw it. */
export const formatConversationId = (agent: string, id: string): string => `${agent}:${id}`;

/** Lists an agent's sessions as they are now. Asked again, it opens only the files that are new. */
export function createSessionList(adapter: AgentAdapter, env: NodeJS.ProcessEnv) {
  const { root, levels } = adapter.locateTranscripts(env);
  const cwds = new Map<string, string>();
  const realPaths = new Map<string, string>();

  // Thousands of small reads are far quicker synchronously, and the pause lets keystrokes through between them.
  async function findRealCwd(path: string) {
    await yieldToEvents();
    const cwd = readCwd(adapter.locateCwdFile?.(path) ?? path);
    if (!cwd) return undefined;
    const real = realPaths.get(cwd) ?? (await realpath(cwd).catch(() => cwd));
    realPaths.set(cwd, real);
    cwds.set(path, real);
    return real;
  }

  return async (isWanted: (session: Pick<AgentSession, "id" | "cwd">) => boolean): Promise<AgentSession[]> => {
    const sessions: AgentSession[] = [];
    for (const path of await listMatchingPaths(root, levels)) {
      const cwd = cwds.get(path) ?? (await findRealCwd(path).catch(ifUnreadable));
      if (!cwd) continue;
      const id = adapter.readSessionId(path);
      const info = isWanted({ id, cwd }) && (await stat(path).catch(ifUnreadable));
      if (info) sessions.push({ adapter, id, path, cwd, size: info.size, changedAt: info.mtimeMs });
    }
    return sessions;
  };
}

/** Every transcript's size. It opens none of them, so thousands do not hold up an agent's start. */
export async function readTranscriptSizes(
  adapter: AgentAdapter,
  env: NodeJS.ProcessEnv,
): Promise<Map<string, number | undefined>> {
  const { root, levels } = adapter.locateTranscripts(env);
  const paths = await listMatchingPaths(root, levels);
  return new Map(paths.map((path) => [path, statSync(path, { throwIfNoEntry: false })?.size]));
}

async function listMatchingPaths(folder: string, [level, ...deeper]: FolderPatterns): Promise<string[]> {
  if (level === undefined) return [folder];
  if (typeof level === "string") return [join(folder, level)];
  const all = (await readdir(folder).catch(ifUnreadable)) ?? [];
  // Finder leaves a .DS_Store in any folder.
  const names = all.filter((name) => level.test(name) && !name.startsWith("."));
  return (await Promise.all(names.map((name) => listMatchingPaths(join(folder, name), deeper)))).flat();
}

/** `"cwd": "/work/erp"`. Text that only quotes such a field has its quotes escaped, and does not match. */
const CWD_FIELD = /"(?:cwd|workDir)":\s*("(?:[^"\\]|\\.)*")/;

/** The names of the agents' folders do not tell the path reliably, but each agent writes it near the top of a file. */
function readCwd(path: string): string | undefined {
  const file = openSync(path, "r");
  try {
    for (const size of HEAD_BYTES) {
      const head = Buffer.allocUnsafe(size);
      const length = readSync(file, head, 0, size, 0);
      const cwd = CWD_FIELD.exec(head.toString("utf8", 0, length))?.[1];
      if (cwd || length < size) return asString(parseJson(cwd ?? ""));
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}

/** One session that another user made, as under sudo, or that is locked must not hide all the others. */
function ifUnreadable(error: unknown): undefined {
  return ["EACCES", "EPERM", "EBUSY", "EISDIR", "ELOOP"].includes(getErrorCode(error) ?? "")
    ? undefined
    : ifMissing(error);
}
