import { join, resolve } from "node:path";
import { Failure, ifMissing } from "../../core/failure.ts";
import { resolvePackageFile } from "../../core/package.ts";
import type { Project } from "../../core/project.ts";
import { parseJson } from "../../core/records.ts";
import { compile, getProperties, isRecord, type Schema } from "../../core/schema.ts";
import { SUPERVISOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import { readText } from "../../core/text.ts";
import { addUsage, NO_USAGE, type Usage } from "../../core/usage.ts";
import { estimateText } from "../../runtime/estimate.ts";
import { type ModelEndpoint, openEndpoint, parseProviderName } from "../../runtime/model/endpoint.ts";
import { addKeptKey } from "../../runtime/model/kept-keys.ts";
import { hasKnownMaker } from "../../runtime/model/makers.ts";
import { requestText } from "../../runtime/model/request.ts";
import { m } from "../messages.ts";

export type PromptName = "scan" | "review" | "stuck" | "judge" | "frustration";

export interface SideOptions {
  timeoutSeconds?: number;
  maxOutputTokens?: number;
  /** What earlier processes have spent of the budget. */
  spent?: number;
  /** Files that replace single prompts. */
  prompts?: Partial<Record<PromptName, string>>;
}

/** `spent` counts against `budget`, and includes an estimate for each call that reported no usage. */
export interface SideUsage extends Usage {
  spent: number;
  budget: number;
}

export type SideModel = ReturnType<typeof openSideModel>;

const LONGEST_PROMPT = 32 * 1024;
const ANSWER_TOKENS = 1024;
const THINKING_TOKENS = 8192;

/** The side model, with one budget. `ask` throws a Failure where it is unset, slow, down, spent or makes no sense. */
export function openSideModel(project: Project, options: SideOptions = {}) {
  const settings = { ...SUPERVISOR_DEFAULTS, ...project.settings.supervisor };
  const { timeoutSeconds = settings.timeoutSeconds, maxOutputTokens = ANSWER_TOKENS } = options;
  const screenLanguage: string = project.language === "zh" ? "Chinese" : "English";
  let usage = NO_USAGE;
  let spent = options.spent ?? 0;

  async function readPrompt(name: PromptName, language: string): Promise<string> {
    const read = (path: string) => readText(resolve(project.dir, path), LONGEST_PROMPT);
    const chosen = options.prompts?.[name];
    const usersFolder = settings.prompts ?? join(project.home, "prompts");
    const own = chosen ? await read(chosen) : await read(join(usersFolder, `${name}.md`)).catch(ifMissing);
    const { text } = own ?? (await read(resolvePackageFile(`assets/supervisor/${name}.md`)));
    return `${text.trim()}\n\nWrite the values in ${language}; quote errors and names exactly.`;
  }

  return {
    usage: (): SideUsage => ({ ...usage, spent, budget: settings.maxTokens }),
    /** `question` must already be bounded and redacted: see `stretch.ts`. */
    async ask<T>(
      name: PromptName,
      question: string,
      answer: Schema<T>,
      signal: AbortSignal,
      language = screenLanguage,
    ): Promise<T> {
      const [endpoint, system] = await Promise.all([openSideEndpoint(project), readPrompt(name, language)]);
      signal.throwIfAborted();

      const estimate = estimateText(system + question);
      if (spent + estimate > settings.maxTokens)
        throw new Failure("token_budget_exceeded", m.sideBudget(settings.maxTokens));

      // The call is counted before it is sent, so that /usage shows a call that is still under way.
      spent += estimate;
      usage = { ...usage, calls: usage.calls + 1 };
      const reply = await askBriefly(endpoint, system, question, { timeoutSeconds, maxOutputTokens }, signal);
      usage = addUsage(usage, { ...reply.usage, calls: 0 });
      const reported = reply.usage.input + reply.usage.output;
      const cost = reply.usage.unknownCalls ? estimate + estimateText(reply.text) : reported;
      spent += cost - estimate;

      signal.throwIfAborted();
      if (reply.failure?.cause) throw new Failure(reply.failure.reason, m.sideFailed(reply.failure.reason));
      if (reply.failure) throw reply.failure;
      return parseAnswer(reply.text, answer);
    },
  };
}

/** One small question under the usual limits, for `kcode doctor`. */
export async function trySideModel(project: Project, signal: AbortSignal) {
  const { timeoutSeconds } = { ...SUPERVISOR_DEFAULTS, ...project.settings.supervisor };
  const endpoint = await openSideEndpoint(project);
  const limits = { timeoutSeconds, maxOutputTokens: ANSWER_TOKENS };
  const { failure } = await askBriefly(endpoint, "Answer with the word OK.", "Are you there?", limits, signal);
  return { endpoint, failure };
}

/** A reply that is late, empty or cut off has a failure too. */
async function askBriefly(
  endpoint: ModelEndpoint,
  system: string,
  question: string,
  { timeoutSeconds, maxOutputTokens }: Required<Pick<SideOptions, "timeoutSeconds" | "maxOutputTokens">>,
  signal: AbortSignal,
) {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const reserve = maxOutputTokens + allowForThinking(endpoint);
  const limited = { ...endpoint, reserve, stallMs: timeoutSeconds * 2000 };
  const reply = await requestText(limited, system, question, AbortSignal.any([signal, timeout]));
  if (timeout.aborted) return { ...reply, failure: new Failure("provider_timeout", m.sideSlow(timeoutSeconds)) };
  const isEmpty = reply.isCut || (!reply.failure && !reply.text.trim());
  return isEmpty ? { ...reply, failure: new Failure("provider_invalid_response", m.sideNonsense) } : reply;
}

/** Thinking is switched off where it can be. Where it cannot, it counts against the limit of the answer. */
function allowForThinking({ reasoning, model, server, window }: ModelEndpoint): number {
  const hasNoSwitch = !model.reasoning && (server !== undefined || hasKnownMaker(model.id));
  if (!reasoning && !hasNoSwitch) return 0;
  return Math.min(THINKING_TOKENS, Math.floor(window / 4), Math.floor(model.maxTokens / 2));
}

/** The main key goes along only where the side model is on the main model's own endpoint. */
async function openSideEndpoint(project: Project): Promise<ModelEndpoint> {
  const { settings, env } = project;
  const { model, baseUrl } = settings.supervisor ?? {};
  if (!model) throw new Failure("model_and_credential_required", m.noSideModel);
  const key = env.KCODE_SIDE_API_KEY?.trim();
  const plain = { limits: undefined, reasoning: "off" } as const;
  if (baseUrl) return openEndpoint({ ...plain, model, baseUrl }, { ...env, KCODE_API_KEY: key || "none" });
  if (!key) return openEndpoint({ ...settings, ...plain }, await addKeptKey(project, settings, env, model), model);
  const choice = parseProviderName(model) ? { model } : { ...settings, apiKeyEnv: undefined };
  return openEndpoint({ ...choice, ...plain }, { ...env, KCODE_API_KEY: key }, model);
}

/** Small models wrap their JSON in prose or a code fence, add fields, and write null for what they leave out. */
function parseAnswer<T>(text: string, schema: Schema<T>): T {
  const value = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  const fields = isRecord(value) ? Object.entries(value) : [];
  const known = fields.filter(([key, field]) => key in getProperties(schema) && field !== null);

  const result = compile(schema).validate(Object.fromEntries(known));
  if (!result.ok) throw new Failure("provider_invalid_response", m.sideNonsense);
  return result.value;
}
