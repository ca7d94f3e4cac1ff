import { arr, bool, map, num, obj, oneOf, opt, str } from "../schema.ts";
import { needsTrust } from "./needs-trust.ts";

export const HOOK_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "UserPromptSubmit",
  "Stop",
  "SubagentStop",
  "SessionStart",
  "SessionEnd",
] as const;

export type HookEvent = (typeof HOOK_EVENTS)[number];

export const HOOK_ENTRY = obj(
  {
    type: oneOf(["command"], { description: "The kind of hook." }),
    command: str({ minLength: 1, description: "A shell command, or with args a program." }),
    args: opt(arr(str(), { description: "The program's arguments. No shell reads them." })),
    shell: opt(oneOf(["bash", "powershell"], { description: "By default Bash, where there is one." })),
    if: opt(str({ description: "A permission rule that the call must match, such as Bash(git *)." })),
    timeout: opt(num({ minimum: 0, maximum: 86_400, description: "Seconds that it may run." })),
    async: opt(bool({ description: "Nothing waits for it, and it decides nothing." })),
  },
  { open: true },
);

const HOOK_GROUP = obj(
  {
    matcher: opt(str({ description: "The tools that it is for, as Edit|Write or a regular expression." })),
    hooks: arr(HOOK_ENTRY, { description: "What runs." }),
  },
  { open: true },
);

export const HOOK_SETTINGS = {
  hooks: opt(needsTrust(map(arr(HOOK_GROUP), { description: "Hooks in Claude Code's form, by event." }))),
};
