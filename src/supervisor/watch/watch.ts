import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { findProgram } from "../../workspace/programs.ts";
import { findAdapter } from "../agents/index.ts";
import { runChild } from "./child.ts";
import { createListener } from "./listener.ts";
import { m } from "./messages.ts";
import { createNotices } from "./notices.ts";
import { followOutput } from "./output.ts";
import { createScreen } from "./screen.ts";
import { followTranscripts } from "./transcripts.ts";

const POLL_MS = 200;
/** What a shell gives for a command that it cannot find. */
const NOT_FOUND = 127;

/** Runs another agent under supervision, and gives its exit status. `format` makes a phrase safe for the terminal. */
export async function watch(project: Project, name: string, args: string[], format: (phrase: Phrase) => string) {
  const { dir, env } = project;
  const screen = createScreen();
  const notices = createNotices(screen);
  const notify = (message: Phrase) => notices.show(format(message));

  // The user named this program, so it is looked for all along PATH, even where the project is their home folder.
  const file = basename(name) === name ? await findProgram(name, { dir: project.stateDir, env }) : resolve(name);
  if (!file || !existsSync(file)) {
    notify(m.noProgram(name));
    return NOT_FOUND;
  }
  for (const notice of project.notices) notify(notice);

  let hasReportedProblem = false;
  /** Nothing that goes wrong in supervision may reach the program. */
  const reportProblem = (error: unknown): undefined => {
    if (!hasReportedProblem) notify(m.cannotFollow(toFailure(error).explain(env)));
    hasReportedProblem = true;
  };

  const adapter = findAdapter([name, ...args]);
  const agent = adapter?.name ?? basename(name);
  const listener = createListener(project, agent, notify);
  const following = adapter
    ? followTranscripts(adapter, project, args, listener)
    : followOutput(agent, screen, listener);
  const source = await following.catch(reportProblem);

  const ended = new AbortController();
  async function pollUntilEnded() {
    while (!ended.signal.aborted) {
      await Promise.allSettled([sleep(POLL_MS, undefined, { signal: ended.signal })]);
      if (!ended.signal.aborted) await source?.poll(false).catch(reportProblem);
    }
    await source?.poll(true).catch(reportProblem);
  }
  const polling = pollUntilEnded();

  // The terminal is reset at exit too, in case kcode itself is brought down.
  const resetTerminal = () => {
    if (process.stdout.isTTY) process.stdout.write(screen.buildReset());
  };
  process.once("exit", resetTerminal);
  const decoders = { stdin: new StringDecoder(), stdout: new StringDecoder(), stderr: new StringDecoder() };
  const code = await runChild({
    file,
    args,
    cwd: dir,
    env,
    onInput: (bytes) => source?.onInput(decoders.stdin.write(bytes)),
    onOutput(bytes, stream) {
      process[stream].write(bytes);
      if (stream === "stdout") screen.onOutput(bytes);
      source?.onOutput(decoders[stream].write(bytes));
      notices.flush();
    },
  }).finally(() => ended.abort());
  process.off("exit", resetTerminal);
  resetTerminal();

  await polling;
  const dropped = notices.finish();
  // After a death by a signal, the user does not want to wait for the side model.
  const hasEndedNormally = code < 128;
  await listener.close(hasEndedNormally).catch(reportProblem);
  if (dropped) notify(m.earlier(dropped));
  if (listener.hasAdvice()) notify(m.seePanel);
  return code;
}
