// Pure functions of a run: questions about it, and its simplest changes. A `with…` function gives a changed copy.
import type { Todo } from "../../core/feature-log.ts";
import type { Phrase } from "../../core/language.ts";
import type { Phase } from "../../core/profile.ts";
import { shorten } from "../../core/shorten.ts";
import { type Actor, PHASES_BY_MODE, type Run, type RunFile, type RunQuestion } from "./record.ts";

export type NewRunFields = Pick<Run, "id" | "requirement" | "source" | "product" | "candidates" | "version" | "mode">;

export const createRun = (beginning: NewRunFields): Run => ({
  ...beginning,
  at: Date.now(),
  phase: "discuss",
  state: "active",
  questions: [],
  facts: {},
  files: {},
  refused: [],
  verifications: [],
  evidence: [],
  evidenceFiles: {},
  log: [],
});

export const isUnfinished = (run: Run): boolean => run.phase !== "done" && run.state !== "cancelled";

export const mayWriteFiles = ({ phase }: Run): boolean => phase === "execute" || phase === "verify";

const ORDER: readonly Phase[] = [...PHASES_BY_MODE.normal, "done"];

/** Whether the run is in that phase or past it. */
export const hasReached = ({ phase }: Pick<Run, "phase">, wanted: Phase): boolean =>
  ORDER.indexOf(phase) >= ORDER.indexOf(wanted);

export const findNextPhase = (run: Run): Phase =>
  PHASES_BY_MODE[run.mode].find((phase) => !hasReached(run, phase)) ?? "done";

/** The run's phases, each with how far it has got. */
export function listPhases(run: Run): Todo[] {
  return PHASES_BY_MODE[run.mode].map((phase) => {
    if (phase === run.phase) return { text: phase, status: "doing" };
    return { text: phase, status: hasReached(run, phase) ? "done" : "pending" };
  });
}

export const listOpenQuestions = (run: Run): RunQuestion[] => run.questions.filter(({ open }) => open);

/** The command that verifies the run: the one that the user typed, or else the plan's. */
export const getGoalCommand = (run: Run): string | undefined => run.goal ?? run.approval?.command;

/** The user typed the goal command or saw it at approval, so running it needs no further yes. */
export const hasUserSeenGoal = (run: Run): boolean => run.goal !== undefined || run.approval?.seen === true;

/** The tests whose demands may change, since the user saw them listed in the plan. */
export const listAnnouncedTests = ({ approval }: Run): string[] => (approval?.seen ? approval.testsThatChange : []);

export const listRunFiles = ({ files }: Run, test: (file: RunFile) => unknown): string[] =>
  Object.entries(files).flatMap(([path, file]) => (test(file) ? path : []));

/** Every file that an approved plan has listed, also one that a later plan dropped. */
export const listPlannedFiles = (run: Run): string[] => listRunFiles(run, ({ role }) => role === "planned");

export const listUnapprovedFiles = (run: Run): string[] => listRunFiles(run, ({ unapproved }) => unapproved);

export const isOutput = (run: Run, path: string): boolean => getOwn(run.files, path)?.role === "output";

/** The run with these files' records replaced or, with undefined, forgotten. */
export function withFiles(run: Run, records: readonly (readonly [string, RunFile | undefined])[]): Run {
  if (records.length === 0) return run;
  const files = new Map(Object.entries(run.files));
  for (const [path, record] of records) {
    if (record) files.set(path, record);
    else files.delete(path);
  }
  return { ...run, files: Object.fromEntries(files) };
}

/** What the snapshot store must keep for the run. A run that has ended needs no copy of the whole project. */
export function listStoredIds(run: Run): string[] {
  const { baseline, watching, verifications, evidence, evidenceFiles, delivery } = run;
  const snapshots = isUnfinished(run)
    ? [baseline?.scope, baseline?.snapshot, watching?.snapshot, verifications.at(-1)?.snapshot]
    : [];
  const versions = [
    ...Object.values(run.files).flatMap(({ before, delivered, unapproved }) => [before, delivered, unapproved?.was]),
    ...(delivery?.files.map(({ after }) => after) ?? []),
  ];

  const ids = [
    ...snapshots,
    ...versions.map((version) => version?.hash),
    ...evidence.map(({ copy }) => copy),
    ...Object.values(evidenceFiles),
  ];
  return mergeDistinct(ids.filter((id) => id !== undefined));
}

export const getFactValues = ({ facts }: Run): Record<string, string> =>
  Object.fromEntries(Object.entries(facts).map(([label, { value }]) => [label, value]));

export const runTitle = ({ requirement, source }: Pick<Run, "requirement" | "source">): string =>
  shorten(source ?? requirement.trim().split("\n", 1)[0] ?? "", 80);

const MAX_LOG = 500;

export const withLogEntry = (run: Run, by: Actor, text: Phrase): Run => ({
  ...run,
  log: [...run.log, { at: Date.now(), by, text }].slice(-MAX_LOG),
});

export const withPhase = (run: Run, phase: Phase, by: Actor): Run =>
  run.phase === phase ? run : withLogEntry({ ...run, phase }, by, `${run.phase} → ${phase}`);

/** Looks up a key without the prototype, since keys here are paths and labels, and "constructor" is a possible one. */
export const getOwn = <T>(record: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(record, key) ? record[key] : undefined;

export const mergeDistinct = (...lists: (readonly string[])[]): string[] => [...new Set(lists.flat())];
