import { buildCommandEnv, type Project } from "../../core/project.ts";
import { runProcess } from "../../workspace/process.ts";

/** Runs git or svn in the project, and gives its standard output as exact bytes. */
export async function readProgram(
  project: Project,
  {
    file,
    args,
    cwd = project.dir,
    env,
  }: { file: string; args: readonly string[]; cwd?: string; env?: NodeJS.ProcessEnv },
  signal: AbortSignal,
): Promise<{ ok: boolean; bytes: Buffer; errors: string }> {
  const chunks: Buffer[] = [];
  const { code, output } = await runProcess({
    file,
    args,
    cwd,
    env: { ...buildCommandEnv(project), ...env },
    signal,
    mayLinger: false,
    onStdout: (chunk) => chunks.push(chunk),
  });
  signal.throwIfAborted();
  return { ok: code === 0, bytes: Buffer.concat(chunks), errors: output.trim() };
}
