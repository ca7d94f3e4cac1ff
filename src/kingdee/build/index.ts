import { bool, obj, opt, type Static, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

const parameters = obj({
  product: PRODUCT_PARAMETER,
  target: opt(str({ maxLength: 1000 })),
  dryRun: opt(bool()),
  outside: opt(bool()),
});

export type BuildArguments = Static<typeof parameters>;

export function createBuildModule(context: KingdeeContext): KingdeeModule {
  const tool = defineTool({
    name: "kd_build",
    description: "Build and test, never deploying. target: Gradle task or module, Maven phase, .sln or .csproj.",
    parameters,
    effect: "execute",
    needs({ target, dryRun, outside }) {
      const words = ["kd_build", target && `target=${JSON.stringify(target)}`, outside && "outside=true"];
      return dryRun ? [] : [{ kind: "build", command: words.filter(Boolean).join(" "), outside }];
    },
    subject: ({ target }) => target ?? "",
    run: async (args, call) => (await import("./build.ts")).runBuild(args, context, call),
  });
  return {
    tools: [tool],
    async check(run, signal) {
      if (run.product !== "enterprise") return [];
      return (await import("./dotnet/uncompiled.ts")).findUncompiledBlockers(context.project.dir, run, signal);
    },
  };
}
