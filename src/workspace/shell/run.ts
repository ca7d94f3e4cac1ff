import { Failure } from "../../core/failure.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { GIT_ENV } from "../git.ts";
import { m } from "../messages.ts";
import { locateWindowsPowerShell, shellKind, WINDOWS } from "../platform.ts";
import { runProcess } from "../process.ts";
import { findProgram, withSafePath } from "../programs.ts";
import { type Wrapper, wrapLaunch } from "../sandbox/backend.ts";
import type { SandboxedResult, SandboxOptions } from "../sandbox/index.ts";

export interface ShellRequest {
  command: string;
  /** It was proved read-only and nobody was asked, so nothing of the project's may run with it. */
  readOnly?: boolean;
  env?: Record<string, string>;
  /** By default, the project's folder. */
  cwd?: string;
  /** A pipeline fails where any part of it fails, so that `npm test | tail` cannot hide a failing test. */
  pipefail?: boolean;
  /** A program and its first arguments. It prepares the place where the command runs, then starts the rest. */
  wrapper?: Wrapper;
  /** Runs it in the sandbox, or throws where there is none. A `wrapper` starts before the sandbox's file rules apply. */
  sandbox?: Omit<SandboxOptions, "wrapper">;
  /** Sees the output as it comes. */
  onOutput?(chunk: Buffer): void;
  signal: AbortSignal;
  timeoutMs: number;
}

// Nobody is there to answer a prompt or to close an editor.
const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };

/** By default git prints a Chinese file name as octal escapes. This is how every version of git hands on a `-c`. */
const plainGitNames = ({ GIT_CONFIG_PARAMETERS: given = "" }: NodeJS.ProcessEnv) => ({
  GIT_CONFIG_PARAMETERS: `'core.quotepath=false' ${given}`.trim(),
});

/** Runs a command line in the project's shell, with none of kcode's credentials. */
export async function runShell(project: Project, request: ShellRequest): Promise<SandboxedResult> {
  const { readOnly = false, cwd = project.dir, wrapper, onOutput, signal, timeoutMs } = request;
  const given = { ...buildCommandEnv(project), ...UNATTENDED, ...plainGitNames(project.env), ...request.env };
  const env = readOnly ? { ...withSafePath(given, project.dir), ...GIT_ENV } : withSafePath(given);

  const buildCall = shellKind(project) === "bash" ? buildBashCall : buildPowerShellCall;
  const call = await buildCall(project, request);
  const { encoding } = project.settings;
  const program = {
    ...call,
    env: { ...env, ...call.env },
    encoding,
    cwd,
    onOutput,
    signal,
    timeoutMs,
    mayLinger: !readOnly,
  };

  if (!request.sandbox) return runProcess({ ...program, ...wrapLaunch(program, wrapper) });
  const { runSandboxed } = await import("../sandbox/index.ts");
  return runSandboxed(project, program, { ...request.sandbox, wrapper });
}

async function buildBashCall({ dir, env }: Project, { command, readOnly, pipefail }: ShellRequest) {
  const file = (await findProgram("bash", { dir, env })) ?? (WINDOWS ? undefined : "/bin/bash");
  if (!file) throw new Failure("not_found", m.noProgram("bash"));

  // With -p, Bash reads no BASH_ENV and imports no functions.
  const options = `${readOnly ? "-p" : ""} ${pipefail ? "-o pipefail" : ""}`;

  // An outer Bash starts the one that runs the command:
  // - Its trap lets it outlast a stopped command and collect it, so that the command's process id is gone at once.
  // - Descriptor 9 stays open in whatever survives a cancellation, which is how kcode notices survivors.
  // - Node's pipes are sockets, on which `> /dev/stderr` fails. `cat` gives the command one real pipe, which also keeps
  //   both streams in order.
  const launcher = `trap : TERM; exec 9>&1 > >(command -p cat) 2>/dev/null; "$0" ${options} -c "$1" bash 2>&1; exit`;
  return { file, args: ["-p", "-c", launcher, file, command], env: {} };
}

// The command travels in a variable, so no quoting can change it and no execution policy applies.
// -EncodedCommand would do the same, but then errors come back as XML. There are no double quotes here, which 5.1 drops.
const POWERSHELL_LAUNCHER = [
  "$ProgressPreference = 'SilentlyContinue'",
  "$OutputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false",
  "$kcodeCommand = $env:KCODE_COMMAND",
  // In 5.1, `(command)`, `$(command)` and `@(command)` succeed whatever the command does, so the last one is unwrapped.
  [
    "while ($kcodeCommand.Contains('(')) {",
    "$kcodeTree = [Management.Automation.Language.Parser]::ParseInput($kcodeCommand, [ref]$null, [ref]$null);",
    "$kcodeLast = @($kcodeTree.EndBlock.Statements)[-1];",
    "$kcodeParts = @($kcodeLast.PipelineElements); $kcodeWrap = $kcodeParts[0].Expression;",
    "$kcodeInner = @($kcodeWrap.Pipeline; $kcodeWrap.SubExpression.Statements) -ne $null;",
    "if ($kcodeParts.Count -ne 1 -or $kcodeInner.Count -ne 1 -or -not $kcodeInner[0].PipelineElements) { break };",
    "$kcodeCommand = $kcodeCommand.Substring(0, $kcodeWrap.Extent.StartOffset) + $kcodeInner[0].Extent.Text +",
    "$kcodeCommand.Substring($kcodeWrap.Extent.EndOffset) }",
  ].join(" "),
  "$kcodeCommand += '' + [char]10 + [char]10 + '$global:kcodeOk = $?'",
  "$env:KCODE_COMMAND = $null",
  "$global:kcodeOk = $true",
  "try { & ([ScriptBlock]::Create($kcodeCommand)) | Out-Default } catch { $kcodeOk = $false; [Console]::Error.WriteLine($_.ToString()) }",
  // In 5.1, a program that writes to a redirected standard error counts as failed, whatever its exit code.
  "if (-not $kcodeOk -and $Error.Count -and $Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { exit $LASTEXITCODE }",
  "if ($kcodeOk) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }",
].join("; ");

async function buildPowerShellCall(project: Project, { command }: ShellRequest) {
  const file = (await findProgram("pwsh", project)) ?? (WINDOWS ? locateWindowsPowerShell(project.env) : undefined);
  if (!file) throw new Failure("not_found", m.noProgram("pwsh"));
  const args = ["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", POWERSHELL_LAUNCHER];
  return { file, args, env: { KCODE_COMMAND: command } };
}
