import { arr, bool, int, map, obj, oneOf, opt, type Static, str, union } from "../schema.ts";
import { needsTrust } from "./needs-trust.ts";

// Every entry is open and every field optional: other agents have more keys, and an entry may adjust an earlier one.
const OPEN = { open: true } as const;
const text = (description: string) => opt(str({ description }));
const flag = (description: string) => opt(bool({ description }));

export const COMMAND_ENTRY = obj(
  {
    template: text("The prompt. Without it, the entry adjusts an earlier command of the same name."),
    description: text("Shown in /help and in completion."),
    agent: text("The agent that runs it."),
    model: text("The model that runs it, as provider/model."),
    subtask: flag("Whether it runs in a sub-agent with a fresh context."),
    hints: opt(arr(str(), { description: "What to show after its name. By default, the template's placeholders." })),
  },
  OPEN,
);

const ACTION = oneOf(["allow", "ask", "deny"]);

export const AGENT_ENTRY = obj(
  {
    description: text("What it is for."),
    prompt: text("Added to the system prompt."),
    model: text("Its model, as provider/model."),
    mode: opt(oneOf(["primary", "subagent", "all"], { description: "How it may be used.", default: "all" })),
    tools: opt(
      union([map(bool()), arr(str())], { description: "Tools switched on and off, or a list of the only ones." }),
    ),
    disallowedTools: opt(arr(str(), { description: "Tools that it may not use." })),
    permission: opt(
      union([ACTION, map(union([ACTION, map(ACTION)]))], {
        description: "allow, ask or deny, by tool and then by command or path. allow grants nothing new.",
      }),
    ),
    steps: opt(int({ minimum: 1, description: "Its model calls for one execution." })),
    disable: flag("Whether to leave it out."),
  },
  OPEN,
);

export const OAUTH_ENTRY = obj(
  {
    clientId: text("The id of a client that was registered beforehand."),
    clientSecret: text("That client's secret, as {env:NAME}."),
    scope: text("The scopes to ask for, with spaces between them."),
    callbackPort: opt(int({ minimum: 1, maximum: 65_535, description: "The port of http://127.0.0.1:PORT/callback." })),
  },
  OPEN,
);

export const SERVER_ENTRY = obj(
  {
    type: opt(oneOf(["local", "remote"], { description: "By default, local where there is a command." })),
    command: opt(arr(str(), { minItems: 1, description: "A local server's program and arguments." })),
    environment: opt(map(str(), { description: "More variables for a local server." })),
    url: text("A remote server's address."),
    headers: opt(map(str(), { description: "Sent with every request to a remote server." })),
    enabled: flag("false leaves it out."),
    timeout: opt(
      int({ minimum: 1, maximum: 86_400_000, description: "Milliseconds that it may stay silent.", default: 60_000 }),
    ),
    maxTime: opt(
      int({
        minimum: 1,
        maximum: 86_400_000,
        description: "Milliseconds that one request may take in all.",
        default: 1_800_000,
      }),
    ),
    oauth: opt(
      union([bool(), OAUTH_ENTRY], { description: "How to log in to a remote server. false turns that off." }),
    ),
  },
  OPEN,
);

export type CommandEntry = Static<typeof COMMAND_ENTRY>;
export type AgentEntry = Static<typeof AGENT_ENTRY>;
export type ServerEntry = Static<typeof SERVER_ENTRY>;

/** The keys that kcode shares with OpenCode. */
export const EXTENSION_SETTINGS = {
  command: opt(map(COMMAND_ENTRY, { description: "Prompt commands, by name." })),
  agent: opt(map(AGENT_ENTRY, { description: "Custom agents, by name." })),
  mcp: opt(needsTrust(map(SERVER_ENTRY, { description: "MCP servers, by name." }))),
};
