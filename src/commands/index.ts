// Prompt commands, agents, skills and MCP servers as one feature. Each part is loaded when it is first used.
import type { Feature, Host } from "../core/feature.ts";
import { say } from "../core/language.ts";
import type { CommandsContext } from "./context.ts";

const WARM_UP_MS = 100;

export function promptCommands(host: Host): Feature {
  let opened: Promise<CommandsContext> | undefined;
  let extensions: Promise<typeof import("./extensions.ts")> | undefined;
  let isCommand = false;
  let current: CommandsContext | undefined;

  const getContext = async () => {
    opened ??= import("./context.ts").then(({ openCommandsContext }) => openCommandsContext(host));
    current = await opened;
    return current;
  };
  const loadExtensions = () => {
    extensions ??= import("./extensions.ts");
    return extensions;
  };
  const loadRun = () => import("./run.ts");
  const loadControl = () => import("./control.ts");

  // Where a person is at the keyboard, the servers start while they type their first prompt.
  const startServers = async () => (await getContext()).setup.servers.map((server) => server.startSoon());
  const warmUp = host.ask && setTimeout(startServers, WARM_UP_MS).unref();

  return {
    badge: () => (current?.agent === "build" ? undefined : current?.agent),
    onInput(line) {
      isCommand = line.startsWith("/");
    },
    prepare: async (signal) => (await loadExtensions()).awaitServers(await getContext(), isCommand, signal),
    instructions: async () => (await loadExtensions()).writeInstructions(await getContext()),
    notes: async () => (await loadExtensions()).listServerNotes(await getContext()),
    async tools(audience) {
      if (audience === "anyone" && !opened) return [];
      return (await loadExtensions()).listExtensionTools(await getContext(), audience);
    },
    agent: async () => (await loadExtensions()).loadPrimaryAgent(await getContext()),
    moreCommands: {
      list: async () => (await loadRun()).listSlashCommands(await getContext()),
      find: async (name) => (await loadRun()).findSlashCommand(await getContext(), name),
    },
    commands: [
      {
        name: "agent",
        hint: "[NAME]",
        description: say("查看或切换代理，如只读的 plan", "Show or change the agent, such as the read-only plan"),
        subcommands: ["build", "plan"],
        whileBusy: (name) => (name ? "refuse" : "now"),
        run: async (name, turn) => (await loadControl()).chooseAgent(await getContext(), name, turn),
      },
      {
        name: "preview",
        hint: "COMMAND [ARGUMENTS]",
        description: say("显示命令展开后的提示词，不调用模型", "Show a command's expanded prompt, with no model"),
        run: async (...given) => (await loadRun()).previewCommand(await getContext(), ...given),
      },
      {
        name: "mcp",
        hint: "[login|logout NAME]",
        subcommands: ["login", "logout"],
        description: say(
          "连接 MCP 服务器并显示状态，或登录其中一个",
          "Connect the MCP servers and show their state, or log in to one",
        ),
        run: async (args, turn) => (await loadControl()).manageServers(await getContext(), args, turn),
      },
    ],
    async close() {
      clearTimeout(warmUp);
      await (await opened)?.setup.close();
    },
  };
}
