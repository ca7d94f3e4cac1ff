import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import { inspectRun } from "../gates/inspect.ts";
import { withAccepted, withUsersOwnEdits } from "../gates/stopped/decide.ts";
import { NO_RUN } from "../run/current.ts";
import type { Run } from "../run/record.ts";
import { listUnapprovedFiles, mergeDistinct, withLogEntry } from "../run/run.ts";
import type { KdHandler } from "./dispatch.ts";
import { activateRun, showStatus } from "./flow.ts";
import { m } from "./messages.ts";

const MINE = /(?:^|\s+)--mine(?=\s|$)/;

/** Keeps a change that a gate stopped, for the bytes that the file has now. With `--mine`, it is the user's own edit. */
export const handleAccept: KdHandler = async (context, rest, turn) => {
  const { project, store } = context;
  await activateRun(context);
  const [waives, reason] = project.redactor.mask(rest).match(/^--no-evidence(?:\s+(.+))?$/s) ?? [];
  if (waives && !reason) throw new Failure("invalid_call", m.waiverNeedsReason);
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
  await showStatus(context, turn, lastLogged(changed));
};

const lastLogged = ({ log }: Run): Phrase | undefined => log.at(-1)?.text;

/** One path with spaces, several paths, or a folder for all that is below it. None, where any of them names nothing. */
function findNamed(dir: string, typed: string, stopped: string[]): string[] {
  const spellings = stopped.map((path) => ({ path, relative: `${toProjectPath(dir, path)}/` }));
  const matching = (spelt: string) => {
    const named = toProjectPath(dir, spelt.replace(/^["']|["']$/g, "").replaceAll("\\", "/"));
    return spellings.filter(({ relative }) => relative.startsWith(`${named}/`)).map(({ path }) => path);
  };
  const whole = matching(typed);
  if (whole.length) return whole;
  const each = (typed.match(/"[^"]+"|\S+/g) ?? []).map(matching);
  return each.every((paths) => paths.length) ? mergeDistinct(...each) : [];
}
