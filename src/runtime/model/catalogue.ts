// The models of each named provider, from pi-ai's catalogue.
import type { Api, Model } from "@earendil-works/pi-ai";
import { PROVIDERS, type ProviderName } from "../../core/providers.ts";
import { DEFAULTS } from "../../core/settings/schema.ts";

type Models = Record<string, Model<Api>>;

/** Where a model answers, and in which wire format. */
export type Route = Pick<Model<Api>, "api" | "provider" | "baseUrl">;

export const NO_PRICE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const UNLISTED_SIZES = { contextWindow: DEFAULTS.contextWindow, maxTokens: 8192 };

/** Each provider's models load on their own: the whole catalogue costs more than a turn does. */
const CATALOGUES: Record<ProviderName, () => Promise<Models>> = {
  deepseek: async () => (await import("@earendil-works/pi-ai/providers/deepseek.models")).DEEPSEEK_MODELS,
  moonshot: async () => (await import("@earendil-works/pi-ai/providers/moonshotai-cn.models")).MOONSHOTAI_CN_MODELS,
  moonshotai: async () => (await import("@earendil-works/pi-ai/providers/moonshotai.models")).MOONSHOTAI_MODELS,
  kimi: async () => (await import("@earendil-works/pi-ai/providers/kimi-coding.models")).KIMI_CODING_MODELS,
  qwen: () => copyModels("qwen-token", /^qwen/, "https://dashscope.aliyuncs.com/compatible-mode/v1"),
  "qwen-intl": () => copyModels("qwen-token", /^qwen/, "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
  "qwen-coding": () => copyModels("qwen-token", /^qwen.*-plus$/, "https://coding.dashscope.aliyuncs.com/v1"),
  "qwen-coding-intl": () => copyModels("qwen-token", /^qwen.*-plus$/, "https://coding-intl.dashscope.aliyuncs.com/v1"),
  "qwen-token": async () =>
    (await import("@earendil-works/pi-ai/providers/qwen-token-plan-cn.models")).QWEN_TOKEN_PLAN_CN_MODELS,
  "qwen-token-intl": async () =>
    (await import("@earendil-works/pi-ai/providers/qwen-token-plan.models")).QWEN_TOKEN_PLAN_MODELS,
  glm: () => copyModels("glm-coding", /^glm/, "https://open.bigmodel.cn/api/paas/v4"),
  "glm-coding": async () => (await import("@earendil-works/pi-ai/providers/zai-coding-cn.models")).ZAI_CODING_CN_MODELS,
  "zai-api": () => copyModels("zai", /^glm/, "https://api.z.ai/api/paas/v4"),
  zai: async () => (await import("@earendil-works/pi-ai/providers/zai.models")).ZAI_MODELS,
  minimax: async () => (await import("@earendil-works/pi-ai/providers/minimax-cn.models")).MINIMAX_CN_MODELS,
  "minimax-intl": async () => (await import("@earendil-works/pi-ai/providers/minimax.models")).MINIMAX_MODELS,
  "ark-coding": async () => {
    const baseUrl = "https://ark.cn-beijing.volces.com/api/coding/v3";
    return {
      latest: describeUnlistedModel("ark-code-latest", { api: "openai-completions", provider: "ark", baseUrl }),
    };
  },
  openai: async () => (await import("@earendil-works/pi-ai/providers/openai.models")).OPENAI_MODELS,
  anthropic: async () => (await import("@earendil-works/pi-ai/providers/anthropic.models")).ANTHROPIC_MODELS,
  google: async () => (await import("@earendil-works/pi-ai/providers/google.models")).GOOGLE_MODELS,
  openrouter: async () => (await import("@earendil-works/pi-ai/providers/openrouter.models")).OPENROUTER_MODELS,
};

/** Models that need the provider's approval, answer only on another API, or are not made for code. */
const NOT_OFFERED = /daybreak|-cyber|-healthcare|-legal|deep-research|robotics|gemma|:batch$/;

export const listModels = async (provider: ProviderName): Promise<Model<Api>[]> =>
  Object.values(await CATALOGUES[provider]());

/** The models to choose from at set-up: the recommended one, then the others, roughly the newest first. */
export async function listOfferedModels(provider: ProviderName): Promise<Model<Api>[]> {
  const models = (await listModels(provider)).filter(({ id }) => !NOT_OFFERED.test(id)).reverse();
  const isRecommended = ({ id }: Model<Api>) => id === PROVIDERS[provider].recommended;
  return [...models.filter(isRecommended), ...models.filter((model) => !isRecommended(model))];
}

/** pi-ai lists only one of a vendor's plans. The same models answer at the vendor's other addresses, at unknown prices. */
async function copyModels(provider: ProviderName, wanted: RegExp, baseUrl: string): Promise<Models> {
  const models = (await listModels(provider)).filter(({ id }) => wanted.test(id));
  return Object.fromEntries(models.map((model) => [model.id, { ...model, baseUrl, cost: NO_PRICE }]));
}

/** A model that no catalogue describes. Every compatible server takes `max_tokens`; many reject `store`. */
export const describeUnlistedModel = (id: string, { api, provider, baseUrl }: Route) =>
  ({
    id,
    name: id,
    api,
    provider,
    baseUrl,
    reasoning: false,
    input: ["text"],
    cost: NO_PRICE,
    ...UNLISTED_SIZES,
    compat: api === "openai-completions" ? { supportsStore: false, maxTokensField: "max_tokens" } : undefined,
  }) as Model<Api>;
