// The arguments of `kd_subagent`. This file is loaded on every start.
import { arr, bool, int, obj, oneOf, opt, type Static, str } from "../../../core/schema.ts";

export const ROLE_NAMES = ["research", "doc", "code", "review", "verify"] as const;

const TASKS = opt(arr(obj({ role: str(), task: str() }, { open: true })));

export const DELEGATION = obj({
  role: opt(oneOf(ROLE_NAMES)),
  task: opt(str()),
  tasks: TASKS,
  chain: TASKS,
  dryRun: opt(bool()),
  maxOutputChars: opt(int()),
});

export type Delegation = Static<typeof DELEGATION>;
