import { int, obj, oneOf, opt, type Static, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

const parameters = obj({
  product: PRODUCT_PARAMETER,
  language: opt(oneOf(["java", "csharp"])),
  query: opt(str({ maxLength: 500 })),
  className: opt(str({ maxLength: 500 })),
  method: opt(str({ maxLength: 500 })),
  path: opt(str()),
  limit: opt(int({ minimum: 1 })),
});

export type SignatureArguments = Static<typeof parameters>;

export function createSdkModule(context: KingdeeContext): KingdeeModule {
  const signature = defineTool({
    name: "kd_sdk_signature",
    description:
      "Real signatures from the SDK's jars, DLLs or script_modules. query: type keyword; className: full name; path: SDK folder.",
    parameters,
    effect: "read",
    needs: ({ path }) => (path ? [{ kind: "read", path }] : []),
    subject: ({ className, query, method }) => [className ?? query, method].filter(Boolean).join(" "),
    run: async (args, call) => (await import("./signature.ts")).lookUpSignature(args, context, call),
  });
  return {
    tools: [signature],
    readRoots: async (wanted) => (await import("./readable-roots.ts")).listReadableRoots(context, wanted),
  };
}
