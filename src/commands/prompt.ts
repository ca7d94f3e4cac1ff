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
export function buildCommandPrompt(
  command: PromptCommand,
  args: CommandArguments,
  host: Host,
  signal: AbortSignal,
  agent: Agent,
): Promise<Prompt> {
  if ("prompt" in command) return fetchFromServer(command, args, host, signal);
  return buildFromTemplate(command, args, host, signal, agent);
}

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
  for (const piece of pieces) {
    text += typeof piece === "string" ? piece : (await runSpan(piece, host, signal, agent)).output;
  }
  if (gather) text += `\n\n${await gather(args, host, signal)}`;
  if (!text.trim()) throw new Failure("invalid_call", m.emptyPrompt);

  // Only the paths that the template itself names are trusted, so it is expanded once more with no arguments.
  const trustedPaths = usersOwn ? expandTemplate(template, parseArguments(""), "bash").files : [];
  return attachFiles(approveInstalledMarkdown(trustedPaths, host), { text }, files, signal);
}

/** Lets the user's own commands attach, unasked, the Markdown installed with them, such as `@~/.claude/kit/plan.md`. */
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
 * Runs a template's shell command. One that could change something is held to the agent's limits.
 * A non-zero exit gives its output, since a failing test is often what the prompt is about. A command that never ended throws.
 */
export async function runSpan(span: ShellSpan, host: Host, signal: AbortSignal, agent?: Agent) {
  const { command, env, evaluatingSource } = span;
  const { isReadOnlyCommand } = await import("../workspace/shell/judge.ts");
  const needsJudging = Boolean(evaluatingSource || agent?.guard);
  const isReadOnly = needsJudging && (await isReadOnlyCommand(host.project, command, { env, signal }));
  if (evaluatingSource && !isReadOnly) throw new Failure("invalid_input", m.argumentAsCode(evaluatingSource));

  const caller = { origin: "kcode", signal, env } as const;
  const outcome = await host.callTool("bash", { command }, caller, isReadOnly ? undefined : agent);
  const { reason, text, summary, data, exitCode } = outcome;
  signal.throwIfAborted();
  if (reason || exitCode === undefined) throw new Failure(reason ?? "tool_failed", summary ?? text);

  if (exitCode !== 0) return { failed: true, output: localize(text, "en") };
  return { failed: false, output: (data as { output: string }).output.trimEnd() };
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
