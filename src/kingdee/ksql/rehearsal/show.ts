import {
  type BilingualText,
  composeText,
  joinPhrases,
  type Language,
  localize,
  type Phrase,
} from "../../../core/language.ts";
import { shorten } from "../../../core/shorten.ts";
import { m } from "./messages.ts";
import type { Samples } from "./samples.ts";
import type { Cell, Rehearsal, RowChange, ScriptResult, StatementProblem } from "./types.ts";

export interface RehearsalReport {
  rehearsal: Rehearsal;
  samples: Samples;
  /** The sample files that the model wrote. */
  inventedSamples: string[];
  /** The paths of the samples and of the two scripts. */
  folder: string;
  repair: string;
  rollback: string | undefined;
}

const MAX_CELL_LENGTH = 60;
const MAX_CELLS_SHOWN = 12;

const ranCompletely = (result: ScriptResult) => result.failures.length + result.skipped.length === 0;

/** `repeatable` and `restored` are null where the rehearsal cannot say. */
export function judgeRehearsal({ repair, secondRun, rollback }: Rehearsal) {
  const bystanders = repair.changes.filter(({ bystander }) => bystander).length;
  const canJudgeRollback = rollback && ranCompletely(repair) && rollback.skipped.length === 0;
  const restored = canJudgeRollback ? ranCompletely(rollback) && rollback.changes.length === 0 : null;
  return {
    changedSamples: repair.changes.length - bystanders,
    bystanders,
    repeatable: secondRun && ranCompletely(repair) ? secondRun.changes.length === 0 : null,
    restored,
    failed: !ranCompletely(repair) || (rollback !== undefined && restored !== true),
  };
}

export function summarizeRehearsal(rehearsal: Rehearsal): BilingualText {
  const { changedSamples, bystanders, repeatable, restored } = judgeRehearsal(rehearsal);
  const { repair, rollback } = rehearsal;
  const skipped = repair.skipped.length + (rollback?.skipped.length ?? 0);
  return joinPhrases(
    [
      repair.failures.length > 0 ? m.summary.failed : m.summary.changed(changedSamples),
      skipped > 0 && m.summary.skipped(skipped),
      bystanders > 0 && m.summary.bystanders(bystanders),
      repeatable === false && m.summary.notRepeatable,
      restored === null ? m.summary.rollbackUnchecked : m.summary.restored(restored),
    ],
    " · ",
  );
}

export function describeRehearsal(subject: RehearsalReport, most: number): BilingualText {
  const { rehearsal, samples, folder } = subject;
  const { repair, created, lookalikes, secondRun, rollback } = rehearsal;
  const { changedSamples, bystanders, repeatable, restored } = judgeRehearsal(rehearsal);
  const listProblems = (problems: readonly StatementProblem[]) => [
    ...problems.slice(0, most).map((problem) => m.problem(problem, folder)),
    problems.length > most && m.more(problems.length - most),
  ];
  const listRows = (changes: readonly RowChange[]) => [
    ...changes.slice(0, most).map(describeChange),
    changes.length > most && m.more(changes.length - most),
  ];
  const sampleRows = samples.tables.reduce((sum, { rows }) => sum + rows.length, 0);
  const added = samples.tables.reduce((sum, table) => sum + table.bystanders.length, 0);
  const [secondFailure] = secondRun?.failures ?? [];
  return joinPhrases([
    m.title(subject.repair, sampleRows, added),
    ...listProblems([...repair.failures, ...repair.skipped]),
    ...countChanges(subject).flatMap(({ table, ...counts }) => {
      const changes = repair.changes.filter((change) => change.table === table && !change.bystander);
      return changes.length > 0 ? [m.tableChanges(table, counts), ...listRows(changes)] : [];
    }),
    changedSamples === 0 && ranCompletely(repair) && m.nothingChanged,
    ...created.map(({ table, rows }) => m.created(table, rows)),
    bystanders > 0 ? m.bystandersChanged(bystanders) : ranCompletely(repair) && m.bystandersUntouched,
    ...listRows(repair.changes.filter(({ bystander }) => bystander)),
    lookalikes.length > 0 && bystanders === 0 && m.lookalikes(lookalikes),
    secondFailure && repeatable !== null && m.secondRunFails(secondFailure.line),
    repeatable === true && m.repeatable,
    ...(repeatable === false && secondRun
      ? [m.notRepeatable(secondRun.changes.length), ...listRows(secondRun.changes)]
      : []),
    secondRun && secondRun.rewritten.length > 0 && m.backupRewritten(secondRun.rewritten),
    ...listProblems([...(rollback?.failures ?? []), ...(rollback?.skipped ?? [])]),
    restored === true && m.restored(subject.rollback ?? ""),
    ...(restored === false && rollback
      ? [m.notRestored(subject.rollback ?? "", rollback.changes.length), ...listRows(rollback.changes)]
      : []),
    ...listRehearsalGaps(subject),
  ]);
}

