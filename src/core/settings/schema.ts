import { arr, bool, int, obj, oneOf, opt, type Static, str } from "../schema.ts";
import { EXTENSION_SETTINGS } from "./extensions.ts";
import { HOOK_SETTINGS } from "./hooks.ts";
import { KINGDEE_SETTINGS } from "./kingdee.ts";
import { needsTrust } from "./needs-trust.ts";
import { SUPERVISOR_SETTINGS } from "./supervisor.ts";

export const DEFAULTS = {
  maxModelCalls: 200,
  contextWindow: 128_000,
  stallSeconds: 180,
  maxRepairs: 3,
  proofSeconds: 60,
  historyDays: 30,
};

const count = (description: string, fallback?: number) => opt(int({ minimum: 1, description, default: fallback }));

export const SETTINGS = obj({
  $schema: opt(str({ description: "Where editors find this schema." })),
  model: opt(needsTrust(str({ description: "provider/model, or with baseUrl that endpoint's own model name." }))),
  baseUrl: opt(
    needsTrust(
      str({
        pattern: "^https?://\\S+$",
        description: "An OpenAI-compatible endpoint, with or without /chat/completions.",
      }),
    ),
  ),
  api: opt(
    needsTrust(
      oneOf(["openai", "openai-responses", "anthropic", "google"], {
        description: "The wire format that baseUrl speaks.",
        default: "openai",
      }),
    ),
  ),
  apiKeyEnv: opt(needsTrust(str({ description: "The name of the environment variable that holds the key." }))),
  vision: opt(bool({ description: "Whether the model sees images. Known for catalogue models." })),
  reasoning: opt(
    oneOf(["off", "low", "medium", "high"], { description: "Effort, for models that reason.", default: "medium" }),
  ),
  language: opt(oneOf(["zh", "en"], { description: "The language of messages. The default follows the locale." })),
  encoding: opt(
    oneOf(["gb18030", "big5", "windows-1252"], {
      description:
        "The encoding of the project's files that are not Unicode. By default it is detected; Big5 never is.",
    }),
  ),
  shell: opt(
    needsTrust(
      oneOf(["bash", "powershell"], {
        description: "The shell that runs commands. The default is PowerShell on Windows, and Bash elsewhere.",
      }),
    ),
  ),
  readRoots: opt(
    needsTrust(arr(str(), { description: "Folders outside the project that may be read without asking." })),
  ),
  sandbox: opt(
    obj({
      domains: opt(
        needsTrust(
          arr(str({ pattern: "^(?:\\*\\.)?[\\w-]+(?:\\.[\\w-]+)*(?::\\d{1,5})?$" }), {
            description: "Hosts that sandboxed commands may reach, as example.com, *.example.com or localhost:5432.",
          }),
        ),
      ),
      writable: opt(
        needsTrust(arr(str(), { description: "Folders outside the project that sandboxed commands may write." })),
      ),
      variables: opt(
        needsTrust(arr(str(), { description: "Environment variables whose secrets sandboxed commands may read." })),
      ),
    }),
  ),
  limits: opt(
    obj({
      maxModelCalls: count("Model calls for one execution, sub-agents and summaries included.", DEFAULTS.maxModelCalls),
      maxTokens: count("Tokens for the whole conversation."),
      contextWindow: count(
        `The window, in tokens. The default is a local server's own, the catalogue's, or ${DEFAULTS.contextWindow}.`,
      ),
      outputReserve: count("Tokens of the window kept for the answer. The default is an eighth, at most 32000."),
      stallSeconds: count("How long an endpoint may stay silent.", DEFAULTS.stallSeconds),
      retries: opt(
        int({
          minimum: 0,
          default: 0,
          description: "Retries after a rate limit, a server's error or a broken stream.",
        }),
      ),
    }),
  ),
  history: opt(
    obj({
      keep: opt(bool({ description: "Keep conversations and input history on disk, masked.", default: false })),
      days: count("Days after its last use that a kept conversation is erased.", DEFAULTS.historyDays),
    }),
  ),
  workflow: opt(
    obj({
      maxRepairs: opt(int({ minimum: 0, description: "Repairs for one goal loop.", default: DEFAULTS.maxRepairs })),
      proofSeconds: opt(
        int({
          minimum: 0,
          description: "Seconds that a proof spends on planted faults. With 0, none is planted.",
          default: DEFAULTS.proofSeconds,
        }),
      ),
    }),
  ),
  ...EXTENSION_SETTINGS,
  ...HOOK_SETTINGS,
  ...KINGDEE_SETTINGS,
  ...SUPERVISOR_SETTINGS,
});

export type Settings = Static<typeof SETTINGS>;

/** Environment variables, and the setting that each stands for. */
export const SETTING_VARIABLES: Record<string, string> = {
  KCODE_MODEL: "model",
  KCODE_BASE_URL: "baseUrl",
  KCODE_LANG: "language",
  KCODE_PROOF_SECONDS: "workflow.proofSeconds",
  KCODE_SIDE_MODEL: "supervisor.model",
  KCODE_SIDE_BASE_URL: "supervisor.baseUrl",
};
