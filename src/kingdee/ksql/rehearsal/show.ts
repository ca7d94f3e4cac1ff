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
import type { Cell, Rehearsal, RowChange, ScriptResult } from "./types.ts";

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
/** Text that is empty, spells NULL, has a control character, comma or quote, or starts or ends with a space. */
const NEEDS_QUOTES = /^$|^NULL$|[\p{Cc},`"]|^\s|\s$/u;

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

/** `most` is how many rows, or problems, each list shows. */
export function describeRehearsal(report: RehearsalReport, most: number): BilingualText {
  const { tables } = report.samples;
  const sampleRows = tables.reduce((sum, { rows }) => sum + rows.length, 0);
  const bystanderRows = tables.reduce((sum, { bystanders }) => sum + bystanders.length, 0);
  return joinPhrases([
    m.title(report.repair, sampleRows, bystanderRows),
    ...describeFirstRun(report, most),
    ...describeSecondRun(report.rehearsal, most),
    ...describeRollback(report, most),
    ...listRehearsalGaps(report),
  ]);
}

function describeFirstRun(report: RehearsalReport, most: number): Phrase[] {
  const { repair, created, lookalikes } = report.rehearsal;
  const { changedSamples, bystanders } = judgeRehearsal(report.rehearsal);
  const parts = listProblems(repair, report.folder, most);
  for (const { table, ...counts } of countChanges(report)) {
    const changes = repair.changes.filter((change) => change.table === table && !change.bystander);
    if (changes.length > 0) parts.push(m.tableChanges(table, counts), ...listFirst(changes, most, describeChange));
  }
  if (changedSamples === 0 && ranCompletely(repair)) parts.push(m.nothingChanged);
  for (const { table, rows } of created) parts.push(m.created(table, rows));

  if (bystanders > 0) {
    const changes = repair.changes.filter(({ bystander }) => bystander);
    return [...parts, m.bystandersChanged(bystanders), ...listFirst(changes, most, describeChange)];
  }
  if (ranCompletely(repair)) parts.push(m.bystandersUntouched);
  if (lookalikes.length > 0) parts.push(m.lookalikes(lookalikes));
  return parts;
}

function describeSecondRun(rehearsal: Rehearsal, most: number): Phrase[] {
  if (!rehearsal.secondRun) return [];
  const { failures, changes, rewritten } = rehearsal.secondRun;
  const { repeatable } = judgeRehearsal(rehearsal);
  const parts: Phrase[] = [];
  if (failures[0] && repeatable !== null) parts.push(m.secondRunFails(failures[0].line));
  if (repeatable === true) parts.push(m.repeatable);
  if (repeatable === false) parts.push(m.notRepeatable(changes.length), ...listFirst(changes, most, describeChange));
  if (rewritten.length > 0) parts.push(m.backupRewritten(rewritten));
  return parts;
}

function describeRollback({ rehearsal, folder, rollback: path = "" }: RehearsalReport, most: number): Phrase[] {
  if (!rehearsal.rollback) return [];
  const { changes } = rehearsal.rollback;
  const { restored } = judgeRehearsal(rehearsal);
  const parts = listProblems(rehearsal.rollback, folder, most);
  if (restored === true) parts.push(m.restored(path));
  if (restored === false) parts.push(m.notRestored(path, changes.length), ...listFirst(changes, most, describeChange));
  return parts;
}

const listProblems = ({ failures, skipped }: ScriptResult, folder: string, most: number) =>
  listFirst([...failures, ...skipped], most, (problem) => m.problem(problem, folder));

function listFirst<Item>(items: readonly Item[], most: number, describe: (item: Item) => Phrase): Phrase[] {
  const shown = items.slice(0, most).map(describe);
  return items.length > most ? [...shown, m.more(items.length - most)] : shown;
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
  return NEEDS_QUOTES.test(text) ? JSON.stringify(text) : text;
}

/** Sample rows only: bystanders are counted apart. */
const countChanges = ({ samples, rehearsal }: RehearsalReport) =>
  samples.tables.map(({ name: table }) => {
    const changes = rehearsal.repair.changes.filter((change) => change.table === table && !change.bystander);
    const count = (kind: RowChange["change"]) => changes.filter(({ change }) => change === kind).length;
    return { table, updated: count("updated"), inserted: count("inserted"), deleted: count("deleted") };
  });

export function rehearsalToJson(report: RehearsalReport, language: Language) {
  const { repair, rollback, secondRun, created, lookalikes } = report.rehearsal;
  const { bystanders, repeatable, restored } = judgeRehearsal(report.rehearsal);
  const collectProblems = (kind: "failures" | "skipped") =>
    [...repair[kind], ...(rollback?.[kind] ?? [])].map((problem) => {
      const { path, line, statement } = problem;
      return { path, line, statement, message: localize(m.explain(problem, report.folder), language) };
    });
  return {
    tables: countChanges(report),
    bystanders,
    repeatable,
    restored,
    rows: repair.changes,
    changedAgain: secondRun?.changes ?? [],
    notRestored: rollback?.changes ?? [],
    created,
    lookalikes,
    failures: collectProblems("failures"),
    notRehearsed: collectProblems("skipped"),
    unchecked: listRehearsalGaps(report).map((remark) => localize(remark, language)),
  };
}
