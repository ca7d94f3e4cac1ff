// The hooks before and after a tool call.
import { Failure, toFailure } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import { createId } from "../../core/hash.ts";
import { joinPhrases, localize } from "../../core/language.ts";
import { isDenial } from "../../core/reasons.ts";
import type { HookEvent } from "../../core/settings/hooks.ts";
import type { Hook } from "../../core/setup/hooks.ts";
import type { Caller, Guard, Tool, ToolCall, ToolResult } from "../../core/tool.ts";
import { parseToolArguments } from "../../runtime/arguments.ts";
import { nameCall } from "../../tools/rules/names.ts";
import type { HookAnswer } from "./answer.ts";
import { fireHooks } from "./fire.ts";
import { m } from "./messages.ts";
import { fromHookInput, meetsCondition, toHookInput } from "./tool-input.ts";

export interface HookHost extends Host {
  /** Notes a file as it is now. The function that it gives tells the model what a hook has changed in it since. */
  watchForRewrite(path: string, caller: Caller): Promise<() => Promise<string | undefined>>;
}

/** Earlier names of Claude Code's tools, which many matchers still have. */
const OLDER_NAMES: Record<string, string> = { Edit: "MultiEdit", Agent: "Task" };

/** `onHalt` hears of a hook that wants the execution to end. */
export function createCallHooks(host: HookHost, onHalt: (reason: string) => void): Guard {
  const { project } = host;
  /** A call's own id is unique only within this process. */
  const idPrefix = createId();

  async function select(event: HookEvent, call: ToolCall): Promise<Hook[]> {
    const { claude } = nameCall(call);
    const names = [claude, OLDER_NAMES[claude] ?? claude, call.tool.name];
    const chosen: Hook[] = [];
    for (const hook of project.setup?.hooks ?? []) {
      if (hook.event !== event || !names.some(hook.matches)) continue;
      if (!hook.condition || (await meetsCondition(project, call, hook.condition))) chosen.push(hook);
    }
    return chosen;
  }

  async function fire(hooks: Hook[], call: ToolCall, more: object = {}): Promise<HookAnswer> {
    if (hooks.length === 0) return {};
    const id = `${idPrefix}-${call.id}`;
    const fields = { tool_name: nameCall(call).claude, tool_input: toHookInput(project, call), tool_use_id: id };
    const answer = await fireHooks(host, hooks, { ...fields, agent_id: call.agent, ...more }, call.signal);
    if (answer.halt !== undefined && call.origin === "model") onHalt(answer.halt);
    return answer;
  }

  function rewrite(call: ToolCall, updated: Record<string, unknown>): ToolCall {
    const given = Object.entries(fromHookInput(project, call, updated)).filter(([, value]) => value !== undefined);
    const { args } = parseToolArguments(call.tool, Object.fromEntries(given));
    return { ...call, args, needs: call.tool.needs?.(args, call) ?? [] };
  }

  const guard: Guard = async (call, next) => {
    if (call.origin === "user") return next(call);

    const hooks = await select("PreToolUse", call);
    const { block, halt, permission, updatedInput, context } = await fire(hooks, call);
    if (halt !== undefined) throw new Failure("not_allowed", m.stopped(halt));
    if (block) throw new Failure("not_allowed", m.refusedCall(block));
    // A hook may refuse kcode's own calls, but never change them: one is the command that proves a run.
    if (call.origin === "kcode") return next(call);

    const passed = updatedInput ? rewrite(call, updatedInput) : call;
    // The tool itself is wrapped, so that undo and the workflow take a formatter's change as part of the call.
    const run: Tool["run"] = (args, context) => runThenFire(passed, () => passed.tool.run(args, context));
    const ruling = permission && { action: permission.action, reason: m.asks(permission.reason) };
    const result = await next({ ...passed, tool: { ...passed.tool, run }, ruling });

    const subject = passed.tool.subject?.(passed.args) ?? "";
    return appendRemarks(result, [updatedInput && `A hook changed this call's arguments. ${subject}`.trim(), context]);
  };

  /** Runs the tool, and then the hooks for its success or its failure. */
  async function runThenFire(call: ToolCall, work: () => Promise<ToolResult>): Promise<ToolResult> {
    const reportFailure = async (error: string) => {
      const { block, context } = await fire(await select("PostToolUseFailure", call), call, { error });
      return [block && `A hook says: ${block}`, context];
    };

    const result = await work().catch(async (error) => {
      const isToolsOwnFailure = error instanceof Failure && !isDenial(error.reason);
      if (call.signal.aborted || !isToolsOwnFailure) throw error;
      const remarks = (await reportFailure(toFailure(error).message)).filter(Boolean);
      throw remarks.length > 0 ? new Failure(error.reason, joinPhrases([error.text, ...remarks])) : error;
    });
    if (call.signal.aborted) return result;
    const text = localize(result.text, "en");
    if (result.failed) return appendRemarks(result, await reportFailure(text));

    const hooks = await select("PostToolUse", call);
    if (hooks.length === 0) return result;

    const watches = await Promise.all((result.changed ?? []).map((path) => host.watchForRewrite(path, call)));
    const { file_path: filePath } = toHookInput(project, call);
    const response = { success: true, filePath, stdout: text, stderr: "", interrupted: false };
    // The call has been made, so a cancellation now must not hide its result.
    const { block, context } = await fire(hooks, call, { tool_response: response }).catch((error): HookAnswer => {
      if (call.signal.aborted) return {};
      throw error;
    });
    const rewrites = await Promise.all(watches.map((describe) => describe()));
    return appendRemarks(result, [...rewrites, block && `A hook says: ${block}`, context]);
  }

  return guard;
}

function appendRemarks(result: ToolResult, remarks: (string | undefined)[]): ToolResult {
  return remarks.some(Boolean) ? { ...result, text: joinPhrases([result.text, ...remarks.filter(Boolean)]) } : result;
}
