import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { openProject } from "../../../core/project.ts";
import { openLessons } from "../../../lessons/store.ts";
import type { AnswerHook } from "./protocol.ts";

const ERROR = "Order.java:12: error: cannot find symbol getText()";
/** V8 compiles a regular expression at its second run, and separately for text that is not Latin-1. */
const OUTPUTS = [ERROR, `${ERROR} again`, `${ERROR} 失败`, `${ERROR} 又失败`];

/** Answers a few failed calls in a scratch home, so that the first real one finds its code loaded and compiled. */
export async function warmUp(answer: AnswerHook): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "kcode-warm-up-"));
  const env = { KCODE_HOME: folder };
  try {
    await addLesson(folder, env);
    for (const [index, error] of OUTPUTS.entries()) {
      const call = { tool_name: "Bash", tool_input: { command: `make step${index}` }, error };
      const payload = { hook_event_name: "PostToolUseFailure", session_id: "warm-up", ...call };
      await answer({ agent: "claude", payload, folder, env }, () => {});
    }
  } finally {
    // Windows cannot delete the databases until libsql has let go of them. The last call's are held until its turn ends.
    await setImmediate();
    globalThis.gc?.();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function addLesson(folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  const lessons = await openLessons(await openProject(folder, env), () => {});
  await lessons.add({ title: "Missing method", problem: ERROR, fix: "Call getString()" }, { origin: "manual" });
  await lessons.close();
}
