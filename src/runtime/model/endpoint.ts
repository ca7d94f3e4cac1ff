// Turns the settings' choice of a model into all that a request needs: address, key, sizes and effort.
import type { Api, Model } from "@earendil-works/pi-ai";
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { isProvider, PROVIDERS, type ProviderName } from "../../core/providers.ts";
import { type Proxies, readProxies } from "../../core/proxies.ts";
import { DEFAULTS, type Settings } from "../../core/settings/schema.ts";
import { listModels, UNLISTED_SIZES } from "./catalogue.ts";
import { inspectServer, type LocalServer } from "./local.ts";
import { applyMakerRules, chooseEffort, describeModel, type ReasoningEffort } from "./makers.ts";
import { m } from "./messages.ts";

/** Everything that a request needs. It is plain data, so that a sub-agent's process can be handed it. */
export interface ModelEndpoint {
  /** As the user would write it. */
  name: string;
  model: Model<Api>;
  key: string;
  proxies: Proxies | undefined;
  reasoning: ReasoningEffort | undefined;
  /** The window, and the part of it that is kept for the answer, in tokens. */
  window: number;
  reserve: number;
  stallMs: number;
  /** The user's own limits. */
  limits: NonNullable<Settings["limits"]>;
  /** The program that serves a local model, where it could be told. */
  server?: LocalServer["kind"];
  serverWindow?: number;
}

export type ModelChoice = Pick<Settings, "model" | "baseUrl" | "api" | "apiKeyEnv" | "vision" | "reasoning" | "limits">;

const APIS = {
  openai: "openai-completions",
  "openai-responses": "openai-responses",
  anthropic: "anthropic-messages",
  google: "google-generative-ai",
} as const;

const MAX_RESERVE = 32_000;

/** Hosts on this computer or a private network, which need no key. */
const LOCAL_HOSTS = [
  /^[^.]+$/, // localhost, gpu-box
  /^(?:127|10)(?:\.\d+){3}$/, // 127.0.0.1, 10.0.0.5
  /^(?:192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2}$/, // 192.168.1.5, 172.16.0.5
  /.\.(?:local|localhost|lan|internal)$/, // llm.lan
];

/** What people paste after the base address, and the SDK adds again: "/v1/messages", or "/chat/completions". */
const ANTHROPIC_PATH = /(?:\/v1(?:\/messages)?)?\/*$/;
const OPENAI_PATH = /(?:\/chat\/completions|\/responses)?\/*$/;

/** Resolves the endpoint, and asks a local server what it really allows. */
export async function openEndpoint(choice: ModelChoice, env: NodeJS.ProcessEnv, name?: string): Promise<ModelEndpoint> {
  const endpoint = await resolveEndpoint(choice, env, name);
  const server = isLocal(endpoint.model.baseUrl) ? await inspectServer(endpoint) : undefined;
  if (!server) return endpoint;

  endpoint.server = server.kind;
  if (server.window) fitToServer(endpoint, server.window);
  if (server.kind === "ollama" && endpoint.model.api === APIS.openai) {
    // Ollama refuses an effort for a model that cannot think, so only a chosen one is sent. "none" is always taken.
    const compat = { ...endpoint.model.compat, thinkingFormat: "openai", supportsReasoningEffort: true };
    const thinking = { reasoning: choice.reasoning !== undefined, thinkingLevelMap: { off: "none" }, compat };
    Object.assign(endpoint.model, thinking);
  }
  return endpoint;
}

export function isLocal(baseUrl: string): boolean {
  const { hostname } = new URL(baseUrl);
  return LOCAL_HOSTS.some((pattern) => pattern.test(hostname));
}

/** The server's window replaces the assumed one. The user's own limit holds where it is smaller. */
export function fitToServer(endpoint: ModelEndpoint, serverWindow: number): void {
  const contextWindow = Math.min(serverWindow, endpoint.limits.contextWindow ?? serverWindow);
  // Such a server limits the answer only by the window.
  const sizes = { contextWindow, maxTokens: MAX_RESERVE };
  Object.assign(endpoint, resolveWindow({ limits: { ...endpoint.limits, contextWindow } }, sizes), { serverWindow });
}

