import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Client, type ConnectOptions, ProtocolError } from "@modelcontextprotocol/client";
import { Failure, toFailure } from "../core/failure.ts";
import { expandHome } from "../core/paths.ts";
import { buildCommandEnv, type Project } from "../core/project.ts";
import { createBoundedOutput } from "../workspace/output.ts";
import { listProgramEndings, pathOnlyLookup } from "../workspace/platform.ts";
import { startProcess } from "../workspace/process.ts";
import { findProgram, withSafePath } from "../workspace/programs.ts";
import type { LocalConfig } from "./config.ts";
import type { ServerLink } from "./link.ts";
import { m } from "./messages.ts";
import { MAX_MESSAGE_MB, type Pipes, PipeTransport } from "./pipes.ts";
import { waitAtMost } from "./waiting.ts";

const GRACE_MS = 200;
const QUOTED_BYTES = 1200;

/** A server as a child process. The SDK's own client transport would end the program, but not what that started. */
export async function createLocalLink(config: LocalConfig, project: Project): Promise<ServerLink> {
  let server = await runServer(config, project);
  let isClosed = false;
  return {
    async connect(client, options) {
      try {
        await server.connect(client, options);
      } catch (error) {
        if (isClosed) throw error;
        // A current server that starts slowly misses the first question, and then refuses the older handshake.
        if (error instanceof ProtocolError) return server.connect(client, options);
        if (!server.hasExited()) throw error;
        // Some older servers exit at a request that they do not know.
        server = await runServer(config, project);
        if (isClosed) return server.close();
        await server.connect(client, { ...options, prior: { kind: "legacy" } });
      }
    },
    explain: () => server.explain(),
    close() {
      isClosed = true;
      return server.close();
    },
  };
}

async function runServer(config: LocalConfig, project: Project) {
  const { child, end } = await startProgram(config, project);
  const pipes = child as ChildProcess & Pipes;
  const errorOutput = createBoundedOutput(QUOTED_BYTES);
  pipes.stderr.on("data", errorOutput.push);
  // A broken pipe means that the server has gone, and its exit says why.
  pipes.stdin.on("error", () => void end());

  let hasOverflowed = false;
  const transport = new PipeTransport(pipes, () => {
    hasOverflowed = true;
    void end();
  });

  const drained = once(child, "close");
  const exited = once(child, "exit").then(async () => {
    await end();
    await waitAtMost(GRACE_MS, drained);
    await transport.close();
  });
  const readStatus = () => child.exitCode ?? child.signalCode;

  return {
    connect: (client: Client, options: ConnectOptions) =>
      Promise.race([client.connect(transport, options), exited.then(() => Promise.reject())]),
    hasExited: () => readStatus() !== null,
    explain() {
      if (hasOverflowed) return m.tooLarge(MAX_MESSAGE_MB);
      const status = readStatus();
      return status === null ? m.notMcp : m.exited(String(status), project.redactor.mask(errorOutput.text()).trim());
    },
    async close() {
      pipes.stdin.end();
      await waitAtMost(GRACE_MS, exited);
      await end();
    },
  };
}

async function startProgram({ name, command, environment, base }: LocalConfig, project: Project) {
  const [program = "", ...args] = command;
  const env = { ...withSafePath(buildCommandEnv(project)), ...pathOnlyLookup(), ...environment };
  const path = /[\\/]/.test(program) ? resolve(base, expandHome(program)) : undefined;
  // A path in the settings is taken as it stands. A bare name is looked for on PATH, and never in the project.
  const file = path ? findProgramAt(path) : await findProgram(program, { dir: project.dir, env });
  if (!file) throw new Failure("not_found", m.noProgram(name, program));
  return startProcess({ file, args, cwd: project.dir, env }).catch((error) => {
    throw new Failure("tool_failed", m.failed(name, toFailure(error, "tool_failed").text), { cause: error });
  });
}

const findProgramAt = (path: string) =>
  listProgramEndings(path)
    .map((ending) => path + ending)
    .find(existsSync);
