import { isAbsolute } from "node:path";
import { Failure } from "../core/failure.ts";
import type { Agent, Host, Prompt } from "../core/feature.ts";
import { localize } from "../core/language.ts";
import { expandHome, isInside } from "../core/paths.ts";
import { attachFiles } from "../runtime/attach.ts";
import { locate } from "../workspace/locate.ts";
import { shellKind } from "../workspace/platform.ts";
import { describeUsage, type LocalCommand, PROJECT_DIR, type PromptCommand, type ServerCommand } from "./command.ts";
import { m } from "./messages.ts";
import { listUserConfigFolders } from "./sources/layers.ts";
import { type CommandArguments, formatAppendedArguments, getArgument, parseArguments } from "./template/arguments.ts";
import { expandTemplate } from "./template/expand.ts";
import { escapePlaceholders } from "./template/placeholders.ts";
import type { ShellSpan } from "./template/span.ts";

/** What the model is to get for a command and its arguments. */
export const buildCommandPrompt = (
  command: PromptCommand,
  args: CommandArguments,
  host: Host,
  signal: AbortSignal,
  agent: Agent,
): Promise<Prompt> =>
  "prompt" in command
    ? fetchFromServer(command, args, host, signal)
    : buildFromTemplate(command, args, host, signal, agent);

async function buildFromTemplate(
  command: LocalCommand,
  args: CommandArguments,
  host: Host,
  signal: AbortSignal,
  agent: Agent,
) {
  const { gather, usersOwn } = command;
  const template = command.template.replaceAll(PROJECT_DIR, () => escapePlaceholders(host.project.dir));
  const { pieces, files } = expandTemplate(template, args, shellKind(host.project));
  let text = "";
  for (const piece of pieces)
    text += typeof piece === "string" ? piece : (await runSpan(piece, host, signal, agent)).output;
  if (gather) text += `\n\n${await gather(args, host, signal)}`;
  if (!text.trim()) throw new Failure("invalid_call", m.emptyPrompt);
  // A path that came from an argument is not the template's own word.
  const own = usersOwn ? expandTemplate(template, parseArguments(""), "bash").files : [];
  return attachFiles(approveInstalledMarkdown(own, host), { text }, files, signal);
}

/** A kit's commands attach the Markdown that was installed with them, such as `@~/.claude/kit/plan.md`. */
const approveInstalledMarkdown = (paths: readonly string[], host: Host): Host => ({
  ...host,
  async callTool(name, args, caller) {
    const { path } = args as { path: string };
    const { real, secret } = await locate(host.project.dir, path);
    const installed = isAbsolute(path) && listUserConfigFolders(host.project).some((folder) => isInside(folder, path));
    const approved = paths.map(expandHome).includes(path) && installed && real.endsWith(".md") && !secret;
    return host.callTool(name, args, { ...caller, approved });
  },
});

/**
 * A span that could change something is held to the agent's limits.
 * One that exits non-zero, such as a failing test, is often the very point. One that never ended is not.
 */
export async function runSpan(
  { command, env, evaluatingSource: doubtful }: ShellSpan,
  host: Host,
  signal: AbortSignal,
  agent?: Agent,
) {
  const { isReadOnlyCommand } = await import("../workspace/shell/judge.ts");
  const harmless = (doubtful || agent?.guard) && (await isReadOnlyCommand(host.project, command, { env, signal }));
  if (doubtful && !harmless) throw new Failure("invalid_input", m.argumentAsCode(doubtful));
  const caller = { origin: "kcode", signal, env } as const;
  const outcome = await host.callTool("bash", { command }, caller, harmless ? undefined : agent);
  const { reason, text, summary, data, exitCode } = outcome;
  signal.throwIfAborted();
  if (reason || exitCode === undefined) throw new Failure(reason ?? "tool_failed", summary ?? text);
  const failed = exitCode !== 0;
  return { failed, output: failed ? localize(text, "en") : (data as { output: string }).output.trimEnd() };
}

/** The server gets the values, and its text is used as it comes. */
async function fetchFromServer(command: ServerCommand, args: CommandArguments, { project }: Host, signal: AbortSignal) {
  const { parameters, get } = command.prompt;
  const given = parameters.map((parameter, index) => ({
    ...parameter,
    value: getArgument(args, index + 1, parameters.length),
  }));
  const missing = given.find(({ required, value }) => required && !value);
  if (missing) throw new Failure("invalid_call", m.missingArgument(missing.name, command.name, describeUsage(command)));
  const values = Object.fromEntries(given.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  const { text, images } = await get(values, signal);
  return {
    text: project.redactor.maskCredentials(text) + (parameters.length ? "" : formatAppendedArguments(args)),
    images,
  };
}
