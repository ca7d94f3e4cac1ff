// The guard that every tool call passes while a run is active. It refuses writes outside the approved plan, watches
// what commands change, and stores the evidence that tools return.
import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Need, Tool, ToolCall, ToolResult } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { type CommandEffects, watchCommand } from "../files/watch.ts";
import { runsCode, trackModelCall } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import { recordStep } from "../run/failed-steps.ts";
import { listBriefly } from "../run/format.ts";
import { runPath } from "../run/paths.ts";
import type { Run } from "../run/record.ts";
import { getGoalCommand, hasUserSeenGoal, listUnapprovedFiles, mayWriteFiles } from "../run/run.ts";
import { m } from "./messages.ts";
import { LEAVE_TO_THE_USER } from "./notes.ts";

type Next = (call: ToolCall) => Promise<ToolResult>;

/** "plan.md" or "evidence/verify-1.txt", but not the run's state. */
const RUN_DOCUMENT = /^(?:[\w-]+\.md|evidence\/[\w-][\w.-]*)$/;

export async function gateCall(context: WorkflowContext, run: Run, call: ToolCall, next: Next): Promise<ToolResult> {
  // The user is not asked again about a call whose every need the approved plan covers.
  const covered: boolean[] = [];
  for (const need of call.needs) covered.push(await judgeNeed(context, run, need));
  const isCovered = covered.length > 0 && covered.every(Boolean);
  const gated = { ...call, approved: call.approved || isCovered };

  const result = await recordLookUp(context, call, () =>
    call.origin === "model" ? watchModelsCall(context, run, gated, next) : next(gated),
  );
  if (!result.evidence) return result;

  const { storeEvidence } = await import("../files/evidence.ts");
  const { words, stored } = await storeEvidence(context, call, result.evidence);
  return { ...result, text: joinPhrases([result.text, words]), summary: stored ? result.summary : m.notEvidence };
}

/**
 * A look-up is a call of a `kd_` tool that only reads. This notes whether it worked, so that one which failed is not
 * advised again. One that throws is taken to fail for any subject.
 */
async function recordLookUp(
  context: WorkflowContext,
  { tool, args, signal }: ToolCall,
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  if (tool.effect !== "read" || !tool.name.startsWith("kd_")) return work();
  const result = await work().catch(async (error) => {
    const isWrongCall = error instanceof Failure && error.reason === "invalid_call";
    if (!isWrongCall && !signal.aborted) await recordStep(context, { tool: tool.name }, true);
    throw error;
  });
  await recordStep(context, { tool: tool.name, subject: tool.subject?.(args) }, Boolean(result.failed));
  return result;
}

/**
 * A need is one thing that a call would do, such as write a file. This throws where the run forbids it, and otherwise
 * tells whether the plan's approval covers it.
 */
async function judgeNeed({ project }: WorkflowContext, run: Run, need: Need): Promise<boolean> {
  if (need.kind === "shell") return isGoal(run, need) && hasUserSeenGoal(run);
  if (need.kind !== "read" && need.kind !== "write") return false;
  const { path, real } = await locate(project.dir, need.path);
  if (need.kind === "read") {
    // The run's own documents and evidence lie in kcode's home, which is otherwise closed to the model.
    const folder = await locate(project.dir, runPath(project, run.id));
    return RUN_DOCUMENT.test(toProjectPath(folder.real, real));
  }
  if (!mayWriteFiles(run)) throw new Failure("wrong_phase", m.wrongPhase(run.phase));
  if (!run.approval?.files.includes(path)) throw new Failure("file_not_in_plan", m.notInPlan(path));
  return true;
}

const isGoal = (run: Run, need: Need) =>
  need.kind === "shell" && need.command.trim() === getGoalCommand(run) && mayWriteFiles(run);

async function watchModelsCall(context: WorkflowContext, run: Run, call: ToolCall, next: Next): Promise<ToolResult> {
  const builds = call.needs.some((need) => need.kind === "build" || isGoal(run, need));
  let effects: CommandEffects = { changed: [], unapproved: [] };
  // The tool itself is wrapped, inside the other guards, so that what the user edits while being asked stays theirs.
  const watched: Tool = {
    ...call.tool,
    async run(args, caller) {
      const watching = await watchCommand(context, { builds, signal: caller.signal }, () =>
        call.tool.run(args, caller),
      );
      effects = watching.effects;
      return watching.result;
    },
  };
  const result = await trackModelCall(context, runsCode(call) ? { ...call, tool: watched } : call, next);

  const changedApprovedFile = Boolean(result.changed?.length) || effects.changed.length > effects.unapproved.length;
  if (changedApprovedFile) {
    context.session.updateGoalLoop({ type: "workBegun" });
    context.session.input.productFindings ??= "due";
  }
  if (effects.unapproved.length === 0) return result;
  return {
    ...result,
    text: joinPhrases([result.text, await settleUnapproved(context, effects.unapproved, call.signal)]),
  };
}

/** Asks whose change it is, and gives what the model is told. */
async function settleUnapproved(context: WorkflowContext, paths: string[], signal: AbortSignal): Promise<string> {
  const { askWhoseChange } = await import("../gates/stopped/ask.ts");
  const sentBack = signal.aborted ? undefined : await askWhoseChange(context, paths, signal);
  const stillOpen = new Set(listUnapprovedFiles(await requireCurrentRun(context)));
  const undecided = paths.filter((path) => stillOpen.has(path));
  if (undecided.length) context.emit({ type: "notice", level: "warning", message: m.changedOutsidePlan(undecided) });
  if (sentBack) return sentBack;
  if (undecided.length === 0) {
    return `${listBriefly(paths)} changed during this call. The user has seen that, and it stays as it is.`;
  }
  return `unapproved_change: ${listBriefly(undecided)} changed during this call, outside the plan, which blocks the run. ${LEAVE_TO_THE_USER}`;
}