/** What this rehearsal leaves open, each with the step that would settle it. */
export function listRehearsalGaps({
  rehearsal,
  samples,
  inventedSamples,
  folder,
  rollback,
}: RehearsalReport): Phrase[] {
  return [
    rollback === undefined && m.noRollback,
    rollback !== undefined && judgeRehearsal(rehearsal).restored === null && m.rollbackNotJudged,
    samples.withoutValues.length > 0 && m.withoutValues(samples.withoutValues, folder),
    samples.caseClashes.length > 0 && m.caseClashes(samples.caseClashes),
    inventedSamples.length > 0 && m.inventedSamples(inventedSamples),
    m.notARealDatabase,
  ].filter((remark) => remark !== false);
}

function describeChange({ table, change, row, bystander, cells }: RowChange): Phrase {
  const shown = cells.slice(0, MAX_CELLS_SHOWN).map(({ column, before, after }) => {
    if (change === "updated") return `${column} ${showCell(before)} → ${showCell(after)}`;
    return `${column} ${showCell(before ?? after)}`;
  });
  const values = shown.join(", ") + (cells.length > shown.length ? ", …" : "");
  return composeText((t) => `  ${table} ${showCell(row)} ${t(m.change(change, bystander))}: ${values}`);
}

/** A cell is the customer's text, and must not break the line that shows it. */
function showCell(cell: Cell): string {
  if (cell === null) return "NULL";
  const text = shorten(cell, MAX_CELL_LENGTH);
  return /^$|^NULL$|[\p{Cc},`"]|^\s|\s$/u.test(text) ? JSON.stringify(text) : text;
}

/** Sample rows only: bystanders are counted apart. */
const countChanges = ({ samples, rehearsal }: RehearsalReport) =>
  samples.tables.map(({ name: table }) => {
    const changes = rehearsal.repair.changes.filter((change) => change.table === table && !change.bystander);
    const count = (kind: RowChange["change"]) => changes.filter(({ change }) => change === kind).length;
    return { table, updated: count("updated"), inserted: count("inserted"), deleted: count("deleted") };
  });

export function rehearsalToJson(subject: RehearsalReport, language: Language) {
  const { repair, rollback, secondRun, created, lookalikes } = subject.rehearsal;
  const { bystanders, repeatable, restored } = judgeRehearsal(subject.rehearsal);
  const listProblems = (kind: "failures" | "skipped") =>
    [...repair[kind], ...(rollback?.[kind] ?? [])].map((problem) => {
      const { path, line, statement } = problem;
      return { path, line, statement, message: localize(m.explain(problem, subject.folder), language) };
    });
  return {
    tables: countChanges(subject),
    bystanders,
    repeatable,
    restored,
    rows: repair.changes,
    changedAgain: secondRun?.changes ?? [],
    notRestored: rollback?.changes ?? [],
    created,
    lookalikes,
    failures: listProblems("failures"),
    notRehearsed: listProblems("skipped"),
    unchecked: listRehearsalGaps(subject).map((remark) => localize(remark, language)),
  };
}
