// Runs one hook's program, with the event as JSON on its standard input.
import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import type { Hook } from "../../core/setup/hooks.ts";
import { m as workspace } from "../../workspace/messages.ts";
import { createBoundedOutput } from "../../workspace/output.ts";
import { locateWindowsPowerShell, WINDOWS } from "../../workspace/platform.ts";
import { runProcess } from "../../workspace/process.ts";
import { findProgram } from "../../workspace/programs.ts";

const MAX_STDOUT_BYTES = 4 * 1024 * 1024;

export async function runHookProcess(
  project: Project,
  hook: Hook,
  input: object,
  seconds: number,
  signal: AbortSignal,
) {
  const { base } = hook.file;
  const stdout = createBoundedOutput(MAX_STDOUT_BYTES, project.settings.encoding);
  const { ending, code, output } = await runProcess({
    ...(await findLaunch(project, hook)),
    cwd: base,
    env: { ...buildCommandEnv(project), CLAUDE_PROJECT_DIR: base, KCODE_PROJECT_DIR: project.dir },
    input: `${JSON.stringify(input)}\n`,
    onStdout: (chunk) => stdout.push(chunk),
    encoding: project.settings.encoding,
    timeoutMs: seconds * 1000,
    signal,
  });
  return { ending, code, stdout: stdout.text().trim(), stderr: output.trim() };
}

async function findLaunch(project: Project, { command, args, shell, file: { base } }: Hook) {
  if (args) {
    const fill = (word: string) => word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => base);
    const program = fill(command);
    const file = /[\\/]/.test(program) ? resolve(base, program) : await findProgram(program, project);
    if (!file) throw new Failure("not_found", workspace.noProgram(program));
    return { file, args: args.map(fill) };
  }
  const bash = shell === "powershell" ? undefined : await findBash(project);
  if (bash) return { file: bash, args: ["-c", command] };
  const file = (await findProgram("pwsh", project)) ?? (WINDOWS ? locateWindowsPowerShell(project.env) : undefined);
  if (!file) throw new Failure("not_found", workspace.noProgram("pwsh"));
  // Left to itself, PowerShell turns a program's exit code 2 into 1.
  const script = `$CLAUDE_PROJECT_DIR = $env:CLAUDE_PROJECT_DIR; ${command}\nexit $LASTEXITCODE`;
  return { file, args: ["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", script] };
}

/** On Windows it is Git's, as in Claude Code. The `bash` on the PATH there may be WSL's, which sees other paths. */
async function findBash(project: Project): Promise<string | undefined> {
  if (!WINDOWS) return (await findProgram("bash", project)) ?? "/bin/bash";
  const git = await findProgram("git", project);
  return git && findProgram("bash", { dir: project.dir, env: { PATH: resolve(git, "../../bin") } });
}
