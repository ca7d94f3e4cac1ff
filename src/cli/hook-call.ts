// The rest of `kcode hooks run AGENT`, for the events that quick-hook.ts hands on. It has a way in of its own, beside
// main.ts, so that it does not load the rest of the program.
import { toFailure } from "../core/failure.ts";
import { detectSystemLanguage, localize } from "../core/language.ts";
import { openProject } from "../core/project.ts";
import { createRedactor } from "../core/redact.ts";
import { asString, type Fields } from "../supervisor/agents/adapter.ts";
import { DIALECTS } from "../supervisor/hooks/dialects.ts";
import { handleHook } from "../supervisor/hooks/handle.ts";
import { cancelledBySignals } from "./signals.ts";

/** It never throws, since the status must be 0 whatever goes wrong: to an agent, 2 would mean "block this". */
export async function answerHook(agent: string, payload: Fields): Promise<void> {
  const env = { ...process.env };
  let redactor = createRedactor();
  try {
    const dialect = DIALECTS[agent];
    // Claude Code's `cwd` follows its shell into subfolders.
    const folder = (agent === "claude" && env.CLAUDE_PROJECT_DIR) || asString(payload.cwd);
    const project = await openProject(folder || ".", env);
    redactor = project.redactor;
    const reply = dialect && (await handleHook({ project, agent, dialect, payload, listenForEnd: cancelledBySignals }));
    // Kimi is given its own tool's output back, which must not be masked on the way.
    if (reply) await writeLine(process.stdout, JSON.stringify(reply));
  } catch (error) {
    await writeLine(process.stderr, redactor.mask(localize(toFailure(error).explain(env), detectSystemLanguage(env))));
  }
}

/** An agent that has gone no longer reads, which is no error of the hook's. */
const writeLine = (stream: NodeJS.WriteStream, line: string) =>
  new Promise((done) => stream.on("error", done).write(`${line}\n`, done));
