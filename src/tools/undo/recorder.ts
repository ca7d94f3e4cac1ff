// Copies files round each write and each command, and notes in the conversation's log what changed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { toFailure } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import type { Guard, ToolCall, ToolContext, ToolResult } from "../../core/tool.ts";
import { isPrivate, locate } from "../../workspace/locate.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import type { SnapshotStore, Watched } from "../../workspace/snapshots/store.ts";
import { type FileChange, isSameVersion } from "../../workspace/snapshots/version.ts";
import { splitPath } from "../../workspace/tree/walk.ts";
import { m as tools } from "../messages.ts";
import { findLostIgnoredFiles } from "./ignored.ts";
import { m } from "./messages.ts";
import { appendEntry, type Effects, listAllChanges, nameOwner } from "./record.ts";
import { CommandWatcher } from "./watcher.ts";

type Work = () => Promise<ToolResult>;

/** A command that has started, and whose second snapshot has not been taken yet. */
interface RunningCommand {
  /** The snapshot of the ignored files before it. It is absent where that failed. */
  ignoredBefore?: string;
  onChanges(changes: FileChange[]): void;
}

export class ChangeRecorder {
  readonly #host: Host;
  #watcher: CommandWatcher | undefined;
  readonly #running: RunningCommand[] = [];
  #latestSnapshot: string | undefined;
  #hasWarned = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** The tool itself is wrapped, inside the other guards, so that nothing is copied for a call that is denied. */
  async guard(call: ToolCall, next: Parameters<Guard>[1]): Promise<ToolResult> {
    const isWrite = call.needs.every(({ kind }) => kind === "write" || kind === "read");
    let changes: FileChange[] | undefined;
    const run = (args: unknown, context: ToolContext) => {
      const work = () => call.tool.run(args, context);
      if (isWrite) return this.#recordWrite(call, work);
      if (context.clearance?.readOnly) return work();
      return this.#recordCommand(context, work, (seen) => {
        changes = seen;
      });
    };
    const result = await next({ ...call, tool: { ...call.tool, run } });
    if (!changes) return result;
    // An empty list says that the command was watched and changed nothing.
    if (changes.length === 0) return { changed: [], ...result };
    const { withChanges } = await import("./diff.ts");
    return withChanges(this.#host.project, result, changes);
  }

  async #recordWrite({ needs }: ToolCall, work: Work): Promise<ToolResult> {
    const { project } = this.#host;
    const store = await openSnapshots(project);
    const spelt = needs.flatMap((need) => (need.kind === "write" ? need.path : []));
    const paths = await Promise.all(spelt.map(async (path) => (await locate(project.dir, path)).path));
    const madeFolders = paths.flatMap((path) => listMissingFolders(project.dir, path));

    const before = await store.capture(paths).catch((error) => this.#giveUp(error));
    const result = await work();
    const after = before && (await store.capture(paths).catch((error) => this.#giveUp(error)));
    if (!after) {
      appendEntry(this.#host.conversation(), { event: "started" });
      return result;
    }

    const changes = paths
      .map((path, index) => ({ path, before: before[index] ?? null, after: after[index] ?? null }))
      .filter((change) => !isSameVersion(change.before, change.after));
    if (changes.length > 0) await this.#record(store, "wrote", { changes, madeFolders, removedFolders: [] });
    return result;
  }

  async #recordCommand(context: ToolContext, work: Work, onChanges: (changes: FileChange[]) => void) {
    const store = await openSnapshots(this.#host.project);
    if (!this.#watcher) {
      this.#watcher = new CommandWatcher(store);
      store.onWatched((watched) => this.#onWatched(store, watched));
    }

    const command: RunningCommand = { onChanges };
    let running: Promise<ToolResult> | undefined;
    const start = () => {
      appendEntry(this.#host.conversation(), { event: "started" });
      running = work();
      return running;
    };
    try {
      await this.#watcher.watch(context, async () => {
        command.ignoredBefore = await store.takeIgnored().catch((error) => this.#giveUp(error));
        this.#running.push(command);
        return start();
      });
    } catch (error) {
      if (this.#running.includes(command)) this.#running.splice(this.#running.indexOf(command), 1);
      if (!running && context.signal.aborted) return { text: tools.cancelled, failed: true };
      // A command that cannot be undone still runs: the user has allowed it.
      this.#giveUp(error);
    }
    return running ?? start();
  }

  async #onWatched(store: SnapshotStore, watched: Watched): Promise<void> {
    // The gates watch read-only commands too. Whatever changes during one of those is the user's work.
    const command = this.#running.shift();
    if (!command) return;

    const { project } = this.#host;
    const isProjectFile = (path: string) => !path.startsWith(".git/") && !isPrivate(project, join(project.dir, path));
    const changes = watched.changes.filter(({ path }) => isProjectFile(path));
    const lost = await this.#findLost(store, command, changes);
    this.#latestSnapshot = watched.after;

    // Builds and tests rewrite ignored files all the time, so the command's line shows only those that are gone.
    command.onChanges([...changes, ...lost.filter(({ after }) => after === null)]);
    await this.#record(store, "ended", {
      changes: [...changes, ...lost],
      madeFolders: watched.madeFolders.filter(isProjectFile),
      removedFolders: watched.removedFolders.filter(isProjectFile),
    });
  }

  async #findLost(store: SnapshotStore, { ignoredBefore }: RunningCommand, known: FileChange[]): Promise<FileChange[]> {
    if (!ignoredBefore) return [];
    const lost = await findLostIgnoredFiles(this.#host.project, store, ignoredBefore).catch((error) =>
      this.#giveUp(error),
    );
    const knownPaths = new Set(known.map(({ path }) => path));
    return lost?.filter(({ path }) => !knownPaths.has(path)) ?? [];
  }

  async #record(store: SnapshotStore, event: "wrote" | "ended", effects: Effects): Promise<void> {
    const log = this.#host.conversation();
    if (log.kept) {
      const versions = [...listAllChanges(log), ...effects.changes].flatMap(({ before, after }) => [before, after]);
      const hashes = versions.flatMap((version) => version?.hash ?? []);
      // With the last snapshot kept, the next process copies only what has changed since.
      const ids = this.#latestSnapshot ? [...hashes, this.#latestSnapshot] : hashes;
      await store.keep(nameOwner(log.id), ids).catch((error) => this.#giveUp(error));
    }
    appendEntry(log, { event, ...effects });
  }

  #giveUp(error: unknown): undefined {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    this.#host.emit({ type: "notice", level: "warning", message: m.cannotRecord(toFailure(error).text) });
  }
}

/** The folders that writing this file will make. */
function listMissingFolders(dir: string, path: string): string[] {
  const [folder] = splitPath(path);
  if (!folder || existsSync(join(dir, folder))) return [];
  return [...listMissingFolders(dir, folder.slice(0, -1)), folder];
}
