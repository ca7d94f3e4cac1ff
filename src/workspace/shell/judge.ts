// Proves that a command line only reads, so that it can run without asking. The line is parsed into plain commands,
// each is checked against a list of known programs and options, and a script is written out from what was checked.
import type { Project } from "../../core/project.ts";
import { shellKind } from "../platform.ts";
import { reshapes } from "./readers.ts";
import type { ShellContext, ShellDialect, ShellStep } from "./step.ts";

export interface Judgement {
  /** The words of each command that is not provably read-only. */
  unproven: string[][];
  /** The line written out again from what was judged. Running this leaves no room for the shell to read it otherwise. */
  script: string;
}

export interface JudgeOptions {
  /** Variables whose values are known: a quoted "$NAME" (in PowerShell, $env:NAME) is judged by its value. */
  env?: Record<string, string>;
  signal?: AbortSignal;
  isFree?: ShellContext["isFree"];
}

const MAX_COMMAND_CHARS = 8000;
const MAX_STEPS = 30;

/** Whether a command line only reads, stays in the project and cannot reach a secrets file. In doubt, false. */
export const isReadOnlyCommand = async (project: Project, command: string, options?: JudgeOptions): Promise<boolean> =>
  (await judgeCommand(project, command, options))?.unproven.length === 0;

/** Undefined where the line is more than a list of plain commands, so that nothing can be said of its parts. */
export async function judgeCommand(
  project: Project,
  command: string,
  options: JudgeOptions = {},
): Promise<Judgement | undefined> {
  const { env, isFree, signal = new AbortController().signal } = options;
  const parsed = await parse(project, command, env);
  if (!parsed) return undefined;
  const { dialect, steps } = parsed;
  const reshaped = steps.some(({ words }) => reshapes(words.map(({ text }) => text)));
  return judgeSteps(dialect, steps, { project, cwd: project.dir, signal, isFree, reshaped });
}

/** The words of each command in a list or pipeline. Undefined where the line holds more, such as `$(…)` or `> file`. */
export const listSimpleCommands = async (
  project: Project,
  command: string,
  { env }: JudgeOptions = {},
): Promise<string[][] | undefined> =>
  (await parse(project, command, env))?.steps.map(({ words }) => words.map(({ text }) => text));

export async function loadDialect(project: Project): Promise<ShellDialect> {
  if (shellKind(project) === "bash") return (await import("./bash.ts")).bashDialect;
  return (await import("./powershell.ts")).powerShellDialect;
}

async function parse(project: Project, command: string, env: Record<string, string> = {}) {
  const hasControlCharacter = /[^\P{Cc}\n\t]/u.test(command);
  if (command.length > MAX_COMMAND_CHARS || hasControlCharacter) return undefined;

  const dialect = await loadDialect(project);
  const steps = dialect.parse(command, env);
  return steps?.length && steps.length <= MAX_STEPS ? { dialect, steps } : undefined;
}

async function judgeSteps(dialect: ShellDialect, steps: ShellStep[], start: ShellContext) {
  const unproven: string[][] = [];
  const parts: string[] = [];
  let { cwd } = start;
  let pipeline: ShellStep[] = [];
  /** Whether the step is sure to run. After `&&` that holds only behind a `cd`, whose failure ends the script. */
  let isSureToRun = true;

  for (const [index, step] of steps.entries()) {
    if (step.joiner !== "|") pipeline = [];
    const proof = await dialect.prove(step, { ...start, cwd }, pipeline);

    isSureToRun = step.joiner === ";" || (isSureToRun && step.joiner === "&&");
    if (proof?.cwd && !settlesFolder(step, steps.slice(index + 1), isSureToRun)) return undefined;
    if (proof?.cwd === undefined) isSureToRun = false;

    // An earlier step that is not read-only could change the files on which this proof rests.
    if (proof?.dependsOnFiles && unproven.length > 0) return undefined;

    const source = proof?.source ?? (step.input === undefined ? dialect.call(step.words) : undefined);
    if (source === undefined) return undefined;
    if (!proof) unproven.push(step.words.map(({ text }) => text));

    if (index > 0) parts.push(step.joiner);
    parts.push(source, ...step.redirects);
    cwd = proof?.cwd ?? cwd;
    pipeline.push(step);
  }
  return { unproven, script: parts.join(" ") };
}

/**
 * Whether the steps after a `cd` are sure to run in its folder, from which their paths are judged. They are in
 * `ls && cd src && cat a`. They are not in `ls && cd src; cat a`, nor in `cd src | cat a`.
 */
function settlesFolder({ joiner }: ShellStep, later: ShellStep[], isSureToRun: boolean): boolean {
  const skippedWithIt = joiner === "&&" && later.every((step) => step.joiner === "&&" || step.joiner === "|");
  return (isSureToRun || skippedWithIt) && later[0]?.joiner !== "|";
}
