// Every offered tool is paid for in every request. Rare ones are only named, until the model asks for them.

import { Failure } from "../core/failure.ts";
import type { FeatureLog } from "../core/feature-log.ts";
import { arr, obj, str } from "../core/schema.ts";
import { defineTool, type Tool } from "../core/tool.ts";
import { m } from "./messages.ts";

const KIND = "loaded-tool";

/** The tools for a request: the usual ones, a loader that names the rare ones, and those that it has loaded. */
export function deferRareTools(tools: readonly Tool[], log: FeatureLog): Tool[] {
  const rare = tools.filter(({ onDemand }) => onDemand);
  if (rare.length === 0) return [...tools];
  const loaded = new Set(log.read(KIND).map(({ data }) => data));
  return [
    ...tools.filter(({ onDemand }) => !onDemand),
    declareLoader(rare, log),
    ...rare.filter(({ name }) => loaded.has(name)),
  ];
}

const LOADER_PARAMETERS = obj({ names: arr(str(), { minItems: 1 }) });

const declareLoader = (rare: readonly Tool[], log: FeatureLog): Tool =>
  defineTool({
    name: "load_tools",
    description: `Load more tools: ${rare.map(({ name, onDemand }) => `${name} (${onDemand})`).join(", ")}.`,
    parameters: LOADER_PARAMETERS,
    effect: "read",
    subject: ({ names }) => names.join(", "),
    async run({ names }) {
      const known = rare.map(({ name }) => name);
      const found = names.filter((name) => known.includes(name));
      if (found.length === 0) throw new Failure("not_found", m.unknownTool(names.join(", "), known.join(", ")));
      for (const name of found) log.append(KIND, name);
      return { text: m.toolsLoaded(found.join(", ")) };
    },
  });
