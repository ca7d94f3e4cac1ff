import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { SlashCommand } from "../../core/feature.ts";
import { joinPhrases, say } from "../../core/language.ts";
import { expandHome } from "../../core/paths.ts";
import { openProject } from "../../core/project.ts";
import { retryUnfinishedWork } from "../work/execute.ts";
import type { ConversationControls } from "./controls.ts";
import { m } from "./messages.ts";

/** Commands that decide what runs next. */
export function createFlowCommands({
  session,
  status,
  act,
  switchTo,
  sendQueuedNow,
}: ConversationControls): SlashCommand[] {
  const countWaiting = () => status().queue.items.length;
  // When idle, the command is itself the running input; leaving takes effect as soon as it has ended.
  const quit: Omit<SlashCommand, "name"> = {
    description: say("退出", "Leave"),
    whileBusy: () => "now",
    run: async () => act("quit"),
  };
  return [
    {
      name: "queue",
      description: say("查看排队的输入", "Show the queued inputs"),
      whileBusy: () => "now",
      async run(_, turn) {
        const { queue } = status();
        const items = queue.items.map((item, index) => `${index + 1}. ${item}`);
        turn.report(items.length ? joinPhrases([queue.paused && m.paused, ...items]) : m.queueEmpty, queue);
      },
    },
    {
      name: "steer",
      hint: "[TEXT]",
      description: say(
        "在模型的下一步就告诉它；不带文字则发送排队的输入",
        "Tell the model at its next step; with no text, send what is queued",
      ),
      // While something else runs, such as a summary, the text waits and becomes a prompt.
      whileBusy: (text) => (session().steering || !text ? "now" : "queue"),
      async run(text, turn) {
        const prompt = { text, images: turn.images };
        if (text && session().steering) session().steer(prompt);
        else if (text) await turn.execute(prompt);
        else if (countWaiting() === 0) throw new Failure("invalid_call", m.nothingToSteer);
        else if (sendQueuedNow() === 0) turn.report(m.cannotSteerNow);
      },
    },
    {
      name: "next",
      description: say("继续暂停的队列", "Send the paused queue"),
      async run(_, turn) {
        const count = countWaiting();
        turn.report(count > 0 ? m.resumed(count) : m.queueEmpty, { count });
        act("next");
      },
    },
    {
      name: "drop",
      description: say("丢弃队列", "Discard the queue"),
      async run(_, turn) {
        const count = countWaiting();
        turn.report(count > 0 ? m.dropped(count) : m.queueEmpty, { count });
        act("drop");
      },
    },
    {
      name: "stop",
      description: say("取消当前执行，并暂停队列", "Cancel the execution and pause the queue"),
      whileBusy: () => "now",
      run: async (_, turn) => (session().running?.hasStartedWork ? act("cancel") : turn.report(m.nothingRunning)),
    },
    {
      name: "retry",
      description: say(
        "从失败或取消处继续，不重复已完成的工具",
        "Go on from a failure or cancellation, repeating no tool",
      ),
      async run(_, { signal }) {
        if (!session().log.history.hasUnfinishedWork) throw new Failure("invalid_input", m.nothingToRetry);
        await retryUnfinishedWork(session(), signal);
      },
    },
    {
      name: "project",
      hint: "PATH",
      description: say("切换项目，上下文互不相通", "Switch to another project, with a context of its own"),
      async run(args, turn) {
        const { dir, env, overrides } = session().project;
        const path = expandHome(args.replace(/^["'](.*)["']$/, "$1"));
        if (path) await switchTo(await openProject(resolve(dir, path), env, overrides));
        turn.report(m.project(session().project.dir), { dir: session().project.dir });
      },
    },
    { name: "quit", ...quit },
    { name: "exit", ...quit },
  ];
}
