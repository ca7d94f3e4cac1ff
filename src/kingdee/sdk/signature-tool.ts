import { defineTool } from "../../core/tool.ts";
import type { KingdeeContext } from "../module.ts";
import { SIGNATURE_PARAMETERS } from "./parameters.ts";

export const declareSdkSignature = (context: KingdeeContext) =>
  defineTool({
    name: "kd_sdk_signature",
    description:
      "Real signatures from the SDK's jars, DLLs or script_modules. query: type keyword; className: full name; path: SDK folder.",
    parameters: SIGNATURE_PARAMETERS,
    effect: "read",
    needs: ({ path }) => (path ? [{ kind: "read", path }] : []),
    subject: ({ className, query, method }) => [className ?? query, method].filter(Boolean).join(" "),

    async run(args, call) {
      const { lookUpSignature } = await import("./signature.ts");
      return lookUpSignature(args, context, call);
    },
  });
