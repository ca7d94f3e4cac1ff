// The tools that the model has in a run. This file is loaded on every start, so it holds only declarations.

import { arr, obj, str } from "../../core/schema.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { ANSWER_CALL, QUESTION_CALL } from "../facts/arguments.ts";
import { DOCUMENT_CALL, PLAN_CALL } from "../plan/arguments.ts";
import type { WorkflowContext } from "../run/context.ts";
import { DELEGATION } from "./agents/arguments.ts";

export function declareRunTools(context: () => Promise<WorkflowContext>): { forRun: Tool[]; subagent: Tool } {
  const loadCalls = () => import("./calls.ts");
  const forRun = [
    defineTool({
      name: "kd_plan",
      description: "Write the whole plan and ask for approval.",
      parameters: PLAN_CALL,
      effect: "write",
      run: async (args, caller) => (await loadCalls()).callKdPlan(await context(), args, caller),
    }),
    defineTool({
      name: "kd_doc",
      description: "Add to a phase's document.",
      parameters: DOCUMENT_CALL,
      effect: "write",
      subject: ({ phase }) => phase ?? "",
      run: async (args, caller) => (await loadCalls()).callKdDoc(await context(), args, caller),
    }),
    defineTool({
      name: "kd_advance",
      description: "Ask the gate to move the run on.",
      parameters: obj({}),
      effect: "write",
      run: async (_, caller) => (await loadCalls()).callKdAdvance(await context(), caller),
    }),
    defineTool({
      name: "kd_ask_user",
      description: "Ask the user. proposedFactValue makes it yes/no.",
      parameters: obj({ questions: arr(QUESTION_CALL, { minItems: 1, maxItems: 20 }) }),
      effect: "write",
      subject: ({ questions }) => questions.map(({ header }) => header).join(", "),
      run: async ({ questions }, caller) => (await loadCalls()).callKdAskUser(await context(), questions, caller),
    }),
    defineTool({
      name: "kd_answer_user",
      description: "Record an answer in the user's exact words.",
      onDemand: "record an answer",
      parameters: ANSWER_CALL,
      effect: "write",
      subject: ({ action, id, factLabel }) => id ?? factLabel ?? action,
      run: async (args, caller) => (await loadCalls()).callKdAnswerUser(await context(), args, caller),
    }),
    defineTool({
      name: "kd_give_up",
      description: "Stop, where the work cannot be done honestly.",
      parameters: obj({ reason: str() }),
      effect: "write",
      run: async ({ reason }, caller) => (await loadCalls()).callKdGiveUp(await context(), reason, caller),
    }),
    defineTool({
      name: "kd_plan_status",
      description: "The run's blockers.",
      onDemand: "blockers",
      parameters: obj({}),
      effect: "read",
      run: async (_, caller) => (await loadCalls()).callKdPlanStatus(await context(), caller),
    }),
  ];
  const subagent = defineTool({
    name: "kd_subagent",
    description: "Delegate to a sub-agent: role and task, parallel tasks, or a chain.",
    parameters: DELEGATION,
    effect: "execute",
    subject: ({ role, tasks, chain }) => role ?? (tasks ?? chain ?? []).map((item) => item.role).join(", "),
    run: async (args, caller) =>
      (await import("./agents/delegate.ts")).delegateToSubagents(await context(), args, caller),
  });
  return { forRun, subagent };
}
