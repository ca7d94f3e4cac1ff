// `/kd-review` and `/kd-delegate`.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { localize } from "../../core/language.ts";
import { type Delegation, ROLE_NAMES } from "../model/agents/arguments.ts";
import { m } from "../model/agents/messages.ts";
import type { WorkflowContext } from "../run/context.ts";

const DRY_RUN = /(?:^|\s)--dry-run(?=\s|$)/;

export function handleKdReview(context: WorkflowContext, args: string, turn: Turn): Promise<void> {
  const focus = args.replace(DRY_RUN, "").trim();
  const task = `Review the current work${focus ? `, above all: ${focus}` : "."}`;
  return runSubagent(context, { role: "review", task, dryRun: DRY_RUN.test(args) }, turn);
}

export function handleKdDelegate(context: WorkflowContext, args: string, turn: Turn): Promise<void> {
  const [, name, task] = args.replace(DRY_RUN, "").match(/^\s*(\S+)\s+(\S.*)$/s) ?? [];
  const role = ROLE_NAMES.find((known) => known === name);
  if (!role || !task) throw new Failure("invalid_call", m.usage(ROLE_NAMES));
  return runSubagent(context, { role, task: task.trim(), dryRun: DRY_RUN.test(args) }, turn);
}

/** The main agent sees the report with the next prompt, since acting on it is its job. */
async function runSubagent(context: WorkflowContext, call: Delegation, turn: Turn): Promise<void> {
  const { reason, text, summary, data } = await context.callTool("kd_subagent", call, {
    origin: "user",
    signal: turn.signal,
  });

  turn.signal.throwIfAborted();
  if (reason) throw new Failure(reason, summary ?? text);
  turn.report(text, data);
  if (!call.dryRun) {
    turn.remember(
      `The user gave a ${call.role} sub-agent this task: ${call.task}\nIts report:\n${localize(text, "en")}`,
    );
  }
}
