import { Conversation } from "./app/conversation.ts";
import { getCommand, type PublicCommand, surveyCommands, toPublicCommand } from "./commands/library.ts";
import { openProject, type Project } from "./core/project.ts";

export * as schema from "@earendil-works/pi-schema";
export { type RunOptions, type RunResult, Runtime, type RuntimeOptions } from "./app/library.ts";
export type { Question } from "./core/ask.ts";
export type { ObservedEvent } from "./core/events.ts";
export type { Reason } from "./core/reasons.ts";
export type { Settings } from "./core/settings/schema.ts";
export { defineTool, type Tool, type ToolContext, type ToolResult } from "./core/tool.ts";
export type { Usage } from "./core/usage.ts";

export type Command = PublicCommand;

/** The prompt commands of a project, by default the current folder's. `env` is by default `process.env`. */
export const Command = {
  /** Undefined where there is none of that name. */
  async get(name: string, projectDir = ".", env = process.env): Promise<Command | undefined> {
    const project = await openProject(projectDir, { ...env });
    return controlNames(project).includes(name) ? undefined : getCommand(project, name);
  },

  async list(projectDir = ".", env = process.env): Promise<Command[]> {
    const project = await openProject(projectDir, { ...env });
    const { commands } = await surveyCommands(project, controlNames(project));
    return commands.map((command) => toPublicCommand(command, project));
  },
};

const controlNames = (project: Project) => new Conversation(project).listControlCommands().map(({ name }) => name);
