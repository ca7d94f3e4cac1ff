import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolResult } from "../../core/tool.ts";
import type { BuildOutcome } from "./execute.ts";
import { m } from "./messages.ts";
import type { BuildFinding, BuildPlan, BuildStep } from "./plan.ts";

const MAX_SHOWN = { error: 30, warning: 5 };
const TAIL_LINES = 40;

export function reportDryRun(plan: BuildPlan, { language }: Project): ToolResult {
  const { tool, notes, findings, missing } = plan;
  const commands = plan.steps.map(formatCommand);
  return {
    text: joinPhrases([m.dryRun, ...commands, ...notes, ...showFindings(findings), missing]),
    summary: m.dryRun,
    data: {
      dryRun: true,
      tool,
      commands,
      ...localizeMessages(plan, language),
      missing: missing && localize(missing, language),
    },
  };
}

export const reportCancellation = ({ clean }: BuildOutcome, serverChanges: Phrase | undefined): ToolResult => ({
  text: joinPhrases([m.cancelled, serverChanges]),
  failed: true,
  unsettled: clean ? undefined : "cleanup_incomplete",
});

export function reportBuild(plan: BuildPlan, outcome: BuildOutcome, { language }: Project): ToolResult {
  const { exitCode, findings, notes, tests, log, compiles, blocked } = outcome;

  // The exit status alone proves nothing, since a project may be set to ignore failing tests.
  const errors = findings.filter(({ severity }) => severity === "error");
  const passed = exitCode === 0 && errors.length === 0 && !tests?.failed;
  const verdict = passed ? m.passed : m.failed(errors.length);
  const testCounts = tests ? m.tests(tests.run, tests.failed, tests.skipped) : passed && m.noTests;
  const summary = joinPhrases([verdict, testCounts], " ");

  // The end of the log is shown only where the errors do not explain the failure.
  const hasLocatedError = errors.some(({ line }) => line);
  const onlyKcodeObjects = exitCode === 0 && errors.length > 0;
  const needsLog = !passed && !hasLocatedError && !onlyKcodeObjects;

  const text = joinPhrases([
    summary,
    ...showFindings(findings),
    ...notes,
    !compiles && m.compilesNothing,
    needsLog && joinPhrases([m.tail, ...log.trimEnd().split("\n").slice(-TAIL_LINES)]),
    blocked && joinPhrases([blocked, !passed && m.buildOutside]),
  ]);

  const commands = outcome.steps.map(formatCommand);
  const content = joinPhrases([text, "", ...commands, "", log]);
  return {
    text,
    summary,
    failed: !passed,
    exitCode: passed ? 0 : exitCode || 1,
    data: { passed, tool: plan.tool, commands, exitCode, tests, ...localizeMessages(outcome, language) },
    evidence: compiles
      ? { kind: "build", file: "build.txt", content, passed, subjects: plan.subjects, inputs: [] }
      : undefined,
  };
}

/** The quoting is only for people to read. Nothing runs this text. */
const formatCommand = ({ file, args }: BuildStep): string =>
  [file, ...args].map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");

const localizeMessages = (
  { findings, notes }: Pick<BuildPlan, "findings" | "notes">,
  language: Project["language"],
) => ({
  findings: findings.map((finding) => ({ ...finding, message: localize(finding.message, language) })),
  notes: notes.map((note) => localize(note, language)),
});

function showFindings(findings: BuildFinding[]): Phrase[] {
  return (["error", "warning"] as const).flatMap((severity) => {
    const all = findings.filter((finding) => finding.severity === severity);
    const shown = all.slice(0, MAX_SHOWN[severity]).map(showFinding);
    return all.length > shown.length ? [...shown, m.more(all.length - shown.length)] : shown;
  });
}

/** For example, "A.cs:12:5: error CS0246: The type could not be found". */
function showFinding({ severity, path, line, column, code, message }: BuildFinding): Phrase {
  const position = [path, line, column].filter(Boolean).join(":");
  const label = code ? `${severity} ${code}:` : `${severity}:`;
  return joinPhrases([position ? `${position}:` : undefined, label, message], " ");
}
