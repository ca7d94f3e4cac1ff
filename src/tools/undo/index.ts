import { existsSync } from "node:fs";
import type { Feature, Host } from "../../core/feature.ts";
import { say } from "../../core/language.ts";
import { type Need, onlyLooks } from "../../core/tool.ts";
import { locateStore } from "../../workspace/snapshots/location.ts";
import { closeSnapshots, openSnapshots } from "../../workspace/snapshots/open.ts";
import type { ToolState } from "../state.ts";
import type { ChangeRecorder } from "./recorder.ts";

/** Records what each turn changes, for /undo, /redo and /diff. Its guard must come before the workflow's gates. */
export function createUndoFeature(host: Host, state: ToolState): Feature {
  const { project } = host;
  let recorder: Promise<ChangeRecorder> | undefined;
  const mayChangeFiles = (need: Need) => !onlyLooks(need);

  return {
    guards: [
      async (call, next) => {
        // What the user runs by hand is their own change, which /undo leaves alone.
        if (call.origin === "user" || !call.needs.some(mayChangeFiles)) return next(call);
        recorder ??= import("./recorder.ts").then(({ ChangeRecorder }) => new ChangeRecorder(host));
        return (await recorder).guard(call, next);
      },
    ],
    commands: [
      {
        name: "undo",
        description: say(
          "撤销上一轮对文件的修改，包括命令造成的修改",
          "Take back the last turn's changes to files, by commands too",
        ),
        run: async (args, turn) => (await import("./rewind.ts")).undo(host, state, args, turn),
      },
      {
        name: "redo",
        description: say("恢复刚被 /undo 撤销的修改", "Make the changes that /undo took back again"),
        run: async (args, turn) => (await import("./rewind.ts")).redo(host, state, args, turn),
      },
      {
        name: "diff",
        hint: "[PATH]",
        description: say("显示本次对话对文件的修改", "Show what this conversation has changed"),
        whileBusy: () => "now",
        run: async (args, turn) => (await import("./diff.ts")).showDiff(host, args, turn),
      },
    ],
    async onConversationErased(id) {
      if (!existsSync(locateStore(project))) return;
      const { nameOwner } = await import("./record.ts");
      const store = await openSnapshots(project);
      if (!store.listOwners().includes(nameOwner(id))) return;
      store.release(nameOwner(id));
      await store.collect();
    },
    close: () => closeSnapshots(project),
  };
}
