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
  if (command.length > MAX_COMMAND_CHARS || /[^\P{Cc}\n\t]/u.test(command)) return undefined;
  const dialect = await loadDialect(project);
  const steps = dialect.parse(command, env);
  return steps?.length && steps.length <= MAX_STEPS ? { dialect, steps } : undefined;
}

async function judgeSteps(dialect: ShellDialect, steps: ShellStep[], start: ShellContext) {
  const unproven: string[][] = [];
  const parts: string[] = [];
  let { cwd } = start;
  let pipeline: ShellStep[] = [];
  let certain = true;
  for (const [index, step] of steps.entries()) {
    if (step.joiner !== "|") pipeline = [];
    const proof = await dialect.prove(step, { ...start, cwd }, pipeline);
    certain = step.joiner === ";" || (certain && step.joiner === "&&");
    if (proof?.cwd && !settlesFolder(step, steps.slice(index + 1), certain)) return undefined;
    certain &&= proof?.cwd !== undefined;
    if (proof?.dependsOnFiles && unproven.length) return undefined;
    const source = proof?.source ?? (step.input === undefined ? dialect.call(step.words) : undefined);
    if (source === undefined) return undefined;
    if (!proof) unproven.push(step.words.map(({ text }) => text));
    parts.push(...(index ? [step.joiner] : []), source, ...step.redirects);
    cwd = proof?.cwd ?? cwd;
    pipeline.push(step);
  }
  return { unproven, script: parts.join(" ") };
}

/** Later paths are judged from a `cd`'s folder, so it must happen in this shell, and before any of them is used. */
function settlesFolder({ joiner }: ShellStep, later: ShellStep[], certain: boolean): boolean {
  const skippedWithIt = joiner === "&&" && later.every((step) => step.joiner === "&&" || step.joiner === "|");
  return (certain || skippedWithIt) && later[0]?.joiner !== "|";
}
