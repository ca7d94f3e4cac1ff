// `kcode mcp`: kcode as an MCP server for other agents. The rest of this folder is the client.
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type CallToolResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { localize } from "../core/language.ts";
import { readPackageManifest } from "../core/package.ts";
import { toPortableSchema } from "../core/portable-schema.ts";
import type { Tool, ToolOutcome } from "../core/tool.ts";

type CallTool = (name: string, args: unknown, signal: AbortSignal) => Promise<ToolOutcome>;

/**
 * Serves tools on standard input and output, in whichever revision the client opens with, until the input ends and
 * every call is answered, or the signal aborts.
 */
export async function serveTools(tools: readonly Tool[], call: CallTool, signal: AbortSignal): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const callTracked: CallTool = (name, args, cancelled) => {
    const outcome = call(name, args, AbortSignal.any([signal, cancelled]));
    running.add(outcome);
    return outcome.finally(() => running.delete(outcome));
  };

  const ended = Promise.race([once(process.stdin, "end"), once(signal, "abort")]);
  // At the end of its input the SDK would drop the calls that are still running.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const serving = serveStdio(() => createServer(tools, callTracked), { transport: new StdioServerTransport(input) });
  await ended;

  // A request is handled, and its answer written, a turn of the event loop after the step before.
  await nextTurn();
  await Promise.all(running);
  await nextTurn();
  await serving.close();
  process.stdin.unpipe(input);
}

function createServer(tools: readonly Tool[], call: CallTool): Server {
  const server = new Server({ name: "kcode", version: readPackageManifest().version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, parameters, effect }) => ({
      name,
      description,
      inputSchema: toPortableSchema(parameters) as ListedTool["inputSchema"],
      annotations: { readOnlyHint: effect === "read" },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const names = tools.map(({ name }) => name);
    if (!names.includes(params.name)) {
      const message = `There is no tool ${params.name}. There are: ${names.join(", ")}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    return toCallResult(await call(params.name, params.arguments ?? {}, mcpReq.signal));
  });
  return server;
}

/** Findings, or nothing found, are an answer. Only a call that could not be made is an error. */
const toCallResult = ({ text, images = [], state, reason }: ToolOutcome): CallToolResult => ({
  content: [
    { type: "text", text: localize(text, "en") },
    ...images.map((image) => ({ type: "image" as const, ...image })),
  ],
  isError: reason !== undefined || state === "cancelled",
});
