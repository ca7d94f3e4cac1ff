import { Failure } from "../../core/failure.ts";
import { joinPhrases, localize } from "../../core/language.ts";
import type { ToolResult } from "../../core/tool.ts";
import { describePlan, wouldRunUnconfined } from "../gates/approval.ts";
import { m as gate } from "../gates/messages.ts";
import { findReasonForNormalMode } from "../gates/normal-mode.ts";
import { formatAddition } from "../plan/parse.ts";
import { readPlan } from "../plan/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import { addToDocument, readRunDocument } from "../run/documents.ts";
import { runPath } from "../run/paths.ts";
import type { Actor, Run } from "../run/record.ts";
import { withLogEntry } from "../run/run.ts";
import type { DocumentPhase } from "../run/templates.ts";
import { m } from "./messages.ts";

/** Writes to a phase's document, for the user or the model. A plan is read back as the gate will read it. */
export async function saveDocument(
  context: WorkflowContext,
  { id }: Run,
  { phase, text, replace }: { phase: DocumentPhase; text: string; replace?: boolean },
  by: Actor,
): Promise<ToolResult> {
  if (!text.trim()) throw new Failure("invalid_input", m.emptyDocument);
  const path = runPath(context.project, id, `${phase}.md`);
  const run = await context.store.update(async (stored) => {
    const plan = phase === "plan" && !replace ? await readRunDocument(context.project, id, "plan.md") : "";
    const addition = formatAddition(plan, text, localize(m.notes, context.project.language));
    await addToDocument(context.project, id, phase, addition, replace);
    return withLogEntry(stored, by, m.wrote(`${phase}.md`));
  });

  if (phase !== "plan") return { text: m.saved(path), data: { path } };
  const plan = await readPlan(context.project, await readRunDocument(context.project, id, "plan.md"));
  const forced = run.mode === "quick" && findReasonForNormalMode({ files: plan.files });
  const reading = plan.problems.length
    ? gate.faultyPlan(plan.problems, path).message
    : describePlan(context, { plan, run, unconfined: await wouldRunUnconfined(context, plan, run) });
  return {
    text: joinPhrases([m.saved(path), reading, forced && gate.forced(forced)]),
    data: { path, files: plan.files, command: plan.command ?? null },
  };
}
