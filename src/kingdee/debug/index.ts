import { obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import { PRODUCT_PARAMETER, type Subject, type SubjectContext } from "../subject.ts";

const parameters = obj({ text: opt(str()), path: opt(str()), product: PRODUCT_PARAMETER });

export function debug(context: SubjectContext): Subject {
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
