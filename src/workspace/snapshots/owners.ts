// Records who still needs which objects, and keeps writers and the garbage collector from working at the same time.
// Both are done with plain files. A process's files are disregarded once it has ended, so a kill leaves no lock behind.

import { appendFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createId, sha256 } from "../../core/hash.ts";
import { isRunning } from "../../core/pid.ts";
import { DRAFT_SUFFIX, listNames, makePrivateFolder, readIfPresent, removeDrafts, writePrivateFile } from "./files.ts";

/** A file by which a process lists the objects that it needs (`pins`), or says what it is doing now. */
type Marker = "pins" | "writing" | "collecting";

const MINUTE_MS = 60_000;
/** A process id can be reused, and one of another machine cannot be checked, so a marker also ends by age. */
const MARKER_LIFE_MS: Record<Marker, number> = {
  pins: 30 * 24 * 60 * MINUTE_MS,
  writing: 60 * MINUTE_MS,
  collecting: 5 * MINUTE_MS,
};
const POLL_MS = 20;
const COLLECT_ATTEMPTS = 25;

const readIds = (file: string): string[] => readIfPresent(file)?.toString().split("\n").filter(Boolean) ?? [];

export class Owners {
  readonly #folder: string;
  readonly #named: string;
  readonly #processes: string;
  readonly #host = sha256(hostname()).slice(0, 8);
  readonly #self = `${this.#host}.${process.pid}.${createId()}`;
  readonly #pinned = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#named = join(folder, "owners");
    this.#processes = join(folder, "processes");
  }

  keep(owner: string, ids: Iterable<string>): void {
    writePrivateFile(this.#ownerFile(owner), [...new Set(ids)].join("\n"));
  }

  release(owner: string): void {
    rmSync(this.#ownerFile(owner), { force: true });
  }

  list(): string[] {
    const files = listNames(this.#named).filter((name) => !name.endsWith(DRAFT_SUFFIX));
    return files.map((name) => Buffer.from(name, "hex").toString());
  }

  /** Keeps an object for as long as this process lives. Only a writer may call it. */
  pin(id: string): void {
    if (this.#pinned.has(id)) return;
    appendFileSync(this.#markerFile("pins"), `${id}\n`, { mode: 0o600 });
    this.#pinned.add(id);
  }

  unpinAll(): void {
    rmSync(this.#markerFile("pins"), { force: true });
    this.#pinned.clear();
  }

  /** The ids that a named owner or a living process keeps. */
  listRoots(): string[] {
    return [...this.#listKept(), ...this.#findLiving("pins").flatMap(readIds)];
  }

  /** Whether this process keeps an object that no named owner does. */
  hasOwnPins(): boolean {
    if (this.#pinned.size === 0) return false;
    const kept = new Set(this.#listKept());
    return [...this.#pinned].some((id) => !kept.has(id));
  }

  /** Whether a process has ended without closing the store, as after a kill. */
  hasAbandonedMarkers(): boolean {
    const count = listNames(this.#processes).length;
    const markers = Object.keys(MARKER_LIFE_MS) as Marker[];
    return markers.flatMap((marker) => this.#findLiving(marker)).length < count;
  }

  /**
   * Any number may write at once, but not beside a collector, which could erase an object that a writer has just found
   * to be there. Each side puts up its marker before it looks for the other's, so they cannot both go ahead.
   */
  async whileWriting<T>(write: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.#createMarker("writing");
    try {
      while (this.#findLiving("collecting").length > 0) await sleep(POLL_MS, undefined, { signal });
      return await write();
    } finally {
      this.#removeMarker("writing");
    }
  }

  /** Gives way to writers. Where they stay busy it does nothing, and leaves the garbage to the last of them. */
  async whileCollecting(collect: () => Promise<void>): Promise<void> {
    for (let attempt = 0; attempt < COLLECT_ATTEMPTS; attempt++) {
      this.#createMarker("collecting");
      try {
        const isAlone = this.#findLiving("writing").length === 0 && this.#findLiving("collecting").length === 1;
        if (isAlone) {
          for (const folder of [this.#folder, this.#named]) removeDrafts(folder);
          return await collect();
        }
      } finally {
        this.#removeMarker("collecting");
      }
      await sleep(POLL_MS * (0.5 + Math.random()));
    }
  }

  #listKept(): string[] {
    return this.list().flatMap((owner) => readIds(this.#ownerFile(owner)));
  }

  #createMarker(marker: Marker): void {
    makePrivateFolder(this.#processes);
    writeFileSync(this.#markerFile(marker), "", { mode: 0o600 });
  }

  #removeMarker(marker: Marker): void {
    rmSync(this.#markerFile(marker), { force: true });
  }

  /** The markers of living processes. Those of the dead are removed. */
  #findLiving(marker: Marker): string[] {
    const living: string[] = [];
    for (const name of listNames(this.#processes).filter((name) => name.endsWith(`.${marker}`))) {
      const file = join(this.#processes, name);
      const [host, pid] = name.split(".");
      const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      const isExpired = age > MARKER_LIFE_MS[marker];
      const hasProcessEnded = host === this.#host && !isRunning(Number(pid));
      if (isExpired || hasProcessEnded) rmSync(file, { force: true });
      else living.push(file);
    }
    return living;
  }

  #markerFile(marker: Marker): string {
    return join(this.#processes, `${this.#self}.${marker}`);
  }

  /** In hex, so that any name is a valid file name on any system. */
  #ownerFile(owner: string): string {
    return join(this.#named, Buffer.from(owner).toString("hex"));
  }
}
