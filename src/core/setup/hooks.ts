import { compile, isRecord, type Static, type Validator } from "../schema.ts";
import { HOOK_ENTRY, HOOK_EVENTS, type HookEvent } from "../settings/hooks.ts";
import { type PathAnchors, parseClaudeRule } from "./claude-rules.ts";
import type { SetupFile } from "./files.ts";
import type { PermissionRule } from "./rules.ts";

/** A command that the user has set to run at an event, such as before each tool call. */
export interface Hook extends Static<typeof HOOK_ENTRY> {
  event: HookEvent;
  file: SetupFile;
  /** Whether it is for this tool, or for this way of starting or ending a session. */
  matches(name: string): boolean;
  /** The rules of its `if` field, of which a call must match one. */
  condition?: PermissionRule[];
}

/** What `kcode hooks install` wrote, to supervise Claude Code. kcode supervises itself without it. */
const OWN_HOOK = /kcode\S* hooks run claude$/;

/** The hooks that kcode can run, and a few words for each of the others. */
export function parseHooks(given: unknown, file: SetupFile, anchors: PathAnchors): { hooks: Hook[]; unused: string[] } {
  const hooks: Hook[] = [];
  const unused: string[] = [];
  let validator: Validator<Static<typeof HOOK_ENTRY>> | undefined;

  for (const { eventName, matcher, entry } of listEntries(given)) {
    validator ??= compile(HOOK_ENTRY);
    const checked = validator.validate(entry);
    if (checked.ok && OWN_HOOK.test(checked.value.command)) continue;

    const event = HOOK_EVENTS.find((known) => known === eventName);
    const matches = compileMatcher(matcher);
    if (!matches) {
      unused.push(`hooks.${eventName} (${matcher})`);
    } else if (!event || !checked.ok) {
      const otherType = isRecord(entry) && entry.type !== "command" ? ` (${entry.type})` : "";
      unused.push(`hooks.${eventName}${otherType}`);
    } else {
      const rule = checked.value.if;
      const condition = rule === undefined ? undefined : parseClaudeRule(rule, "ask", anchors);
      hooks.push({ ...checked.value, event, file, matches, condition });
    }
  }
  return { hooks, unused };
}

/** Flattens `{ Event: [{ matcher, hooks: [entry] }] }`. */
function* listEntries(given: unknown): Generator<{ eventName: string; matcher: string; entry: unknown }> {
  if (!isRecord(given)) return;
  for (const [eventName, groups] of Object.entries(given)) {
    for (const group of [groups].flat()) {
      const { matcher = "", hooks: entries } = isRecord(group) ? group : {};
      for (const entry of [entries].flat()) yield { eventName, matcher: String(matcher), entry };
    }
  }
}

/** Plain names are compared whole, and anything else is a regular expression. Undefined for a broken one. */
function compileMatcher(matcher: string): Hook["matches"] | undefined {
  if (matcher === "" || matcher === "*") return () => true;
  if (/^[\w ,|-]+$/.test(matcher)) return (name) => matcher.split(/[|,]/).some((part) => part.trim() === name);
  try {
    const pattern = new RegExp(matcher);
    return (name) => pattern.test(name);
  } catch {
    return undefined;
  }
}
