import type { Feature } from "../../core/feature.ts";
import type { HookHost } from "./calls.ts";
import type { createHookRunner, PendingHookEvents } from "./runner.ts";

/** Hooks in Claude Code's form. Where there is none, nothing of this is loaded. */
export function createHooksFeature(host: HookHost): Feature {
  if (!host.project.setup?.hooks.length) return {};
  const pending: PendingHookEvents = { start: "startup" };
  let opening: Promise<ReturnType<typeof createHookRunner>> | undefined;
  let opened: ReturnType<typeof createHookRunner> | undefined;

  async function open() {
    opening ??= import("./runner.ts").then(({ createHookRunner }) => createHookRunner(host, pending));
    opened = await opening;
    return opened;
  }

  return {
    outermostGuard: async (call, next) => (await open()).guard(call, next),
    onInput(line) {
      // These two bring the model no new words.
      pending.prompt = /^\/(?:compact|retry)\b/.test(line) ? undefined : line;
    },
    prepare: async (signal) => (await open()).prepare(signal),
    checkSteer: async (text) => (await open()).checkPrompt(text, new AbortController().signal),
    notes: async () => opened?.notes() ?? [],
    afterStep: async (step, signal) => (await open()).afterStep(step, signal),
    watchSubagent: async () => (await open()).watchSubagent(),
    observer(event) {
      opened?.observe(event);
      if (event.type === "cleared") pending.start = "clear";
      if (event.type === "resumed") pending.start = "resume";
      if (event.type === "summary" && event.state === "committed") pending.start ??= "compact";
    },
    async close() {
      await opened?.end("other");
    },
  };
}
