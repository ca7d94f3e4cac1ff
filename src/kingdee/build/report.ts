import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolResult } from "../../core/tool.ts";
import type { BuildOutcome } from "./execute.ts";
import { m } from "./messages.ts";
import type { BuildFinding, BuildPlan, BuildStep } from "./plan.ts";

const SHOWN = { error: 30, warning: 5 };
const TAIL_LINES = 40;

export function reportDryRun(plan: BuildPlan, { language }: Project): ToolResult {
  const { tool, notes, findings, missing } = plan;
  const commands = plan.steps.map(commandLine);
  return {
    text: joinPhrases([m.dryRun, ...commands, ...notes, ...showFindings(findings), missing]),
    summary: m.dryRun,
    data: {
      dryRun: true,
      tool,
      commands,
      ...inLanguage(plan, language),
      missing: missing && localize(missing, language),
    },
  };
}

export function reportBuild(plan: BuildPlan, outcome: BuildOutcome, { language }: Project): ToolResult {
  const { exitCode, findings, notes, tests, log, compiles, blocked } = outcome;
  if (outcome.cancelled)
    return { text: m.cancelled, failed: true, unsettled: outcome.clean ? undefined : "cleanup_incomplete" };
  // The exit status alone proves nothing: a project may be set to ignore failing tests.
  const errors = findings.filter(({ severity }) => severity === "error");
  const passed = exitCode === 0 && !errors.length && !tests?.failed;
  const summary = joinPhrases(
    [
      passed ? m.passed : m.failed(errors.length),
      tests ? m.tests(tests.run, tests.failed, tests.skipped) : passed && m.noTests,
    ],
    " ",
  );
  const explained = passed || errors.some(({ line }) => line) || (exitCode === 0 && errors.length > 0);
  const tail = !explained && joinPhrases([m.tail, ...log.trimEnd().split("\n").slice(-TAIL_LINES)]);
  const refusal = blocked && joinPhrases([blocked, !passed && m.buildOutside]);
  const text = joinPhrases([
    summary,
    ...showFindings(findings),
    ...notes,
    !compiles && m.compilesNothing,
    tail,
    refusal,
  ]);
  const commands = outcome.steps.map(commandLine);
  const content = joinPhrases([text, "", ...commands, "", log]);
  return {
    text,
    summary,
    failed: !passed,
    exitCode: passed ? 0 : exitCode || 1,
    data: { passed, tool: plan.tool, commands, exitCode, tests, ...inLanguage(outcome, language) },
    evidence: compiles
      ? { kind: "build", file: "build.txt", content, passed, subjects: plan.subjects, inputs: [] }
      : undefined,
  };
}

/** For people to read. Nothing runs this text. */
const commandLine = ({ file, args }: BuildStep): string =>
  [file, ...args].map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");

const inLanguage = ({ findings, notes }: Pick<BuildPlan, "findings" | "notes">, language: Project["language"]) => ({
  findings: findings.map((finding) => ({ ...finding, message: localize(finding.message, language) })),
  notes: notes.map((note) => localize(note, language)),
});

function showFindings(findings: BuildFinding[]): Phrase[] {
  return (["error", "warning"] as const).flatMap((severity) => {
    const all = findings.filter((finding) => finding.severity === severity);
    const shown = all.slice(0, SHOWN[severity]).map(({ path, line, column, code, message }) => {
      const place = [path, line, column].filter(Boolean).join(":");
      return joinPhrases(
        [place ? `${place}:` : undefined, code ? `${severity} ${code}:` : `${severity}:`, message],
        " ",
      );
    });
    return all.length > shown.length ? [...shown, m.more(all.length - shown.length)] : shown;
  });
}
