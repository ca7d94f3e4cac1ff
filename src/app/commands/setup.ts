import type { Question } from "../../core/ask.ts";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, ifMissing } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { isProvider, PROVIDERS, type ProviderName } from "../../core/providers.ts";
import { validateSettings } from "../../core/settings/file.ts";
import { getUserSettingsPath } from "../../core/settings/load.ts";
import { SETTINGS, type Settings } from "../../core/settings/schema.ts";
import { encodeText, readText } from "../../core/text.ts";
import { listOfferedModels } from "../../runtime/model/catalogue.ts";
import { findTerms, isLocal, type ModelEndpoint, openEndpoint, resolveEndpoint } from "../../runtime/model/endpoint.ts";
import { addKeptKey } from "../../runtime/model/kept-keys.ts";
import { listServedModels } from "../../runtime/model/local.ts";
import type { ProjectSession } from "../session.ts";
import { askKey, offerToKeepKey } from "./key.ts";
import { m } from "./messages.ts";

const LOCAL_SERVERS = { Ollama: "11434", vLLM: "8000", "llama.cpp": "8080", "LM Studio": "1234" };
const USUAL_WINDOWS = [32_768, 65_536, 131_072, 262_144];
const OFFERED_RETRIES = 5;

type SettingChange = [path: string[], value: unknown];
type AskOne = (question: Question) => Promise<string | undefined>;

/** /model setup. The choice is stored in the user's settings. A typed key never is, but may go to the keychain. */
export async function setUpModel(session: ProjectSession, turn: Turn): Promise<void> {
  const { ask, project } = session;
  if (!ask) throw new Failure("model_and_credential_required");

  const askOne: AskOne = async (question) => (await ask(question, turn.signal))?.[0]?.trim() || undefined;
  const isFirstTime = !session.model.choice.model;
  const chosen = await chooseModel(askOne, project.env);
  if (!chosen) return;

  const { keyVariable, ...picked } = chosen;
  // What is undefined here is removed from the settings, since it was for the earlier model.
  const stored = {
    baseUrl: undefined,
    api: undefined,
    apiKeyEnv: undefined,
    ...validateSettings("/model", SETTINGS, picked),
  };
  const terms = findTerms(stored);
  if (terms) session.emit({ type: "notice", level: "warning", message: terms });

  const key = project.env[keyVariable] || (await askKey(session, keyVariable, "baseUrl" in picked, turn.signal));
  // A key that was set for another model must not follow the user to this one.
  const env = { ...project.env, KCODE_API_KEY: key };
  const choice = { ...project.settings, ...stored };
  const endpoint = await openEndpoint(choice, await addKeptKey(project, choice, env));

  const limits = { ...project.settings.limits };
  const changes: SettingChange[] = Object.entries(stored).map(([name, value]) => [[name], value]);
  const contextWindow = await askWindow(askOne, endpoint);
  // A window that was set for a local server does not follow the user to another.
  const { baseUrl: earlier } = session.model.choice;
  const leavesLocalServer = earlier && earlier !== stored.baseUrl && URL.canParse(earlier) && isLocal(earlier);
  if (contextWindow || (leavesLocalServer && limits.contextWindow)) {
    limits.contextWindow = contextWindow;
    changes.push([["limits", "contextWindow"], contextWindow]);
  }

  if (isFirstTime) {
    const { keep, retries } = await askAboutRecovery(askOne, project.settings);
    if (keep) {
      project.settings.history = { ...project.settings.history, keep };
      changes.push([["history", "keep"], keep]);
    }
    if (retries) {
      limits.retries = retries;
      changes.push([["limits", "retries"], retries]);
    }
  }

  session.model = { choice: { ...project.settings, ...stored, limits }, env };
  project.settings.limits = limits;
  await storeSettings(getUserSettingsPath(project), changes);
  turn.report(m.modelStored(getUserSettingsPath(project)));
  if (key && !project.env[keyVariable]) turn.report(await offerToKeepKey(session, key, keyVariable, turn.signal));
}

