// The control commands `/agent` and `/mcp`.
import { alignColumn } from "../core/columns.ts";
import { Failure, toFailure } from "../core/failure.ts";
import type { Turn } from "../core/feature.ts";
import { composeText, joinPhrases, localize, type Phrase } from "../core/language.ts";
import { shortenToLine } from "../core/shorten.ts";
import type { McpServer } from "../mcp/server.ts";
import { requireAgent } from "./agents/load.ts";
import type { CommandsContext } from "./context.ts";
import { m } from "./messages.ts";

/** `/agent` and `/agent NAME`. */
export async function chooseAgent(context: CommandsContext, name: string, turn: Turn): Promise<void> {
  const agents = await context.setup.agents();
  if (name) {
    const chosen = requireAgent(agents, name);
    if (chosen.mode === "subagent") throw new Failure("invalid_call", m.onlySubagent(chosen.name));
    context.agent = chosen.name;
    return turn.report(m.agentChosen(chosen.name), { agent: chosen.name });
  }

  const current = requireAgent(agents, context.agent).name;
  const all = [...agents.values()];
  const names = alignColumn(all.map(({ name }) => name));
  const rows = all.map(({ name, mode, description }, index) =>
    composeText(
      (t) =>
        `${name === current ? "*" : " "} ${names[index]}  ${mode.padEnd(8)}  ${shortenToLine(t(description), 100)}`,
    ),
  );

  const { language } = context.host.project;
  turn.report(joinPhrases(rows), {
    agent: current,
    agents: all.map(({ name, mode, source, description }) => ({
      name,
      mode,
      source,
      description: localize(description, language),
    })),
  });
}

/** `/mcp`, `/mcp login NAME` and `/mcp logout NAME`. */
export async function manageServers(context: CommandsContext, args: string, turn: Turn): Promise<void> {
  const { servers } = context.setup;
  if (!args.trim()) return showServers(context, servers, turn);

  const [, action, name] = args.trim().match(/^(login|logout)\s+(\S+)$/) ?? [];
  const server = servers.find((other) => other.name === name);
  if (!server) throw new Failure("invalid_call", m.mcpUsage(servers.map((other) => other.name).join(", ") || "-"));
  if (action === "logout") return turn.report(await server.logOut());

  const show = (message: Phrase) => context.host.emit({ type: "notice", level: "info", message });
  show(await server.logIn({ signal: turn.signal, show }));
  await showServers(context, [server], turn);
}

/** Waits for each server, and starts again any that has ended. */
async function showServers({ setup }: CommandsContext, shown: readonly McpServer[], turn: Turn): Promise<void> {
  const states = await Promise.all(shown.map((server) => connectAndDescribe(server, turn.signal)));
  turn.signal.throwIfAborted();
  const rows = states.map(({ name, fault, tools, prompts }) => fault ?? m.serverReady(name, tools, prompts));
  const servers = states.map(({ fault, ...state }) => ({
    ...state,
    fault: fault && localize(fault, setup.project.language),
  }));
  turn.report(rows.length ? joinPhrases(rows) : m.noServers, { servers });
}

async function connectAndDescribe(server: McpServer, signal: AbortSignal) {
  const fault = await server.connect(signal).then(
    () => undefined,
    (error) => toFailure(error).text,
  );
  const tools = server.tools.map(({ name }) => name);
  const prompts = server.prompts.map(({ name }) => name);
  return { name: server.name, connected: !fault, fault, tools, prompts };
}
