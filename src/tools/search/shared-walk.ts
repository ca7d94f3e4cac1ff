// A model often asks for several searches in one reply, and each would read every file. So searches that start
// together share one walk for any of their patterns, and each then looks only at the few files that it found.
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/failure.ts";
import { ripgrepFiles } from "../../workspace/ripgrep.ts";

interface Walk {
  patterns: string[];
  candidates: Promise<string[] | undefined>;
}

/** The calls of one reply pass their guards within this time of one another. */
const GATHER_MS = 2;
/** More names than this may not fit on a Windows command line. */
const MAX_NAME_CHARACTERS = 16_000;

/** Walks that have not started yet. The first key is the execution's signal, so that no conversation waits for another. */
const gathering = new WeakMap<AbortSignal, Map<string, Walk>>();

/**
 * Some files below `cwd`, among which are all that match one of `patterns`. Each pattern is an option such as
 * `--regexp=total`. Undefined where the search must walk by itself: it is alone, or too many files were found.
 */
export function joinSharedWalk(options: string[], patterns: string[], cwd: string, signal: AbortSignal) {
  const walks = gathering.get(signal) ?? new Map<string, Walk>();
  gathering.set(signal, walks);
  const key = JSON.stringify([cwd, options]);
  const joined = walks.get(key);
  if (joined) {
    joined.patterns.push(...patterns);
    return joined.candidates;
  }

  const all = [...patterns];
  const walk = async () => {
    await sleep(GATHER_MS);
    walks.delete(key);
    if (all.length === patterns.length) return undefined;
    const files = await ripgrepFiles([...options, ...all, "-l"], cwd, signal).catch((error) => {
      // One pattern may be no regular expression. Each search then finds out for itself.
      if (!(error instanceof Failure)) throw error;
    });
    return files && files.join(" ./").length <= MAX_NAME_CHARACTERS ? files : undefined;
  };
  const candidates = walk();
  walks.set(key, { patterns: all, candidates });
  return candidates;
}

/**
 * ripgrep joins patterns as text, so an open bracket, a flag or a group's number would reach into its neighbours.
 * A pattern may share a walk if its brackets all close and do not nest: `save\(.*(id|no)` may, and `(?i)save` may not.
 */
const SELF_CONTAINED = /^(?:[^\\()[\]]|\\[^\dgkQ]|\((?![?*])(?:[^\\()[\]]|\\[^\dgkQ])*\)|\[\^?[\w -]+\])*$/;

export const canShareWalk = (pattern: string): boolean => SELF_CONTAINED.test(pattern);
