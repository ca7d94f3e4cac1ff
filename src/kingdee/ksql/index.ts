import { bool, obj, opt, str } from "../../core/schema.ts";
import { defineTool, type Guard } from "../../core/tool.ts";
import { FORMAT_PARAMETER } from "../findings/format.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";
import { isSqlScript } from "./endings.ts";

export function createKsqlModule(context: KingdeeContext): KingdeeModule {
  const lint = defineTool({
    name: "kd_ksql_lint",
    description: "Check a SQL/KSQL file or folder.",
    onDemand: "check SQL",
    parameters: obj({ product: PRODUCT_PARAMETER, path: str(), format: FORMAT_PARAMETER, dryRun: opt(bool()) }),
    effect: "read",
    needs: ({ path }) => [{ kind: "read", path }],
    subject: ({ path }) => path,
    run: async (args, call) => (await import("./tool.ts")).lintPath(context, args, call),
  });
  const rehearse = defineTool({
    name: "kd_ksql_try",
    description:
      "Rehearse a data repair and its rollback script on a scratch database. rows: a folder with a TABLE.csv for each table. range: it is meant to reach rows that it does not name.",
    onDemand: "rehearse a SQL repair",
    parameters: obj({ product: PRODUCT_PARAMETER, path: str(), rows: str(), rollback: opt(str()), range: opt(bool()) }),
    effect: "read",
    needs: ({ path, rows, rollback }) =>
      [path, rows, rollback].flatMap((read) => (read ? { kind: "read", path: read } : [])),
    subject: ({ path }) => path,
    run: async (args, call) => (await import("./rehearsal/tool.ts")).tryScript(context, args, call),
  });

  const lintWhatIsWritten: Guard = async (call, next) => {
    const result = await next(call);
    const writes = call.needs.some(({ kind }) => kind === "write");
    const scripts = writes ? (result.changed ?? []).filter(isSqlScript) : [];
    if (scripts.length === 0 || !(await context.target()).family) return result;
    return (await import("./after-write.ts")).addLint(context, scripts, result);
  };

  return {
    tools: [lint, rehearse],
    guards: [lintWhatIsWritten],
    check: async (run) => (await import("./gate.ts")).checkScripts(context, run),
    report: async (run) => (await import("./gate.ts")).reportScripts(context, run),
  };
}
