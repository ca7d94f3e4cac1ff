import { bool, int, obj, oneOf, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

const query = str({ maxLength: 2000 });
const searchParameters = obj({ query, product: PRODUCT_PARAMETER, limit: opt(int({ minimum: 1 })) });
const apiParameters = obj({
  product: PRODUCT_PARAMETER,
  mode: oneOf(["search", "search-method", "detail"]),
  query,
  config: opt(str()),
  method: opt(str()),
  compact: opt(bool()),
  dryRun: opt(bool()),
});

export function createKnowledgeModule(context: KingdeeContext): KingdeeModule {
  const search = defineTool({
    name: "kd_search",
    description: "Search Kingdee how-to articles, the SDK, team notes and lessons, in Chinese or English.",
    parameters: searchParameters,
    effect: "read",
    subject: ({ query }) => query,
    run: async (args, call) => (await import("./search.ts")).searchKnowledge(args, context, call),
  });
  const api = defineTool({
    name: "kd_cosmic_api",
    description: "Leads on a Cosmic class or method. Confirm with kd_sdk_signature.",
    onDemand: "find a class",
    parameters: apiParameters,
    effect: "read",
    needs: ({ config }) => (config ? [{ kind: "read", path: config }] : []),
    subject: ({ query, method }) => [query, method].filter(Boolean).join(" "),
    run: async (args, call) => (await import("./cosmic-api.ts")).lookUpCosmicApi(args, context, call),
  });
  return { tools: [search, api] };
}
