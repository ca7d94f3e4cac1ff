import { int, obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { ToolState } from "../state.ts";

export const declareWebFetch = ({ project }: ToolState) =>
  defineTool({
    name: "web_fetch",
    description: "Read a web page or document as text. offset continues a long one.",
    parameters: obj({ url: str(), offset: opt(int({ minimum: 0 })) }),
    effect: "read",
    onDemand: "read a URL",
    needs: ({ url }) => [{ kind: "web", url }],
    subject: ({ url }) => url,
    run: async (args, context) => (await import("./fetch.ts")).fetchPage(project, args, context),
  });
