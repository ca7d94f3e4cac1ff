import { Failure } from "../core/failure.ts";
import type { Agent, Feature, Host } from "../core/feature.ts";
import type { Caller, Guard, Tool, ToolOutcome } from "../core/tool.ts";
import { m } from "../runtime/messages.ts";
import { deferRareTools } from "../runtime/on-demand.ts";
import { declareReadMore, hasPagedResults } from "../runtime/paging.ts";
import { createToolbox, type FinishedCall, toFailedOutcome } from "../runtime/toolbox.ts";
import { createFeatures } from "./features.ts";

/** OpenAI's limit for one request, which other providers follow. */
const MAX_TOOLS = 128;

export type FeatureRegistry = ReturnType<typeof createFeatureRegistry>;

/** The features of one project, and the one guarded way to their tools. `extra` is a library user's own feature. */
export function createFeatureRegistry(
  host: Omit<Host, "callTool">,
  onFinished: (call: FinishedCall) => void,
  extra: Feature = {},
) {
  const [boundary = {}, ...others] = createFeatures({ ...host, callTool });
  const features = [boundary, extra, ...others];
  const guards = features.flatMap((feature) => feature.guards ?? []);
  const outermost = features.flatMap((feature) => feature.outermostGuard ?? []);
  const toolbox = createToolbox({ outermost, guards, redactor: host.project.redactor, emit: host.emit, onFinished });

  /** What every feature gives, in their order. */
  async function gather<T>(take: (feature: Feature) => readonly T[] | undefined | Promise<readonly T[] | undefined>) {
    return (await Promise.all(features.map(take))).flatMap((items) => items ?? []);
  }

  const tools = (audience: "model" | "anyone"): Promise<Tool[]> => gather((feature) => feature.tools?.(audience));

  const permitted = async (agent?: Agent) => (await tools("model")).filter((tool) => agent?.permits?.(tool) ?? true);
  const readMore = declareReadMore(host.conversation);
  const found = new Set<string>();

  async function offered(agent?: Agent): Promise<Tool[]> {
    const log = host.conversation();
    const all = [...deferRareTools(await permitted(agent), log), ...(hasPagedResults(log) ? [readMore] : [])];
    return all.length > MAX_TOOLS ? (await import("../mcp/tool-search.ts")).replaceWithSearch(all, found) : all;
  }

  /** Asks one feature after another, so that a built-in tool never waits for an MCP server's list. */
  async function findTool(name: string): Promise<Tool | undefined> {
    for (const feature of features) {
      const tool = (await feature.tools?.("anyone"))?.find((candidate) => candidate.name === name);
      if (tool) return tool;
    }
    return undefined;
  }

  async function callTool(name: string, args: unknown, caller: Caller, agent?: Agent): Promise<ToolOutcome> {
    const tool = await findTool(name);
    if (tool) return toolbox.call(tool, args, caller, agent && createAgentGuard(agent));
    // The tools that load, find and page belong to no feature, and reach only what the agent permits.
    const own = (await offered(agent)).find((other) => other.name === name);
    if (own) return toolbox.call(own, args, caller);
    const known = (await tools("anyone")).map((other) => other.name).filter((other) => other.startsWith("kd_"));
    return toFailedOutcome(new Failure("invalid_call", m.unknownTool(name, known.join(", "))), caller);
  }

  return {
    features,
    gather,
    tools,
    offered,
    findTool,
    callTool,
    close: async () => void (await Promise.all(features.map((feature) => feature.close?.()))),
  };
}

const createAgentGuard =
  ({ name, permits, guard }: Agent): Guard =>
  (call, next) => {
    if (permits && !permits(call.tool)) throw new Failure("not_allowed", m.notPermitted(call.tool.name, name));
    return guard ? guard(call, next) : next(call);
  };
