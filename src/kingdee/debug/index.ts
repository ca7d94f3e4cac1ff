import { obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

const parameters = obj({ text: opt(str()), path: opt(str()), product: PRODUCT_PARAMETER });

export function createDebugModule(context: KingdeeContext): KingdeeModule {
  const tool = defineTool({
    name: "kd_debug",
    description: "Root cause, own frame and known fixes of a stack trace or log of any size. Give text or path.",
    onDemand: "explain a log",
    parameters,
    effect: "read",
    needs: ({ path }) => (path ? [{ kind: "read", path }] : []),
    subject: ({ path }) => path ?? "",
    run: async (args, call) => (await import("./debug.ts")).debugLog(args, context, call),
  });
  return { tools: [tool] };
}