/** Sends nothing. `name` asks for another model than the chosen one. The chosen one's key never goes to another provider. */
export async function resolveEndpoint(
  choice: ModelChoice,
  env: NodeJS.ProcessEnv,
  name = choice.model,
): Promise<ModelEndpoint> {
  if (!name) throw new Failure("model_and_credential_required");
  const found = await (choice.baseUrl
    ? findModelAtAddress(choice, choice.baseUrl, name, env)
    : findModelAtProvider(choice, name, env));
  if (/[^ -~]/.test(found.key)) throw new Failure("model_and_credential_required", m.keyUnusable);
  // Given such a token, pi-ai would call itself Claude Code.
  if (found.key.includes("sk-ant-oat")) throw new Failure("model_and_credential_required", m.subscriptionToken);

  const model = applyMakerRules(found.model);
  const { vision = model.input.includes("image"), reasoning = "medium", limits = {} } = choice;
  return {
    ...found,
    // kcode checks the window itself. A window of 0 keeps pi-ai from shrinking the answer by an estimate of its own.
    model: { ...model, contextWindow: 0, input: vision ? ["text", "image"] : ["text"] },
    proxies: readProxies(env),
    reasoning: chooseEffort(model, reasoning),
    ...resolveWindow(choice, model),
    stallMs: (limits.stallSeconds ?? DEFAULTS.stallSeconds) * 1000,
    limits,
  };
}

/** The window, and the part of it that is kept for the answer, in tokens. */
export function resolveWindow({ limits = {} }: ModelChoice, model = UNLISTED_SIZES) {
  const window = limits.contextWindow ?? model.contextWindow;
  return { window, reserve: limits.outputReserve ?? Math.min(MAX_RESERVE, Math.ceil(window / 8), model.maxTokens) };
}

async function findModelAtAddress(
  { api = "openai", apiKeyEnv = "KCODE_API_KEY", reasoning }: ModelChoice,
  baseUrl: string,
  name: string,
  env: NodeJS.ProcessEnv,
) {
  const url = URL.parse(baseUrl);
  if (!url || url.username || url.password) throw new Failure("invalid_project_config", m.badUrl("baseUrl"));
  const key = env[apiKeyEnv]?.trim() || (isLocal(baseUrl) ? "none" : undefined);
  if (!key) throw new Failure("model_and_credential_required", m.remoteKeyMissing(url.host, apiKeyEnv));

  const suffix = api === "anthropic" ? ANTHROPIC_PATH : OPENAI_PATH;
  const route = { api: APIS[api], provider: "custom", baseUrl: baseUrl.replace(suffix, "") };
  return { name, key, model: await describeModel(name, route, reasoning !== undefined) };
}

async function findModelAtProvider(choice: ModelChoice, name: string, env: NodeJS.ProcessEnv) {
  const namedProvider = parseProviderName(name);
  // A bare name, as in `/model deepseek-chat`, is a model of the chosen provider.
  const provider = name.includes("/") ? namedProvider : parseProviderName(choice.model ?? "");
  if (!provider) {
    throw new Failure("invalid_project_config", m.unknownProvider(name, Object.keys(PROVIDERS).join(", ")));
  }
  const id = namedProvider ? name.slice(provider.length + 1) : name;

  const usualVariable = PROVIDERS[provider].keyVariable;
  const chosenVariable = findChosenKeyVariable(choice, provider);
  const key = env[chosenVariable]?.trim() || env[usualVariable]?.trim();
  if (!key) {
    const variableToSet = chosenVariable === choice.apiKeyEnv ? chosenVariable : usualVariable;
    throw new Failure("model_and_credential_required", m.keyMissing(variableToSet));
  }

  const models = await listModels(provider);
  // A model that the catalogue lacks is taken to answer where the provider's newest one does.
  const route = models.at(-1) as Model<Api>;
  const model =
    models.find((listed) => listed.id === id) ?? (await describeModel(id, route, choice.reasoning !== undefined));
  return { name: `${provider}/${id}`, key, model };
}

/** The variable that is read first. The one set for the chosen model does not follow the user to another provider. */
export function findChosenKeyVariable({ model = "", apiKeyEnv }: ModelChoice, provider: ProviderName): string {
  const isChosen = (parseProviderName(model) ?? provider) === provider;
  return isChosen ? (apiKeyEnv ?? "KCODE_API_KEY") : PROVIDERS[provider].keyVariable;
}

/** What the user should know about who may use the chosen subscription. */
export function findTerms({ model = "", baseUrl }: Pick<ModelChoice, "model" | "baseUrl">): Phrase | undefined {
  const provider = baseUrl ? undefined : parseProviderName(model);
  const terms = provider && PROVIDERS[provider].terms;
  return terms && m.terms[terms];
}

export function parseProviderName(name: string): ProviderName | undefined {
  const prefix = name.slice(0, Math.max(0, name.indexOf("/")));
  return isProvider(prefix) ? prefix : undefined;
}
