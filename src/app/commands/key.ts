import { toFailure } from "../../core/failure.ts";
import { hasKeychain } from "../../core/keychain.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { PROVIDERS } from "../../core/providers.ts";
import { type ModelEndpoint, parseProviderName } from "../../runtime/model/endpoint.ts";
import { keepKey } from "../../runtime/model/kept-keys.ts";
import type { ProjectSession } from "../session.ts";
import { m } from "./messages.ts";

/** Asks for the key where the model is chosen and only its key is missing. Otherwise it throws `failure` again. */
export async function openEndpointWithTypedKey(
  session: ProjectSession,
  failure: unknown,
  signal: AbortSignal,
): Promise<ModelEndpoint> {
  const { choice, env } = session.model;
  const provider = choice.baseUrl ? undefined : parseProviderName(choice.model ?? "");
  const variable = choice.apiKeyEnv ?? (provider ? PROVIDERS[provider].keyVariable : "KCODE_API_KEY");
  const hasKey = env[variable] || (!choice.apiKeyEnv && env.KCODE_API_KEY);
  if (!choice.model || hasKey) throw failure;

  const key = await askKey(session, variable, false, signal);
  if (!key) throw failure;

  const before = session.model;
  session.model = { choice, env: { ...env, [variable]: key } };
  const endpoint = await session.openEndpoint().catch((error) => {
    session.model = before;
    throw error;
  });
  session.emit({ type: "notice", level: "info", message: await offerToKeepKey(session, key, variable, signal) });
  return endpoint;
}

/** Keeps the key of the model in use on the user's yes, and says what became of it. */
export async function offerToKeepKey(
  session: ProjectSession,
  key: string,
  variable: string,
  signal: AbortSignal,
): Promise<Phrase> {
  const notStored = m.keyNotStored(variable);
  if (!(await hasKeychain())) return joinPhrases([m.noKeychain, notStored], " ");
  const options = Object.entries(m.keepKeyChoices).map(([value, label]) => ({ value, label }));
  const answer = await session.ask?.({ title: m.askToKeepKey, options }, signal);
  if (answer?.[0] !== "yes") return notStored;
  return keepKey(session.project, session.model.choice, key).then(
    () => m.keyKept,
    (error) => joinPhrases([toFailure(error).text, notStored], " "),
  );
}

/** The key stays in memory, and is masked from now on. */
export async function askKey(
  { ask, project }: ProjectSession,
  variable: string,
  optional: boolean,
  signal: AbortSignal,
) {
  const answer = await ask?.({ title: m.askKey(variable, optional), options: [], custom: true, secret: true }, signal);
  const key = answer?.[0]?.trim() || undefined;
  project.redactor.add(key);
  return key;
}
