// Applies the permission rules to a call: those from Claude Code's and OpenCode's settings, and an agent's about paths.

import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import { type PermissionRule, pickStrictest } from "../../core/setup/rules.ts";
import type { Need, ToolCall } from "../../core/tool.ts";
import { m } from "./messages.ts";
import { nameCall } from "./names.ts";
import { judgePath } from "./paths.ts";

/** The rules for these are about paths and commands, which a call's needs give. */
const JUDGED_BY_NEEDS = ["read", "edit", "bash"];

/** Throws where a permission rule denies the call. Otherwise gives it back, with what the rules say of it. */
export async function applyRules(project: Project, call: ToolCall): Promise<ToolCall> {
  const { inRules, subject } = nameCall(call);
  const names = call.origin === "user" ? [] : inRules.filter((name) => !JUDGED_BY_NEEDS.includes(name));
  const forTool = pickStrictest(names.map((name) => findRulesInForce(project)?.decide(name, subject)));
  const forNeeds = await Promise.all(call.needs.map((need) => judgeNeed(project, need, call, forTool)));

  const rule = pickStrictest([forTool, ...forNeeds]);
  if (rule?.action === "deny") throw new Failure("not_allowed", m.denied(rule));
  if (rule?.action === "ask") return { ...call, ruling: { action: "ask", reason: m.asks(rule) } };
  const isAllowed = forNeeds.length > 0 && forNeeds.every((each) => each?.action === "allow");
  return isAllowed && !call.ruling ? { ...call, ruling: { action: "allow" } } : call;
}

async function judgeNeed(project: Project, need: Need, call: ToolCall, forTool: PermissionRule | undefined) {
  if (need.kind === "read") return judgePath(project, "read", need.path);
  if (need.kind === "write") return judgePath(project, "edit", need.path);
  if (need.kind !== "shell" && need.kind !== "build") return forTool;

  const limit = await (await import("./commands.ts")).findCommandLimit(project, need.command, call);
  // An allowance for some commands is applied where the line is taken apart, in `clearCommand`.
  const whole = findRulesInForce(project)?.decide("bash", need.command);
  const isForAnyLine = whole?.action === "allow" && (!whole.covers || whole.text === `Bash(${need.command})`);
  return limit ?? (isForAnyLine ? whole : undefined);
}
