import type { Feature, Host } from "../core/feature.ts";
import type { Caller, Guard } from "../core/tool.ts";
import { listWatchRecords } from "../workspace/sandbox/watch-records.ts";
import { createBoundaryGuard } from "./boundary.ts";
import { listGeneralTools } from "./list.ts";
import type { Permissions } from "./permission/permissions.ts";
import { createShellFeature } from "./shell/index.ts";
import { about } from "./startup-messages.ts";
import { createToolState } from "./state.ts";
import { createUndoFeature } from "./undo/index.ts";

interface FileTools extends Feature {
  boundary: Guard;
  shell: Feature;
  undo: Feature;
  watchForRewrite(path: string, caller: Caller): Promise<() => Promise<string | undefined>>;
}

/** `readRoots` are further folders that may be read without asking, such as the SDK. */
export function createFileTools(host: Host & { readRoots(wanted: string): Promise<string[]> }): FileTools {
  const state = createToolState(host.project, host.emit, host.ask, host.readBuffer);
  const tools = listGeneralTools(state);
  const permissions: Permissions = { host, typed: [], granted: [] };
  let guardModule: Promise<typeof import("./permission/guard.ts")> | undefined;

  const permissionGuard: Guard = async (call, next) => {
    guardModule ??= import("./permission/guard.ts");
    const permitted = await (await guardModule).permit(call, permissions);

    const mayWriteOutsideSandbox = call.tool.effect !== "read" && !permitted.clearance?.sandboxed;
    if (!mayWriteOutsideSandbox || !state.jobs?.running.length) return next(permitted);

    // An instruction file that this call creates has the user's yes, and must not be blamed on a sandboxed job.
    const { keepControlsMadeBy } = await import("../workspace/sandbox/new-controls.ts");
    return keepControlsMadeBy(host.project, () => next(permitted));
  };

  return {
    tools: () => tools,
    boundary: createBoundaryGuard(host.project),
    shell: createShellFeature(host, state),
    undo: createUndoFeature(host, state),
    watchForRewrite: async (path, caller) =>
      (await import("./files/rewritten.ts")).watchForRewrite(state, path, caller),
    guards: [permissionGuard],
    async prepare() {
      if (listWatchRecords(host.project).length === 0) return;
      const { withdrawAfterKill } = await import("../workspace/sandbox/new-controls.ts");
      withdrawAfterKill(host.project, (message) => host.emit({ type: "notice", level: "warning", message }));
    },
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
