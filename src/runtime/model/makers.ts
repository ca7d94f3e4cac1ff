// A model keeps its maker's rules wherever it is served: behind a gateway, at a reseller, or under a dated name.
import type { Api, Model, OpenAICompletionsCompat } from "@earendil-works/pi-ai";
import { PROVIDERS, type ProviderName } from "../../core/providers.ts";
import { describeUnlistedModel, listModels, type Route } from "./catalogue.ts";

interface Maker {
  /** Matches its models' names, as `normaliseName` gives them. */
  names: RegExp;
  /** The provider whose catalogue describes them. */
  catalogue: ProviderName;
  /** What any request in the chat completions format must keep to. */
  chatRules?: OpenAICompletionsCompat;
  /** Sizes that are safe for one of these models that the catalogue lacks. */
  sizes?: Pick<Model<Api>, "contextWindow" | "maxTokens">;
}

const RETURNS_REASONING = { requiresReasoningContentOnAssistantMessages: true };

/** The first that matches counts. */
const MAKERS: Maker[] = [
  { names: /^deepseek/, catalogue: "deepseek", chatRules: RETURNS_REASONING },
  { names: /^(?:kimi-for-coding|k[3-9])/, catalogue: "kimi", chatRules: RETURNS_REASONING },
  {
    names: /^kimi-k/,
    catalogue: "moonshot",
    chatRules: RETURNS_REASONING,
    sizes: { contextWindow: 128_000, maxTokens: 16_384 },
  },
  { names: /^glm-(?:4-[5-9]|[5-9])/, catalogue: "glm", sizes: { contextWindow: 128_000, maxTokens: 16_384 } },
  { names: /^qwen/, catalogue: "qwen" },
  { names: /^minimax-m/, catalogue: "minimax" },
  {
    names: /^(?:gpt-[5-9]|o[1-9](?:-|$))/,
    catalogue: "openai",
    chatRules: { maxTokensField: "max_completion_tokens", promptCacheKeyMode: "enabled" },
    sizes: { contextWindow: 200_000, maxTokens: 32_000 },
  },
  { names: /^gpt-4/, catalogue: "openai" },
  { names: /^claude-[a-z]/, catalogue: "anthropic", sizes: { contextWindow: 200_000, maxTokens: 32_000 } },
  { names: /^gemini-(?!1|2-0)/, catalogue: "google", sizes: { contextWindow: 1_000_000, maxTokens: 32_000 } },
];

/** The catalogue does not always say so, and these refuse or ignore a request to stop thinking. */
const ALWAYS_THINKS = /^(?:gemini-2-5-pro|kimi-k2-7|kimi-k[3-9])/;
/** From the fifth generation on, Claude refuses its own earlier thinking after the tools have changed. */
const BINDS_THINKING = /^claude-[a-z]+-[5-9]/;

/** Options that only the maker's own service is known to take. */
const FIRST_PARTY_ONLY = {
  allowedFallbackModels: undefined,
  supportsMidConvoToolChanges: false,
  supportsToolSearch: false,
  supportsAdditionalTools: false,
};

const VENDOR_PREFIX = /^.*\//; // deepseek-ai/
const VARIANT_SUFFIX = /[:@[].*$/; // :32b, @latest, [1m]
const DATE_SUFFIX = /-(?:\d{4}|\d{6}|\d{8}|\d{4}-\d\d-\d\d)$/; // -0528, -250528, -20250929, -2025-09-29

/** "Anthropic/Claude-Sonnet-4.5-20250929" and "claude-sonnet-4-5" both give "claude-sonnet-4-5". */
export const normaliseName = (id: string): string =>
  id.toLowerCase().replace(VENDOR_PREFIX, "").replace(VARIANT_SUFFIX, "").replace(DATE_SUFFIX, "").replaceAll(".", "-");

const findMaker = (id: string) => MAKERS.find(({ names }) => names.test(normaliseName(id)));

export const hasKnownMaker = (id: string): boolean => findMaker(id) !== undefined;

/**
 * Describes a model that the route's own catalogue lacks, from what its maker's says. A gateway that translates
 * between wire formats often refuses an effort beside tools, so there one is sent only if `effortChosen`.
 */
export async function describeModel(id: string, route: Route, effortChosen: boolean): Promise<Model<Api>> {
  const plain = describeUnlistedModel(id, route);
  const maker = findMaker(id);
  if (!maker) return plain;
  const listed = await findListed(id, maker);
  if (!listed) return { ...plain, ...maker.sizes };

  const { contextWindow, maxTokens, input, reasoning, thinkingLevelMap } = listed;
  const known = { ...plain, contextWindow, maxTokens, input, thinkingLevelMap };
  if (listed.api !== route.api) return { ...known, reasoning: reasoning && effortChosen };
  return { ...known, reasoning, compat: { ...plain.compat, ...listed.compat, ...FIRST_PARTY_ONLY } } as Model<Api>;
}

async function findListed(id: string, { catalogue }: Maker): Promise<Model<Api> | undefined> {
  const name = normaliseName(id);
  const models = await listModels(catalogue);
  const listed = models.find((model) => normaliseName(model.id) === name);
  if (listed || !BINDS_THINKING.test(name)) return listed;
  // A Claude that is newer than the catalogue needs the same handling of its thinking as the newest listed one.
  return models.find((model) => model.id === PROVIDERS.anthropic.recommended);
}

/** Adds the rules that catalogues leave out. */
export function applyMakerRules(given: Model<Api>): Model<Api> {
  const model = { ...given };
  if (ALWAYS_THINKS.test(normaliseName(model.id))) model.thinkingLevelMap = { ...model.thinkingLevelMap, off: null };
  if (model.api !== "openai-completions") return model;

  const compat: OpenAICompletionsCompat = { ...model.compat, ...findMaker(model.id)?.chatRules };
  if (/^(?:moonshot|kimi)/.test(model.provider)) compat.promptCacheKeyMode = "enabled";
  return { ...model, compat } as Model<Api>;
}

export type ReasoningEffort = "minimal" | "low" | "medium" | "high";

/** The effort to ask for. A model that cannot stop thinking gets its lowest in place of "off". */
export function chooseEffort(model: Model<Api>, wanted: ReasoningEffort | "off"): ReasoningEffort | undefined {
  if (wanted !== "off") return wanted;
  const levels = model.thinkingLevelMap;
  if (!model.reasoning || levels?.off !== null) return undefined;
  if (levels.minimal) return "minimal";
  return (["low", "medium", "high"] as const).find((level) => levels[level] !== null);
}
