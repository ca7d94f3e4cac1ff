// The permission rules that hold right now: the settings', and during a tool call also those of the agent that made it.
//
// An agent's rules follow the call instead of being a parameter, since a tool that forgot to pass them on would show
// the files that they deny, and nothing would fail.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Project } from "../project.ts";
import { PermissionRules, type RuleList } from "./rules.ts";

const agentLists = new AsyncLocalStorage<readonly RuleList[]>();

/** Adds rules for `work` and all that it starts. Calls that run beside it do not see them. */
export const runUnderRules = <T>(lists: readonly RuleList[], work: () => T): T => agentLists.run(lists, work);

/** Undefined where there are none. */
export function findRulesInForce({ setup }: Pick<Project, "setup">): PermissionRules | undefined {
  const lists = [...(setup?.ruleLists ?? []), ...(agentLists.getStore() ?? [])];
  return lists.length > 0 ? new PermissionRules(lists) : undefined;
}
