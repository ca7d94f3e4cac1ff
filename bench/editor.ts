import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { KCODE, NODE } from "./measure.ts";

/** Starts `kcode acp` as an editor does. Its updates are read and dropped. */
export function openEditor({ cwd, env }, program = KCODE) {
  const child = spawn(NODE, [program, "acp"], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value);
      if (error) throw new Error(`${method}: ${error.message}`);
      if (id === method) return result;
    }
  }

  function close() {
    child.stdin.end();
    return once(child, "close");
  }

  return { request, close };
}

/** Acts as an editor: starts `kcode acp`, opens a session, sends one prompt and leaves. */
export async function timeEditor(place, program = KCODE) {
  const { cwd } = place;
  const began = performance.now();
  const { request, close } = openEditor(place, program);
  await request("initialize", { protocolVersion: 1 });
  const initialized = performance.now();
  const { sessionId } = await request("session/new", { cwd, mcpServers: [] });
  await request("session/prompt", { sessionId, prompt: [{ type: "text", text: "hello" }] });
  const answered = performance.now();
  await close();
  return { initialize: initialized - began, turn: answered - initialized, whole: performance.now() - began };
}
