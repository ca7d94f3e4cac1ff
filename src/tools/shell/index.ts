import type { Feature, Host } from "../../core/feature.ts";
import { say } from "../../core/language.ts";
import { int, obj, oneOf } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import type { ToolState } from "../state.ts";
import { openJobs } from "./open-jobs.ts";

/** "!git status" is a command. "!!! urgent" is not, and neither is a Markdown image such as "![shot](a.png)". */
const OWN_COMMAND = /^!(?!!|\[\S)(.*)$/s;

/** What goes with the `bash` tool: background jobs, whole output and the user's own commands. */
export function createShellFeature(host: Host, state: ToolState): Feature {
  const job = defineTool({
    name: "job",
    description: "Read a background job's new output (waits up to 5 s for some), or stop it.",
    parameters: obj({ id: int({ minimum: 1 }), action: oneOf(["read", "stop"]) }),
    // Stopping ends only what the user allowed to start, so it needs no yes.
    effect: "read",
    subject: ({ id, action }) => `${action} ${id}`,
    run: async (args, context) => (await import("./job-tool.ts")).useJob(await openJobs(state), args, context),
  });

  return {
    tools: (audience) => (audience === "anyone" || state.jobs?.all.length ? [job] : []),
    notes: async () => (state.jobs?.all.length ? [{ key: "jobs", text: state.jobs.describeForModel() }] : []),
    badge() {
      const count = state.jobs?.running.length;
      if (!count) return undefined;
      return say(`${count} 个后台任务`, count === 1 ? "1 job" : `${count} jobs`);
    },
    async takePrompt(line, turn) {
      const command = line.match(OWN_COMMAND)?.[1];
      if (command === undefined) return false;
      await (await import("./own-command.ts")).runOwnCommand(host, command.trim(), turn);
      return true;
    },
    commands: [
      {
        name: "jobs",
        hint: "[N|stop N|stop all]",
        description: say("列出后台任务，查看输出或停止", "List background jobs, show one's output, or stop one"),
        subcommands: ["stop"],
        whileBusy: () => "now",
        run: async (args, turn) => (await import("./commands.ts")).showOrStopJobs(await openJobs(state), args, turn),
      },
      {
        name: "output",
        hint: "[N]",
        description: say("显示最近一条命令的全部输出（Ctrl+O）", "Show all the output of the last command (Ctrl+O)"),
        whileBusy: () => "now",
        run: async (args, turn) => (await import("./commands.ts")).showCommandOutput(await openJobs(state), args, turn),
      },
    ],
    close: async () => state.jobs?.stopAll(),
  };
}
