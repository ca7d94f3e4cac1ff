// `kcode hooks run AGENT`, which an agent waits for at every tool call. It hands the event to the hook server where it
// can. This file is bundled by itself, so that it loads nothing else of the program.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { findKcodeHome } from "../core/paths.ts";
import { asFields, asString, type Fields } from "../supervisor/agents/adapter.ts";
import { locateAddressFile } from "../supervisor/hooks/server/address.ts";
import { type AskServer, connectToServer, startServer } from "../supervisor/hooks/server/client.ts";
import type { AnswerHook, HookOutput } from "../supervisor/hooks/server/protocol.ts";

/** A prompt or a stop may run the proof, which must end with the hook and so stays in the hook's own process. */
const TOOL_EVENTS: unknown[] = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** It never throws, since the status must be 0 whatever goes wrong: to an agent, 2 would mean "block this". */
export async function runHook(agent: string, program: string, answerHere: AnswerHook): Promise<void> {
  const payload = readEvent();
  if (!payload) return;

  const getOutput = async (): Promise<HookOutput> => {
    const home = findKcodeHome(process.env);
    const request = { agent, payload, folder: findFolder(agent, payload), env: { ...process.env, KCODE_HOME: home } };
    const askServer = await findServer(home, program);
    if (askServer && TOOL_EVENTS.includes(payload.hook_event_name)) return askServer(request);

    let output: HookOutput = {};
    await answerHere(request, (printed) => {
      output = printed;
    });
    return output;
  };

  const { stdout, stderr } = await getOutput().catch((error): HookOutput => ({ stderr: `kcode: ${error}` }));
  if (stdout) await writeLine(process.stdout, stdout);
  if (stderr) await writeLine(process.stderr, stderr);
}

/** Claude Code's `cwd` follows its shell into subfolders, so it names the project in a variable. */
function findFolder(agent: string, payload: Fields): string {
  const named = agent === "claude" ? process.env.CLAUDE_PROJECT_DIR : undefined;
  return resolve(named || asString(payload.cwd));
}

/** Input that is no event needs no answer. */
function readEvent(): Fields | undefined {
  try {
    return asFields(JSON.parse(readFileSync(0, "utf8")));
  } catch {
    return undefined;
  }
}

/** Where there is none, one is started for the next hooks. A home that cannot hold one only costs time. */
async function findServer(home: string, program: string): Promise<AskServer | undefined> {
  try {
    const addressFile = locateAddressFile(home, program, process.env);
    const askServer = await connectToServer(addressFile);
    if (!askServer) await startServer(addressFile, program, process.env);
    return askServer;
  } catch {
    return undefined;
  }
}

/** An agent that has gone no longer reads, which is no error of the hook's. */
const writeLine = (stream: NodeJS.WriteStream, line: string) =>
  new Promise((done) => stream.on("error", done).write(`${line}\n`, done));
