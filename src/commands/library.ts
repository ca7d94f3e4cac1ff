// The commands as `kcode commands` and the library's `Command` show them, outside any conversation.
import { isAbsolute } from "node:path";
import { Failure } from "../core/failure.ts";
import { localize } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { findAgent } from "./agents/load.ts";
import { listHints, type PromptCommand } from "./command.ts";
import { m } from "./messages.ts";
import { findCommand, listCommands } from "./registry.ts";
import { openSetup, type Setup } from "./setup.ts";
import { formatSourcePath, type LoadProblem } from "./sources/layers.ts";

/** A prompt command, as programs see it. */
export interface PublicCommand {
  name: string;
  description?: string;
  agent?: string;
  /** As `provider/model`. */
  model?: string;
  mcp?: boolean;
  /** For an MCP prompt, reading this asks the server, with `$1`, `$2`… as the values. */
  template: Promise<string> | string;
  subtask?: boolean;
  hints: string[];
  argumentHint?: string;
  /** `builtin`, `mcp:<server>` or a file's path. */
  source: string;
}

/** A survey also says which servers fail, so it gives them time to start. */
const SERVER_WAIT_MS = 3000;

/** Every command that can be run, and what is wrong with the others. `reserved` are the control commands' names. */
export function surveyCommands(project: Project, reserved: readonly string[]) {
  return withSetup(project, async (setup, problems) => {
    await Promise.all(setup.servers.map((server) => server.settle(SERVER_WAIT_MS)));
    const [all, agents] = await Promise.all([listCommands(setup), setup.agents()]);
    for (const { name, source: path, agent } of all) {
      if (reserved.includes(name)) problems.push({ path, message: m.reserved(name) });
      else if (agent && !findAgent(agents, agent)) problems.push({ path, message: m.missingAgent(name, agent) });
    }
    const sorted = problems.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    return { commands: all.filter(({ name }) => !reserved.includes(name)), problems: sorted };
  });
}

export async function getCommand(project: Project, name: string): Promise<PublicCommand | undefined> {
  const command = await withSetup(project, (setup) => findCommand(setup, name));
  return command && toPublicCommand(command, project);
}

export function toPublicCommand(command: PromptCommand, project: Project): PublicCommand {
  const { name, description, agent, model, subtask, argumentHint, source } = command;
  const properties = {
    name,
    description: description && localize(description, project.language),
    agent,
    model: model?.name,
    mcp: "prompt" in command || undefined,
    subtask,
    hints: listHints(command),
    argumentHint,
    source: isAbsolute(source) ? formatSourcePath(project.dir, source) : source,
  };
  if ("template" in command) return { ...properties, template: command.template };

  let asked: Promise<string> | undefined;
  const get = () => {
    asked ??= fetchServerTemplate(project, name);
    return asked;
  };
  // The property is not enumerable, or else copying or printing the command would start its server.
  return Object.defineProperty(properties, "template", { get }) as PublicCommand;
}

const fetchServerTemplate = (project: Project, name: string) =>
  withSetup(project, async (setup) => {
    const command = await findCommand(setup, name);
    if (!command || !("prompt" in command)) throw new Failure("unknown_command");
    const values = command.prompt.parameters.map((parameter, index) => [parameter.name, `$${index + 1}`]);
    return (await command.prompt.get(Object.fromEntries(values))).text;
  });

async function withSetup<T>(project: Project, work: (setup: Setup, problems: LoadProblem[]) => Promise<T>): Promise<T> {
  const problems: LoadProblem[] = [];
  const setup = await openSetup(project, (problem) => problems.push(problem));
  return work(setup, problems).finally(setup.close);
}
