// Tells the model's files from the user's, in a run or outside one, so that metadata which the model made up is no
// evidence.
//
// A file that kcode sees the model write is known by the hash of its contents, whatever it is later called. A command
// can also write where kcode does not look, such as an ignored folder. So the time of each command is recorded too, and
// a file that last changed during one is taken for the model's.
import { appendFile, mkdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { writeAtomic } from "../../core/atomic.ts";
import { ifMissing } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { parseJson } from "../../core/records.ts";
import { arr, bool, compile, num, obj, opt, type Static, str } from "../../core/schema.ts";
import { onlyLooks, type ToolCall, type ToolResult } from "../../core/tool.ts";
import { findBackgroundEnd, isAnythingLeftRunning } from "../../workspace/process-tree.ts";
import { readFromDisk } from "../../workspace/snapshots/version.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";

const FORMAT_VERSION = 1;

const ENTRY = obj(
  {
    fingerprints: opt(arr(str())),
    /** `indirect` marks a build or a read-only command, and `goal` the goal command as kcode runs it. */
    command: opt(obj({ from: num(), to: num(), indirect: opt(bool()), goal: opt(bool()) })),
  },
  { open: true },
);

export type AuthorshipEntry = Static<typeof ENTRY>;

interface AuthorshipContext {
  project: Project;
  session: { authored: AuthorshipEntry[]; inBackgroundSince?: number };
}

/** Past this, the older half of the record is forgotten. */
const MAX_BYTES = 8 * 1024 * 1024;
/** The clock that stamps files runs a few milliseconds behind the program's. */
const CLOCK_SLACK_MS = 10;

/**
 * A build copies the SDK's libraries into its output. Those copies must still count as evidence after the goal command
 * has run.
 */
const LIBRARY = /\.(?:jar|dll)$/i;

export const runsCode = ({ needs }: ToolCall): boolean =>
  needs.some((need) => !onlyLooks(need) && need.kind !== "write");

/** Makes one of the model's calls, and notes what it wrote and when it ran a command. */
export async function trackModelCall(
  context: AuthorshipContext,
  call: ToolCall,
  next: (call: ToolCall) => Promise<ToolResult>,
): Promise<ToolResult> {
  // The tool itself is wrapped, so that what the user saves while being asked for a yes stays theirs.
  const run: ToolCall["tool"]["run"] = async (args, caller) => {
    const indirect = await isIndirect(context, call);
    await recordBackground(context);
    const from = Date.now();
    try {
      return await call.tool.run(args, caller);
    } finally {
      const to = Date.now();
      await recordAuthorship(context, [{ command: { from, to, indirect } }]);
      if (isAnythingLeftRunning()) context.session.inBackgroundSince ??= to;
    }
  };

  const result = await next(runsCode(call) ? { ...call, tool: { ...call.tool, run } } : call);
  const fingerprints = (result.changed ?? []).flatMap(
    (path) => readFromDisk(resolve(context.project.dir, path))?.version.hash ?? [],
  );
  if (fingerprints.length) await recordAuthorship(context, [{ fingerprints }]);
  return result;
}

/** The goal command runs the model's code, which can write whatever the model could. */
export async function trackGoalCommand<T>(context: AuthorshipContext, work: () => Promise<T>): Promise<T> {
  const from = Date.now();
  try {
    return await work();
  } finally {
    await recordAuthorship(context, [{ command: { from, to: Date.now(), indirect: true, goal: true } }]);
  }
}

/** What a command left in the background is that command still. This adds the time that it has run since. */
export async function recordBackground(context: AuthorshipContext): Promise<void> {
  const from = context.session.inBackgroundSince;
  if (from === undefined) return;
  const to = findBackgroundEnd() ?? Date.now();
  context.session.inBackgroundSince = isAnythingLeftRunning() ? to : undefined;
  await recordAuthorship(context, [{ command: { from, to, indirect: true } }]);
}

export async function recordAuthorship(
  { project, session }: AuthorshipContext,
  entries: AuthorshipEntry[],
): Promise<void> {
  if (entries.length === 0) return;
  session.authored.push(...entries);
  const file = recordFile(project);
  const rows = entries.map((entry) => `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...entry })}\n`);
  await mkdir(project.stateDir, { recursive: true, mode: 0o700 });
  await appendFile(file, rows.join(""), { mode: 0o600 });
  if ((await stat(file)).size <= MAX_BYTES) return;
  const text = await readFile(file, "utf8");
  await writeAtomic(file, text.slice(text.indexOf("\n", text.length / 2) + 1), 0o600);
}

/** Those of the files that the model may have written. One is the user's again once they replace its contents. */
export async function listWrittenByModel(context: AuthorshipContext, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  await recordBackground(context);
  const entries = [await readEntries(context.project), context.session.authored].flatMap(sinceFirstWork);
  const fingerprints = new Set(entries.flatMap((entry) => entry.fingerprints ?? []));
  const commands = entries.flatMap((entry) => entry.command ?? []);
  return paths.filter((path) => {
    const file = resolve(context.project.dir, path);
    const info = tryStat(file);
    if (!info) return false;

    const suspects = LIBRARY.test(path) ? commands.filter(({ goal }) => !goal) : commands;
    const duringCommand = (at: number) => suspects.some(({ from, to }) => at + CLOCK_SLACK_MS >= from && at <= to);
    // `chmod` moves only the first of these times, and `touch` can set only the second.
    if (duringCommand(info.ctimeMs) || duringCommand(info.mtimeMs)) return true;
    return fingerprints.size > 0 && fingerprints.has(readFromDisk(file)?.version.hash ?? "");
  });
}

const recordFile = ({ stateDir }: Project) => join(stateDir, "authorship.jsonl");

const isDirectWork = ({ command }: AuthorshipEntry) => !command?.indirect;

/**
 * Until the model has written something, a build can only produce the user's own code, so earlier entries are dropped.
 */
function sinceFirstWork(entries: AuthorshipEntry[]): AuthorshipEntry[] {
  const first = entries.findIndex(isDirectWork);
  return first < 0 ? [] : entries.slice(first);
}

/** A line that was cut short, as by a full disk, is skipped. */
async function readEntries(project: Project): Promise<AuthorshipEntry[]> {
  const text = (await readFile(recordFile(project), "utf8").catch(ifMissing)) ?? "";
  const validator = compile(ENTRY);
  return text.split("\n").flatMap((row) => {
    const checked = validator.validate(parseJson(row));
    return checked.ok ? checked.value : [];
  });
}

/** Whether a call only builds the project or reads. That matters only before the model's first direct work. */
async function isIndirect({ project, session }: AuthorshipContext, call: ToolCall): Promise<boolean> {
  if (session.authored.some(isDirectWork)) return false;
  for (const need of call.needs) {
    if (need.kind === "read" || need.kind === "build") continue;
    if (need.kind !== "shell") return false;
    const { isReadOnlyCommand } = await import("../../workspace/shell/judge.ts");
    if (!(await isReadOnlyCommand(project, need.command, call))) return false;
  }
  return true;
}
