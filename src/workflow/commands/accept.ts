import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { inspectRun } from "../gates/inspect.ts";
import { withAccepted, withUsersOwnEdits } from "../gates/stopped/decide.ts";
import { NO_RUN } from "../run/current.ts";
import { listUnapprovedFiles, mergeDistinct, withLogEntry } from "../run/run.ts";
import { activateRun, showStatus } from "./flow.ts";
import { m } from "./messages.ts";
import { parseTypedPath } from "./options.ts";
import type { KdHandler } from "./table.ts";

const MINE = /(?:^|\s+)--mine(?=\s|$)/;

/**
 * Keeps a change that a gate stopped, for the bytes that the file has now. With `--mine`, it is the user's own edit.
 */
export const handleAccept: KdHandler = async (context, rest, turn) => {
  const { project, store } = context;
  await activateRun(context);
  const [isWaiver, reason] = project.redactor.mask(rest).match(/^--no-evidence(?:\s+(.+))?$/s) ?? [];
  if (isWaiver && !reason) throw new Failure("invalid_call", m.waiverNeedsReason);

  const changed = await store.update(async (stored) => {
    if (reason) return withLogEntry({ ...stored, waiver: reason }, "user", m.waived(reason));

    const { run, weakenedTests } = await inspectRun(context, stored, turn.signal);
    const isMine = MINE.test(rest);
    const named = rest.replace(MINE, "").trim();
    const stopped = mergeDistinct(listUnapprovedFiles(run), isMine ? [] : weakenedTests);
    const paths = named === "--all" || !named ? stopped : findNamed(project.dir, named, stopped);
    if (paths.length === 0) throw new Failure("not_found", m.nothingToAccept(rest, stopped), NO_RUN);
    return isMine ? withUsersOwnEdits(run, paths) : withAccepted(context, run, paths);
  });
  await showStatus(context, turn, changed.log.at(-1)?.text);
};

/**
 * The stopped files that the text names: one path with spaces in it, several paths, or a folder for all below it. Empty
 * where any of the names matches nothing.
 */
function findNamed(dir: string, typed: string, stopped: string[]): string[] {
  const spellings = stopped.map((path) => ({ path, relative: `${toProjectPath(dir, path)}/` }));
  const matching = (spelt: string) => {
    const named = parseTypedPath(dir, spelt);
    return spellings.filter(({ relative }) => relative.startsWith(`${named}/`)).map(({ path }) => path);
  };

  const whole = matching(typed);
  if (whole.length) return whole;
  const each = (typed.match(/"[^"]+"|\S+/g) ?? []).map(matching);
  return each.every((paths) => paths.length) ? mergeDistinct(...each) : [];
}
