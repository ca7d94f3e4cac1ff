// The start of `kcode hooks run AGENT`, which an agent waits for at every tool call. Most calls end here.
// This file is bundled by itself, so that it loads nothing else of the program.
import { readFileSync } from "node:fs";
import { findKcodeHome } from "../core/paths.ts";
import { asFields, type Fields } from "../supervisor/agents/adapter.ts";
import { readOutcome } from "../supervisor/detect/outcome.ts";
import { DIALECTS, findConversation } from "../supervisor/hooks/dialects.ts";
import { openShortcuts } from "../supervisor/hooks/shortcuts.ts";

/** Reads the event on standard input. Gives it back where the supervisor has to see it now. */
export async function screenHook(agent: string): Promise<Fields | undefined> {
  let payload: Fields | undefined;
  try {
    payload = asFields(JSON.parse(readFileSync(0, "utf8")));
    return (await needsSupervisor(agent, payload)) ? payload : undefined;
  } catch {
    // Input that is no event needs no answer. Any other trouble is the full hook's to meet, and to report.
    return payload;
  }
}

async function needsSupervisor(agent: string, payload: Fields): Promise<boolean> {
  const dialect = DIALECTS[agent];
  const conversation = findConversation(agent, payload);
  if (!dialect || !conversation) return false;
  const shortcuts = openShortcuts(findKcodeHome(process.env), conversation.id);
  if (shortcuts.isFlagRaised()) return true;
  if (payload.hook_event_name === "PreToolUse") return false;
  // Kimi does not wait for a failure's hook. The flag keeps the next hooks from overtaking it by the trail.
  if (payload.hook_event_name === "PostToolUseFailure") shortcuts.raiseFlag();
  if (payload.hook_event_name !== "PostToolUse") return true;
  const happening = await dialect.step(payload);
  return happening.type !== "step" || !shortcuts.addToTrail(readOutcome(happening.step));
}
