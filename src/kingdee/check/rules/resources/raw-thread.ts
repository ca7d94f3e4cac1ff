import { say } from "../../../../core/language.ts";
import { findCalls, findConstructorReferences, findCreations, getValueName } from "../../model/calls.ts";
import { findClasses } from "../../model/classes.ts";
import { findImports } from "../../model/imports.ts";
import { getStandardType } from "../../model/types.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { findStandardCalls, toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const rawThread: CheckRule = {
  name: "raw-thread",
  severity: "warning",
  reason: say(
    "自建线程没有请求上下文（租户、账套、用户），平台也无法监控和回收。",
    "A thread of your own has no request context (tenant, data centre, user), and the platform can neither watch nor stop it.",
  ),
  fix: say(
    "苍穹使用 kd.bos.threads.ThreadPools；企业版使用 MainWorker.QuequeTask。",
    "Use kd.bos.threads.ThreadPools on Cosmic, and MainWorker.QuequeTask on Enterprise.",
  ),
  message: (what) =>
    say(`${what} 绕过了平台的线程管理。`, `${what} starts a thread that the platform does not manage.`),
  examples: {
    java: {
      failing: "new Thread(() -> push(bills)).start();",
      clean: 'ThreadPools.executeOnce("demo-push", () -> push(bills));',
    },
    csharp: {
      failing: "Task.Run(() => Push(bills));",
      clean: "MainWorker.QuequeTask(ctx, () => Push(bills), null);",
    },
  },
  check(file) {
    // A custom control runs on the user's own machine.
    if (isLauncher(file) || findImports(file).some(({ target }) => target.startsWith("Kingdee.BOS.Client."))) return [];
    const created = findCreations(file, /^(?:Thread|(?:Scheduled)?ThreadPoolExecutor|ForkJoinPool)$/);
    // A project may well have a Task or a Timer of its own, and .NET's timers start no thread.
    const timers = file.language === "java" ? findCreations(file, /^Timer$/) : [];
    const tasks = findCreations(file, /^Task$/).filter((task) => task.as("new")?.args[0]?.kind === "lambda");
    const subclasses = findClasses(file)
      .flatMap((type) => type.as("class")?.supers ?? [])
      .filter(({ text }) => /^(?:java\.lang\.)?Thread$/.test(text));
    const calls = [
      ...findStandardCalls(file, "Executors", /^new\w+(?:Pool|Executor)$/),
      ...findStandardCalls(file, "Thread", /^(?:ofVirtual|ofPlatform|startVirtualThread)$/),
      ...findStandardCalls(file, "ForkJoinPool", /^commonPool$/),
      ...findStandardCalls(file, "CompletableFuture", /^(?:run|supply)Async$/).filter(({ args }) => args.length === 1),
      ...findStandardCalls(file, "ThreadPool", /^QueueUserWorkItem$/),
      ...findStandardCalls(file, "Task", /^Run$/),
      ...findCalls(file, "StartNew").filter(
        ({ receiver }) => getValueName(receiver) === "Factory" || getStandardType(receiver) === "TaskFactory",
      ),
    ];
    return [
      ...[...created, ...timers, ...tasks]
        .filter(getStandardType)
        .map((at) => ({ at, what: `new ${getStandardType(at)}` })),
      ...subclasses.map((at) => ({ at, what: "extends Thread" })),
      ...findConstructorReferences(file, "Thread").map((at) => ({ at, what: "Thread::new" })),
      ...calls.map(toCallHit),
    ];
  },
};
