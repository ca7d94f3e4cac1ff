import { compile, isRecord, type Static } from "../schema.ts";
import { HOOK_ENTRY, HOOK_EVENTS, type HookEvent } from "../settings/hooks.ts";
import { type PathAnchors, parseClaudeRule } from "./claude-rules.ts";
import type { SetupFile } from "./files.ts";
import type { PermissionRule } from "./rules.ts";

export interface Hook extends Static<typeof HOOK_ENTRY> {
  event: HookEvent;
  file: SetupFile;
  /** Whether it is for this tool, or for this way of starting or ending a session. */
  matches(name: string): boolean;
  /** Its `if`. */
  condition?: PermissionRule[];
}

/** What `kcode hooks install` wrote, to supervise Claude Code. kcode supervises itself without it. */
const OWN_HOOK = /kcode\S* hooks run claude$/;

/** The hooks that kcode can run, and a few words for each of the others. */
export function parseHooks(given: unknown, file: SetupFile, anchors: PathAnchors): { hooks: Hook[]; unused: string[] } {
  const hooks: Hook[] = [];
  const unused: string[] = [];
  for (const [name, groups] of Object.entries(isRecord(given) ? given : {})) {
    const event = HOOK_EVENTS.find((known) => known === name);
    for (const group of [groups].flat()) {
      const { matcher = "", hooks: entries } = isRecord(group) ? group : {};
      const matches = compileMatcher(String(matcher));
      for (const entry of [entries].flat()) {
        const checked = compile(HOOK_ENTRY).validate(entry);
        if (checked.ok && OWN_HOOK.test(checked.value.command)) continue;
        if (!event || !matches || !checked.ok) {
          const kind = isRecord(entry) && entry.type !== "command" ? ` (${entry.type})` : "";
          unused.push(`hooks.${name}${matches ? kind : ` (${matcher})`}`);
          continue;
        }
        const rule = checked.value.if;
        const condition = rule === undefined ? undefined : parseClaudeRule(rule, "ask", anchors);
        hooks.push({ ...checked.value, event, file, matches, condition });
      }
    }
  }
  return { hooks, unused };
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
