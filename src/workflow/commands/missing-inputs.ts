// Asks at the start of a run for what its gates will want, so that the user is not stopped for it two documents later.
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { MissingInput } from "../../core/profile.ts";
import { toRunView } from "../gates/inspect.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import { chooseProfile } from "../run/products.ts";
import { m } from "./messages.ts";

export async function askForMissingInputs(context: WorkflowContext, signal: AbortSignal): Promise<void> {
  const { ask, emit } = context;
  const run = await requireCurrentRun(context);
  if (run.mode !== "normal" || run.product === null) return;
  let missing = (await chooseProfile(context.products, run).listMissing?.(toRunView(context, run), signal)) ?? [];
  let remark: Phrase | undefined;
  const describe = () => joinPhrases(missing.map(({ message }) => joinPhrases(["-", message], " ")));

  while (ask && missing.length > 0) {
    const body = { format: "text", text: joinPhrases([remark, describe()]) } as const;
    const [typed] = (await ask({ title: m.supplyMissing, body, options: [m.supplyLater], custom: true }, signal)) ?? [];
    signal.throwIfAborted();
    const path = typed?.trim().replace(/^(["'])(.*)\1$/, "$2");
    if (!path || path === m.supplyLater.value) return;
    const left = await supply(context, missing, path, signal);
    remark = left.length === missing.length ? m.nothingSupplied(path) : undefined;
    missing = left;
  }
  if (missing.length > 0) {
    emit({ type: "notice", level: "warning", message: joinPhrases([m.willBeNeeded, describe()]) });
  }
}

/** Offers the path to each input, and gives those that are still missing. */
async function supply(context: WorkflowContext, missing: readonly MissingInput[], path: string, signal: AbortSignal) {
  const callTool = (name: string, args: object) => context.callTool(name, args, { origin: "user", signal });
  const left: MissingInput[] = [];
  for (const input of missing) {
    if (!(await input.supply(path, callTool, signal))) left.push(input);
    else if (input.afterSupply) context.emit({ type: "notice", level: "info", message: input.afterSupply });
  }
  return left;
}
