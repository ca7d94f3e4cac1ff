import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import { BUILD_PARAMETERS } from "./parameters.ts";

export const declareBuild = (context: KingdeeContext) =>
  defineTool({
    name: "kd_build",
    description: "Build and test, never deploying. target: Gradle task or module, Maven phase, .sln or .csproj.",
    parameters: BUILD_PARAMETERS,
    effect: "execute",
    subject: ({ target }) => target ?? "",

    needs({ target, dryRun, outside }) {
      if (dryRun) return [];

      const words = ["kd_build"];
      if (target) words.push(`target=${JSON.stringify(target)}`);
      if (outside) words.push("outside=true");
      return [{ kind: "build", command: words.join(" "), outside }];
    },

    async run(args, call) {
      const { runBuild } = await import("./build.ts");
      return runBuild(args, context, call);
    },
  });
