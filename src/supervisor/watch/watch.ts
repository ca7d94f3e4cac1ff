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

/** Runs another agent under supervision, and gives its exit status. `show` makes a phrase safe for the terminal. */
export async function watch(project: Project, name: string, args: string[], show: (phrase: Phrase) => string) {
  const { dir, env } = project;
  const screen = createScreen();
  const notices = createNotices(screen);
  const tell = (message: Phrase) => notices.tell(show(message));
  // The user named this program, so it is looked for all along PATH, even where the project is their home folder.
  const file = basename(name) === name ? await findProgram(name, { dir: project.stateDir, env }) : resolve(name);
  if (!file || !existsSync(file)) {
    tell(m.noProgram(name));
    return NOT_FOUND;
  }
  for (const notice of project.notices) tell(notice);

  let troubled = false;
  /** Nothing that goes wrong in supervision may reach the program. */
  const trouble = (error: unknown): undefined => {
    if (!troubled) tell(m.cannotFollow(toFailure(error).explain(env)));
    troubled = true;
  };
  const adapter = findAdapter([name, ...args]);
  const agent = adapter?.name ?? basename(name);
  const listener = createListener(project, agent, tell);
  const source = await (adapter
    ? followTranscripts(adapter, project, args, listener)
    : followOutput(agent, screen, listener)
  ).catch(trouble);

  const ended = new AbortController();
  const polling = (async () => {
    while (!ended.signal.aborted) {
      await Promise.allSettled([sleep(POLL_MS, undefined, { signal: ended.signal })]);
      if (!ended.signal.aborted) await source?.poll(false).catch(trouble);
    }
    await source?.poll(true).catch(trouble);
  })();

  // Also where kcode itself is brought down.
  const restore = () => void (process.stdout.isTTY && process.stdout.write(screen.restoration()));
  process.once("exit", restore);
  const decoders = { stdin: new StringDecoder(), stdout: new StringDecoder(), stderr: new StringDecoder() };
  const code = await runChild({
    file,
    args,
    cwd: dir,
    env,
    onInput: (bytes) => source?.typed(decoders.stdin.write(bytes)),
    onOutput(bytes, stream) {
      process[stream].write(bytes);
      if (stream === "stdout") screen.saw(bytes);
      source?.shown(decoders[stream].write(bytes));
      notices.flush();
    },
  }).finally(() => ended.abort());
  process.off("exit", restore);
  restore();

  await polling;
  const dropped = notices.finish();
  await listener.close(code < 128).catch(trouble);
  if (dropped) tell(m.earlier(dropped));
  if (listener.advised()) tell(m.seePanel);
  return code;
}
