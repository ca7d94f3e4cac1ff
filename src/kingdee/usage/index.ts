import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { USAGE_PARAMETERS } from "./parameters.ts";

export function createUsageModule(context: KingdeeContext): KingdeeModule {
  const tool = defineTool({
    name: "kd_usage",
    description: "Who reads, writes or filters on a field key, in plugins and SQL, through constants.",
    parameters: USAGE_PARAMETERS,
    effect: "read",
    onDemand: "who uses a field",
    needs: ({ path }) => (path ? [{ kind: "read", path }] : []),
    subject: ({ field }) => field,
    run: async (args, call) => (await import("./tool.ts")).runUsage(args, context, call),
  });
  return { tools: [tool] };
}
