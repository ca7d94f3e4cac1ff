import type { Feature, Host } from "../core/feature.ts";
import type { Caller, Guard } from "../core/tool.ts";
import { createBoundaryGuard } from "./boundary.ts";
import { declareFileTools } from "./declarations.ts";
import { about } from "./descriptions.ts";
import type { Permissions } from "./permission/guard.ts";
import { createShellFeature } from "./shell/index.ts";
import { createToolState } from "./state.ts";
import { createUndoFeature } from "./undo/index.ts";
import { declareWebFetch } from "./web/index.ts";

interface FileTools extends Feature {
  boundary: Guard;
  shell: Feature;
  undo: Feature;
  watchForRewrite(path: string, caller: Caller): Promise<() => Promise<string | undefined>>;
}

/** `readRoots` are further folders that may be read without asking, such as the SDK. */
export function createFileTools(host: Host & { readRoots(wanted: string): Promise<string[]> }): FileTools {
  const state = createToolState(host.project, host.emit, host.ask, host.readBuffer);
  const tools = [...declareFileTools(state), declareWebFetch(host.project)];
  const permissions: Permissions = { host, typed: [], granted: [] };
  let guard: Promise<typeof import("./permission/guard.ts")> | undefined;

  return {
    tools: () => tools,
    boundary: createBoundaryGuard(host.project),
    shell: createShellFeature(host, state),
    undo: createUndoFeature(host, state),
    watchForRewrite: async (path, caller) =>
      (await import("./files/rewritten.ts")).watchForRewrite(state, path, caller),
    guards: [
      async (call, next) => {
        guard ??= import("./permission/guard.ts");
        const permitted = await (await guard).permit(call, permissions);
        const isUnconfined = call.tool.effect !== "read" && !permitted.clearance?.sandboxed;
        if (!isUnconfined || !state.jobs?.running.length) return next(permitted);
        const { keepControlsMadeBy } = await import("../workspace/sandbox/new-controls.ts");
        return keepControlsMadeBy(host.project, () => next(permitted));
      },
    ],
    onInput: (line) => void permissions.typed.push(line),
    onSteer: (text) => void permissions.typed.push(text),
    observer(event) {
      // What was read in one conversation, the model has not seen in the next.
      if (event.type === "cleared" || event.type === "resumed") state.fileReads.clear();
    },
    commands: [
      {
        name: "permissions",
        hint: "[revoke N|all]",
        description: about.permissions,
        subcommands: ["revoke"],
        whileBusy: (args) => (args.trim() ? "refuse" : "now"),
        run: async (args, turn) => (await import("./permission/command.ts")).showOrRevoke(permissions, args, turn),
      },
    ],
  };
}
