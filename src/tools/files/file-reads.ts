import type { Caller } from "../../core/tool.ts";

/** Lines count from 1, and both ends are included. Lists of ranges are in order, and do not overlap. */
export interface LineRange {
  first: number;
  last: number;
}

/** What an agent knows of a file. */
export interface FileRead {
  /** The hash of the file as the agent last read or wrote it. */
  hash: string;
  /** The lines that it has not been shown in full. */
  unseen: LineRange[];
}

interface Entry {
  latest: FileRead;
  /** The reply that asked for the latest read. It is absent after a write. */
  replyId?: string;
  /** What the agent knew when it wrote that reply. */
  beforeReply?: FileRead;
}

/** Remembers what each agent has read, so that none changes a file that it has not seen. Paths are real paths. */
export class FileReads {
  /** By file, then by agent. The main agent's name is undefined. */
  readonly #entries = new Map<string, Map<string | undefined, Entry>>();

  findLatest({ agent }: Caller, path: string): FileRead | undefined {
    return this.#entries.get(path)?.get(agent)?.latest;
  }

  /** What the model knew when it wrote this call. A read in the same reply does not count, since its result came later. */
  findSeen({ agent, replyId }: Caller, path: string): FileRead | undefined {
    const entry = this.#entries.get(path)?.get(agent);
    const isFromSameReply = replyId !== undefined && entry?.replyId === replyId;
    return isFromSameReply ? entry?.beforeReply : entry?.latest;
  }

  noteRead(caller: Caller, path: string, read: FileRead): void {
    this.#set(caller, path, { latest: read, replyId: caller.replyId, beforeReply: this.findSeen(caller, path) });
  }

  /** The model knows what it has just written, so the same reply may go on to change the file again. */
  noteWrite(caller: Caller, path: string, read: FileRead): void {
    this.#set(caller, path, { latest: read });
  }

  /** Returns whether the agent had read the file. */
  forget({ agent }: Caller, path: string): boolean {
    return this.#entries.get(path)?.delete(agent) ?? false;
  }

  forgetForAllAgents(path: string): void {
    this.#entries.delete(path);
  }

  clear(): void {
    this.#entries.clear();
  }

  #set({ agent }: Caller, path: string, entry: Entry): void {
    const byAgent = this.#entries.get(path) ?? new Map<string | undefined, Entry>();
    this.#entries.set(path, byAgent.set(agent, entry));
  }
}
