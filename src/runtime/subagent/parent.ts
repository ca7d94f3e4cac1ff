import { fork } from "node:child_process";
import { once } from "node:events";
import { Failure } from "../../core/failure.ts";
import type { Prompt } from "../../core/feature.ts";
import { resolvePackageFile } from "../../core/package.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { m } from "../messages.ts";
import type { Meter } from "../meter.ts";
import type { StepPorts } from "../steps.ts";
import { openChannel } from "./channel.ts";

export type ParentMethods = Pick<StepPorts, "tools" | "callTool" | "emit" | "afterStep"> &
  Pick<Meter, "admit" | "settle">;

export type ChildMethods = {
  run(task: Pick<Prompt, "text" | "images">, system: string, endpoint: StepPorts["endpoint"]): Promise<string>;
};

/**
 * Runs a task in a child process that has only the model loop. Every tool call and every request's admission comes
 * back here, so the child passes the same guards, approvals and budgets, and killing it can tear no write.
 */
export async function runSubagent(
  { text, images }: Prompt,
  ports: Omit<StepPorts, "notes">,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const { meter, signal } = ports;
  signal.throwIfAborted();
  const child = fork(resolvePackageFile("dist/lib/subagent.js"), {
    env,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    signal,
    killSignal: "SIGKILL",
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  let isRequesting = false;
  const toolCalls = new Set<Promise<unknown>>();

  const call = openChannel<ChildMethods>(child, {
    tools: ports.tools,
    emit: ports.emit,
    callTool(...args) {
      const outcome = ports.callTool(...args);
      toolCalls.add(outcome);
      return outcome.finally(() => toolCalls.delete(outcome));
    },
    async afterStep(step) {
      const decision = await ports.afterStep(step);
      // A Failure keeps its reason and text across the channel only when it is thrown.
      if (decision?.action === "fail") throw decision.failure;
      return decision;
    },
    async admit(estimate, window) {
      await meter.admit(estimate, window);
      isRequesting = true;
    },
    settle(usage) {
      isRequesting = false;
      meter.settle(usage);
    },
  } satisfies ParentMethods);

  try {
    const died = once(child, "exit").then(() => Promise.reject(new Failure("tool_failed", m.subagentDied)));
    return await Promise.race([call("run", { text, images }, ports.system, ports.endpoint), died]);
  } finally {
    child.kill("SIGKILL");
    await Promise.all([closed, ...toolCalls]);
    if (isRequesting) meter.settle({ ...NO_USAGE, calls: 1, unknownCalls: 1 });
  }
}
