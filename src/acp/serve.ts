// The Agent Client Protocol, version 1, on standard input and output.
import { Readable, Writable } from "node:stream";
import { agent, type InitializeResponse, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { readPackageManifest } from "../core/package.ts";
import { explainErrors } from "./errors.ts";
import { EditorSessions, type ServerOptions } from "./sessions.ts";

/** Serves until the editor closes the pipe or `signal` aborts, and then waits for every session's cleanup. */
export async function serveEditor(options: ServerOptions, signal: AbortSignal): Promise<void> {
  const sessions = new EditorSessions(options);
  const answer = <T>(work: () => Promise<T>) => explainErrors(work, options.env);
  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;

  const connection = agent({ name: "kcode" })
    .onRequest("initialize", ({ params }) => {
      sessions.capabilities = params.clientCapabilities ?? {};
      return describeAgent();
    })
    .onRequest("session/new", ({ params, client }) => answer(() => sessions.create(params, client)))
    .onRequest("session/load", ({ params, client }) => answer(() => sessions.load(params, client)))
    .onRequest("session/list", ({ params }) => answer(() => sessions.list(params)))
    .onRequest("session/close", ({ params }) => answer(() => sessions.find(params.sessionId).close()))
    .onRequest("session/prompt", ({ params }) => answer(() => sessions.find(params.sessionId).prompt(params.prompt)))
    .onNotification("session/cancel", ({ params }) => sessions.cancel(params.sessionId))
    .connect(ndJsonStream(Writable.toWeb(process.stdout), input));

  signal.addEventListener("abort", () => connection.close());
  if (signal.aborted) connection.close();
  await connection.closed;
  await sessions.closeAll();
}

const describeAgent = (): InitializeResponse => ({
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: "kcode", version: readPackageManifest().version },
  authMethods: [],
  agentCapabilities: {
    loadSession: true,
    sessionCapabilities: { list: {}, close: {} },
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
  },
});