/** Only for a local server that does not tell its window. Ollama tells it once it has loaded the model. */
async function askWindow(ask: AskOne, { model, server, serverWindow }: ModelEndpoint): Promise<number | undefined> {
  if (!isLocal(model.baseUrl) || serverWindow || server === "ollama") return undefined;
  const options = USUAL_WINDOWS.map((tokens) => ({ value: String(tokens), label: String(tokens) }));
  let title = m.askWindow;
  for (;;) {
    const answer = await ask({ title, options, custom: true });
    if (!answer) return undefined;
    const tokens = parseTokenCount(answer);
    if (Number.isSafeInteger(tokens) && tokens >= 1024) return tokens;
    title = m.askWindowAgain;
  }
}

/** "32,768" and "32k" are both 32768. Anything else is NaN. */
function parseTokenCount(typed: string): number {
  const [, digits, thousands] = typed.normalize("NFKC").match(/^([\d,]+)\s*(k)?$/i) ?? [];
  return Number(digits?.replaceAll(",", "")) * (thousands ? 1024 : 1);
}

/** Both are off unless the user wants them: one puts conversations on disk, and the other may spend tokens twice. */
async function askAboutRecovery(ask: AskOne, { history, limits }: Settings) {
  if (history?.keep !== undefined || limits?.retries !== undefined) return {};
  const options = Object.entries(m.recoveryChoices).map(([value, label]) => ({ value, label }));
  const answer = await ask({ title: m.askRecovery(OFFERED_RETRIES), options });
  return {
    keep: answer === "both" || answer === "keep",
    retries: answer === "both" || answer === "retry" ? OFFERED_RETRIES : 0,
  };
}

async function chooseModel(ask: AskOne, env: NodeJS.ProcessEnv) {
  const providers = Object.entries(PROVIDERS).map(([value, { title, keyVariable }]) => ({
    value,
    label: title,
    description: env[keyVariable] && m.keyFound(keyVariable),
  }));
  const ready = providers.filter(({ description }) => description);
  const others = providers.filter(({ description }) => !description);
  // The list scrolls, and at its end nobody would know to look for an endpoint of their own.
  const provider = await ask({
    title: m.askProvider,
    options: [...ready, { value: "endpoint", label: m.ownEndpoint }, ...others],
  });
  if (!provider) return undefined;
  return isProvider(provider) ? chooseProvidersModel(ask, provider) : chooseOwnEndpoint(ask, env);
}

async function chooseProvidersModel(ask: AskOne, provider: ProviderName) {
  const models = await listOfferedModels(provider);
  const options = models.map(({ id, name }) => ({ value: id, label: id, description: name }));
  const id = await ask({ title: m.askModel, options, custom: true });
  return id ? { model: `${provider}/${id}`, keyVariable: PROVIDERS[provider].keyVariable } : undefined;
}

async function chooseOwnEndpoint(ask: AskOne, env: NodeJS.ProcessEnv) {
  const options = Object.entries(LOCAL_SERVERS).map(([label, port]) => {
    const value = `http://127.0.0.1:${port}/v1`;
    return { value, label, description: value };
  });
  const baseUrl = await ask({ title: m.askAddress, options, custom: true });
  if (!baseUrl) return undefined;
  const served = (await listLocalModels(baseUrl, env)).map((id) => ({ value: id, label: id }));
  const model = await ask({ title: m.askModel, options: served, custom: true });
  return model ? { model, baseUrl, keyVariable: "KCODE_API_KEY" } : undefined;
}

/** No key is sent, since the user has not yet said that it is for this server. */
async function listLocalModels(baseUrl: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  if (!URL.canParse(baseUrl) || !isLocal(baseUrl)) return [];
  return listServedModels(await resolveEndpoint({ model: "any", baseUrl }, { ...env, KCODE_API_KEY: undefined }));
}

/** Changes only these keys, and keeps the file's comments and encoding. */
async function storeSettings(path: string, changes: SettingChange[]) {
  const { applyEdits, modify } = await import("jsonc-parser");
  const file = (await readText(path).catch(ifMissing)) ?? { text: "{}\n", encoding: "utf-8" as const, bom: false };
  const formattingOptions = { insertSpaces: true, tabSize: 2 };

  let { text } = file;
  for (const [key, value] of changes) text = applyEdits(text, modify(text, key, value, { formattingOptions }));
  await writeAtomic(path, encodeText(text, file), 0o600);
}
