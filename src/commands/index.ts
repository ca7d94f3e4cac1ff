import type { Feature, Host } from "../core/feature.ts";
import { say } from "../core/language.ts";
import type { CommandsContext } from "./context.ts";

const WARM_UP_MS = 100;

export function promptCommands(host: Host): Feature {
  let opened: Promise<CommandsContext> | undefined;
  let offers: Promise<typeof import("./extensions.ts")> | undefined;
  let isCommand = false;
  let current: CommandsContext | undefined;
  const context = async () => {
    opened ??= import("./context.ts").then(({ openCommandsContext }) => openCommandsContext(host));
    current = await opened;
    return current;
  };
  const offering = () => {
    offers ??= import("./extensions.ts");
    return offers;
  };
  const running = () => import("./run.ts");
  const control = () => import("./control.ts");
  // Where a person is typing, the servers start meanwhile.
  const startServers = async () => (await context()).setup.servers.map((server) => server.startSoon());
  const warmUp = host.ask && setTimeout(startServers, WARM_UP_MS).unref();

  return {
    badge: () => (current?.agent === "build" ? undefined : current?.agent),
    onInput(line) {
      isCommand = line.startsWith("/");
    },
    prepare: async (signal) => (await offering()).awaitServers(await context(), isCommand, signal),
    instructions: async () => (await offering()).writeInstructions(await context()),
    notes: async () => (await offering()).listServerNotes(await context()),
    async tools(audience) {
      if (audience === "anyone" && !opened) return [];
      return (await offering()).listExtensionTools(await context(), audience);
    },
    agent: async () => (await offering()).loadPrimaryAgent(await context()),
    moreCommands: {
      list: async () => (await running()).listSlashCommands(await context()),
      find: async (name) => (await running()).findSlashCommand(await context(), name),
    },
    commands: [
      {
        name: "agent",
        hint: "[NAME]",
        description: say("查看或切换代理，如只读的 plan", "Show or change the agent, such as the read-only plan"),
        subcommands: ["build", "plan"],
        whileBusy: (name) => (name ? "refuse" : "now"),
        run: async (name, turn) => (await control()).chooseAgent(await context(), name, turn),
      },
      {
        name: "preview",
        hint: "COMMAND [ARGUMENTS]",
        description: say("显示命令展开后的提示词，不调用模型", "Show a command's expanded prompt, with no model"),
        run: async (...given) => (await running()).previewCommand(await context(), ...given),
      },
      {
        name: "mcp",
        hint: "[login|logout NAME]",
        subcommands: ["login", "logout"],
        description: say(
          "连接 MCP 服务器并显示状态，或登录其中一个",
          "Connect the MCP servers and show their state, or log in to one",
        ),
        run: async (args, turn) => (await control()).manageServers(await context(), args, turn),
      },
    ],
    async close() {
      clearTimeout(warmUp);
      await (await opened)?.setup.close();
    },
  };
}
