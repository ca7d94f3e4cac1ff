import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { localize } from "../../../src/core/language.ts";
import { runShell } from "../../../src/workspace/shell/run.ts";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";

export const HAS_SANDBOX = Boolean((await optionalProgram("bwrap")) && (await optionalProgram("socat")));

/** A scratch project whose user has a home apart from kcode's, and a way to run commands in its sandbox. */
export async function sandboxed(files = {}, options = {}) {
  const folder = scratch({ "../user/.profile": "", ...files }, options);
  Object.assign(folder.env, { HOME: folder.at("../user") }, options.env);
  const project = await folder.open();
  async function run(command, request = {}) {
    const { signal } = new AbortController();
    const result = await runShell(project, { command, sandbox: {}, signal, timeoutMs: 240_000, ...request });
    return { ...result, blocked: result.blocked && localize(result.blocked, "en") };
  }
  return { ...folder, project, run };
}

/** A server on this machine's loopback, outside the sandbox. `answer` gives a path's body, or nothing for a 404. */
export async function serveOutside(answer = (_path) => "from outside") {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    const body = answer(request.url);
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, paths };
}
