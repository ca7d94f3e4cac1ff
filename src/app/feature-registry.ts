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

/** The features of one project, and the one way to call their tools, which leads through every guard. */
export interface FeatureRegistry {
  features: Feature[];
  /** Asks every feature at once, and joins their answers in the features' order. */
  gather<T>(take: (feature: Feature) => readonly T[] | undefined | Promise<readonly T[] | undefined>): Promise<T[]>;
  listTools(audience: "model" | "anyone"): Promise<Tool[]>;
  /** The tools that go into a request. Rare ones are replaced by a tool that loads them. */
  listOfferedTools(agent?: Agent): Promise<Tool[]>;
  callTool: Host["callTool"];
  close(): Promise<void>;
}

export function createFeatureRegistry(
  host: Omit<Host, "callTool">,
  onFinished: (call: FinishedCall) => void,
  extraFeature: Feature = {},
): FeatureRegistry {
  // The first feature guards the project's boundary, so a library user is asked only about calls that are within it.
  const [first = {}, ...others] = createFeatures({ ...host, callTool });
  const features = [first, extraFeature, ...others];
  const guards = features.flatMap((feature) => feature.guards ?? []);
  const outermost = features.flatMap((feature) => feature.outermostGuard ?? []);
  const toolbox = createToolbox({ outermost, guards, redactor: host.project.redactor, emit: host.emit, onFinished });
  const readMore = declareReadMore(host.conversation);
  /** Where there are too many tools to offer, the names of those that the model has found by searching. */
  const foundTools = new Set<string>();

  const gather: FeatureRegistry["gather"] = async (take) => {
    const answers = await Promise.all(features.map(take));
    return answers.flatMap((items) => items ?? []);
  };

  const listTools: FeatureRegistry["listTools"] = (audience) => gather((feature) => feature.tools?.(audience));

  async function listOfferedTools(agent?: Agent): Promise<Tool[]> {
    const log = host.conversation();
    const permitted = (await listTools("model")).filter((tool) => agent?.permits?.(tool) ?? true);
    const offered = [...deferRareTools(permitted, log)];
    if (hasPagedResults(log)) offered.push(readMore);
    if (offered.length <= MAX_TOOLS) return offered;

    const { replaceWithSearch } = await import("../mcp/tool-search.ts");
    return replaceWithSearch(offered, foundTools);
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
    const helper = (await listOfferedTools(agent)).find((other) => other.name === name);
    if (helper) return toolbox.call(helper, args, caller);

    const known = (await listTools("anyone")).map((other) => other.name).filter((other) => other.startsWith("kd_"));
    return toFailedOutcome(new Failure("invalid_call", m.unknownTool(name, known.join(", "))), caller);
  }

  async function close(): Promise<void> {
    await Promise.all(features.map((feature) => feature.close?.()));
  }

  return { features, gather, listTools, listOfferedTools, callTool, close };
}

function createAgentGuard({ name, permits, guard }: Agent): Guard {
  return (call, next) => {
    if (permits && !permits(call.tool)) throw new Failure("not_allowed", m.notPermitted(call.tool.name, name));
    return guard ? guard(call, next) : next(call);
  };
}
