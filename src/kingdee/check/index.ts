import { defineTool, type Guard } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { detectCodeLanguage, hasKingdeeMarks } from "./languages.ts";
import { CHECK_PARAMETERS } from "./parameters.ts";

export function createCheckModule(context: KingdeeContext): KingdeeModule {
  const tool = defineTool({
    name: "kd_check",
    description: "Check Kingdee plugin code: a file, folder or snippet. changed: only lines changed since base (HEAD).",
    parameters: CHECK_PARAMETERS,
    effect: "read",
    needs: ({ path }) => (path ? [{ kind: "read", path }] : []),
    subject: ({ path }) => path ?? "",
    run: async (args, call) => (await import("./tool.ts")).runCheck(args, context, call),
  });

  const toldGaps = new Set<string>();
  const checkWhatIsWritten: Guard = async (call, next) => {
    const path = call.needs.find((need) => need.kind === "write")?.path;
    const language = path && detectCodeLanguage(path);
    if (!language) return next(call);

    const isKingdee = (await context.target()).family || hasKingdeeMarks(language, JSON.stringify(call.args));
    if (!isKingdee) return next(call);
    return (await import("./written.ts")).checkWritten(path, { ...context, toldGaps }, call, next);
  };

  return {
    tools: [tool],
    guards: [checkWhatIsWritten],
    check: async (run, signal) => (await import("./gate.ts")).findBlockers(run, context, signal),
    report: async (run) => (await import("./gate.ts")).writeDeliveryReport(run, context),
  };
}
