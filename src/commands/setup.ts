import type { Project } from "../core/project.ts";
import type { McpServer } from "../mcp/server.ts";
import { type Agents, loadAgents } from "./agents/load.ts";
import type { ReportProblem } from "./sources/layers.ts";
import { listConfiguredServers } from "./sources/servers.ts";
import { type CommandSource, loadSources } from "./sources/settings.ts";
import { loadSkills, type Skill } from "./sources/skills.ts";

/** All that the user and the project have set up. Command files are not held, so an edited one applies at once. */
export interface Setup {
  project: Project;
  report: ReportProblem;
  sources: readonly CommandSource[];
  /** None is started until it is needed. */
  servers: readonly McpServer[];
  agents(): Promise<Agents>;
  skills(): Promise<Skill[]>;
  close(): Promise<void>;
}

export async function openSetup(project: Project, report: ReportProblem): Promise<Setup> {
  const sources = await loadSources(project, report);
  const servers = await Promise.all(
    listConfiguredServers(project, sources, report).map(async (config) => {
      const { McpServer } = await import("../mcp/server.ts");
      return McpServer.open(config, project, (message) => report({ path: config.source, message }));
    }),
  );
  let agents: Promise<Agents> | undefined;
  let skills: Promise<Skill[]> | undefined;
  return {
    project,
    report,
    sources,
    servers,
    agents() {
      agents ??= loadAgents(sources, report);
      return agents;
    },
    skills() {
      skills ??= loadSkills(sources, report);
      return skills;
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
