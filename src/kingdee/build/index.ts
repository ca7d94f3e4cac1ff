import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { declareBuild } from "./build-tool.ts";

export const createBuildModule = (context: KingdeeContext): KingdeeModule => ({
  tools: [declareBuild(context)],

  async check(run, signal) {
    if (run.product !== "enterprise") return [];

    const { findUncompiledBlockers } = await import("./dotnet/uncompiled.ts");
    return findUncompiledBlockers(context.project.dir, run, signal);
  },
});
