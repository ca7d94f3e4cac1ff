import { bool, obj, oneOf, opt, type Static, str } from "../../core/schema.ts";
import { defineTool, type Guard } from "../../core/tool.ts";
import { FORMAT_PARAMETER } from "../findings/format.ts";
import { PRODUCT_PARAMETER, type Subject, type SubjectContext } from "../subject.ts";
import { detectCodeLanguage, isMarked, LANGUAGES } from "./languages.ts";

const parameters = obj({
  path: opt(str()),
  code: opt(str()),
  language: opt(oneOf(LANGUAGES)),
  product: PRODUCT_PARAMETER,
  changed: opt(bool()),
  base: opt(str()),
  form: opt(str()),
  all: opt(bool()),
  format: FORMAT_PARAMETER,
});

export type CheckArguments = Static<typeof parameters>;

export function check(context: SubjectContext): Subject {
  const tool = defineTool({
    name: "kd_check",
    description: "Check Kingdee plugin code: a file, folder or snippet. changed: only lines changed since base (HEAD).",
    parameters,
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
    const isKingdee = (await context.target()).family || isMarked(language, JSON.stringify(call.args));
    return isKingdee
      ? (await import("./written.ts")).checkWritten(path, { ...context, toldGaps }, call, next)
      : next(call);
  };

  return {
    tools: [tool],
    guards: [checkWhatIsWritten],
    check: async (run, signal) => (await import("./gate.ts")).findBlockers(run, context, signal),
    report: async (run) => (await import("./gate.ts")).deliveryReport(run, context),
  };
}
