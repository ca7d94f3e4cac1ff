// The report's tables.
import type { Phrase } from "../../core/language.ts";
import type { FactLabel } from "../../core/profile.ts";
import { getLabelTitle } from "../facts/labels.ts";
import { formatLocalTime, listBriefly } from "../run/format.ts";
import type { Delivery, Run } from "../run/record.ts";
import { mergeDistinct } from "../run/run.ts";
import { escapeInline, toCodeSpan, toMarkdownTable } from "./markdown.ts";
import { m } from "./messages.ts";

export type Translate = (phrase: Phrase) => string;

type EvidenceEntry = Run["evidence"][number];

export const tabulate = (t: Translate, heads: Phrase[], rows: Phrase[][]): string =>
  toMarkdownTable(
    heads.map(t),
    rows.map((row) => row.map(t)),
  );

export function tabulateFiles(t: Translate, { files }: Delivery): string {
  const describe = ({ before, after }: Delivery["files"][number]) => {
    if (!before) return m.changes.added;
    return after ? m.changes.changed : m.changes.deleted;
  };
  const rows = files.map((file) => [
    toCodeSpan(file.path),
    describe(file),
    file.added + file.removed ? `+${file.added} −${file.removed}` : "",
  ]);
  return tabulate(t, [m.file, m.change, m.lines], rows);
}

export function tabulateFacts(t: Translate, labels: readonly FactLabel[], { facts, questions }: Run): string {
  const stated = Object.entries(facts).map(([label, { value, by }]) => [
    getLabelTitle(labels, label),
    escapeInline(value),
    m.source(by),
  ]);
  const answered = questions.flatMap(({ label, question, answer }) =>
    !label && answer ? [[escapeInline(question), escapeInline(answer), m.source("user")]] : [],
  );
  return tabulate(t, [m.fact, m.value, m.by], [...stated, ...answered]);
}

export function tabulateEvidence(t: Translate, { verifications, evidence }: Run): string {
  const link = (file: string) => `[${file}](evidence/${file})`;
  // A tool that was the goal has its row among the verifications.
  const findGoal = ({ tool, at }: EvidenceEntry) =>
    verifications.find((goal) => goal.by === "kcode" && goal.at >= at && goal.command.split(/\s/, 1)[0] === tool);

  // Look-ups of one tool with one result share a row.
  const lookUps = new Map<string, EvidenceEntry>();
  for (const entry of evidence.filter((entry) => !findGoal(entry))) {
    const key = [entry.tool, entry.file, entry.passed].join("\n");
    lookUps.set(key, { ...entry, subjects: mergeDistinct(lookUps.get(key)?.subjects ?? [], entry.subjects) });
  }
  const rows = [
    ...verifications.map((goal) => {
      const outputs = [goal, ...evidence.filter((entry) => findGoal(entry) === goal)].map(({ file }) => link(file));
      const cells = [
        toCodeSpan(goal.command),
        m.status(goal.exitCode),
        m.ranBy[goal.by],
        mergeDistinct(outputs).join(", "),
      ];
      return { at: goal.at, cells };
    }),
    ...[...lookUps.values()].map(({ at, tool, subjects, passed, file }) => ({
      at,
      cells: [`${toCodeSpan(tool)} ${escapeInline(listBriefly(subjects))}`, m.status(passed), "kcode", link(file)],
    })),
  ];
  const sorted = rows.sort((a, b) => a.at - b.at).map(({ at, cells }) => [formatLocalTime(at), ...cells]);
  return tabulate(t, [m.when, m.what, m.result, m.checkedBy, m.output], sorted);
}
